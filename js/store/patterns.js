// A model's pattern is a regular expression, or else plain text or grep's syntax that it took for one.
import { MAX_PATTERN_CHARS } from '../engine/pattern.js'

/**
 * @typedef {object} Reading
 * @property {string} source
 * @property {string} [how] tells the model that it was not read as written
 * @property {string} [needs] text that every match holds, which is quicker to look for
 */

/** A pattern that matches the text itself. @param {string} text */
export const asPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** @param {string} source */
function isValid(source) {
  try {
    return source.length <= MAX_PATTERN_CHARS && Boolean(new RegExp(source.replace(/^\(\?i\)/, '')))
  } catch {
    return false
  }
}

/**
 * The ways to read a pattern. A search takes the first that matches anything.
 * @param {string} pattern
 * @param {boolean} [ignoreCase] also asked for by a leading `(?i)`, or by `/pattern/i`
 * @returns {Reading[]}
 */
export function readingsOf(pattern, ignoreCase) {
  const [, flagged, slashed] = /^\(\?i\)(.*)|^\/(.+)\/[gm]*i[gm]*$/s.exec(pattern) ?? []
  const written = flagged ?? slashed ?? pattern
  const flag = ignoreCase || written !== pattern ? '(?i)' : ''
  const readings = [
    { source: written },
    { source: asPattern(written), how: 'as plain text', needs: flag ? '' : written },
    { source: written.replaceAll('\\|', '|'), how: 'with \\| as "or"' },
  ]
    .filter(({ source }, index) => index === 0 || source !== written)
    .map((reading) => ({ ...reading, source: flag + reading.source }))
    .filter(({ source }) => isValid(source))
  if (readings.length === 0) throw new Error(`the pattern is over ${MAX_PATTERN_CHARS} characters long`)
  return readings
}

/** The first reading alone, in any case. @type {(readings: Reading[]) => Reading[]} */
export function ignoringCase(readings) {
  const source = readings[0].source.replace(/^(?:\(\?i\))?/, '(?i)')
  return [isValid(source) ? { source } : readings[0]]
}
