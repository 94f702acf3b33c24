// The engine in use: the addon where it loaded and is the faster, else its JavaScript twin, with the same results.
import * as fallback from './fallback/index.js'
import { loadAddon } from './loader.js'
import { nativeEngine } from './native.js'
import { MAX_PATTERN_CHARS, portabilityFault } from './pattern.js'

/** Below this length, crossing to the addon costs more than the work. */
const MIN_NATIVE_CHARS = 200
const JSON_START = /^[ \t\r\n]*(?:[{["\d-]|true|false|null)/
const JSON_ENDS = '}]"0123456789el'

const { addon, reason } = loadAddon()
const native = addon && nativeEngine(addon)

/** @type {'native' | 'js'} */
export const engine = addon ? 'native' : 'js'
export const fallbackReason = reason

/**
 * Runs a job on the addon, and again in JavaScript if the addon panics.
 * @template T
 * @param {number} size
 * @param {(engine: typeof fallback) => T} job
 */
function run(size, job) {
  if (native && size >= MIN_NATIVE_CHARS) {
    try {
      return job(native)
    } catch {}
  }
  return job(fallback)
}

/** @type {(text: string) => string} */
export const stripAnsi = (text) => (text.includes('\x1b') ? run(text.length, (it) => it.stripAnsi(text)) : text)

/** Removes escape sequences and redrawn states. @type {typeof fallback.clean} */
export const clean = (text) =>
  text.includes('\x1b') || text.includes('\r') ? run(text.length, (it) => it.clean(text)) : [text, 0]

/** Its two ends rule out most other text, and most JSON that was cut short. @type {(text: string) => boolean} */
export const isJson = (text) =>
  JSON_START.test(text) && JSON_ENDS.includes(text.trimEnd().slice(-1)) && run(text.length, (it) => it.isJson(text))

/** @type {typeof fallback.outline} */
export const outline = (text) => run(text.length, (it) => it.outline(text))

/** @type {typeof fallback.lineStarts} */
export const lineStarts = (text) => run(text.length, (it) => it.lineStarts(text))

/** @type {typeof fallback.scan} */
export const scan = (text, rules, scanning) => run(Infinity, (it) => it.scan(text, rules, scanning))

/** @type {typeof fallback.mayHoldNoise} */
export const mayHoldNoise = (text, rules, guarded) => run(Infinity, (it) => it.mayHoldNoise(text, rules, guarded))

/** @type {typeof fallback.passFeeds} */
export const passFeeds = (bytes, most) => run(bytes.length, (it) => it.passFeeds(bytes, most))

/** @type {typeof fallback.alignLines} */
export const alignLines = (text, sources) => run(Infinity, (it) => it.alignLines(text, sources))

/** @type {typeof fallback.digest} */
export const digest = (data) => run(Infinity, (it) => it.digest(data))

export const { checkRules, tryLock } = native ?? fallback

/**
 * The lines of UTF-8 text that match a pattern. A leading `(?i)` ignores case.
 * @param {Buffer} buffer
 * @param {string} pattern
 * @param {number} limit how many hits to list; all are counted
 */
export function search(buffer, pattern, limit) {
  if (pattern.length > MAX_PATTERN_CHARS) throw new Error(`the pattern is over ${MAX_PATTERN_CHARS} characters long`)
  const source = pattern.replace(/^\(\?i\)/, '')
  const flags = source === pattern ? '' : 'i'
  // Lookaround and the like exist only in V8.
  if (portabilityFault(source)) return fallback.search(buffer, new RegExp(source, flags), limit)
  return run(buffer.length, (it) => it.search(buffer, new RegExp(source, `${flags}u`), limit))
}

/**
 * Moves an offset back where it would split a surrogate pair.
 * @type {(text: string, index: number) => number}
 */
export const snap = (text, index) => (index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index)
