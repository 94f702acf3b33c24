// Ranges of lines, as a model or a person may spell them.

/** @typedef {{ from: number, to: number }} LineRange 1-based and inclusive; `to` may be infinite */

const MAX_RANGES = 50
const MAX_SPELLING_CHARS = 2000
const DASH = / *(?:\.{2,3}|[-–—~:]|to|through) */g
const THOUSANDS = /\b\d{1,3}(?:,\d{3})+\b/g
const RANGE = /^(0|[1-9]\d{0,14})(-(?:([1-9]\d{0,14})|end|eof|\$)?)?$/

/** A pair of numbers is one range. @param {any} value @returns {string} */
function spell(value) {
  if (Array.isArray(value))
    return value.map(spell).join(value.length === 2 && value.every(Number.isInteger) ? '-' : ' ')
  return value && typeof value === 'object' ? `${value.from ?? value.start}-${value.to ?? value.end ?? ''}` : `${value}`
}

/** In order, with those that touch made one. @param {string} text @returns {LineRange[] | undefined} */
function parse(text) {
  const ranges = (text.match(/[^\s,;、]+/g) ?? []).map((word) => {
    const [, from, dash, to = dash ? Infinity : from] = RANGE.exec(word) ?? []
    return { from: Math.max(1, Number(from)), to: Number(to) }
  })
  if (ranges.length === 0 || !ranges.every(({ from, to }) => from <= to)) return undefined
  /** @type {LineRange[]} */
  const merged = []
  for (const range of ranges.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1)
    if (last && range.from <= last.to + 1) last.to = Math.max(last.to, range.to)
    else merged.push(range)
  }
  return merged
}

/**
 * Throws on what it cannot read. In "100,200" the comma may part thousands or two lines, so the ranges come from
 * a function of the text's last line: it parts thousands where the text is that long.
 * @param {unknown} value
 * @returns {(lastLine: () => number) => LineRange[]}
 */
export function readRanges(value) {
  const spelled = spell(value)
  if (spelled.length > MAX_SPELLING_CHARS) throw new Error(`lines is over ${MAX_SPELLING_CHARS} characters long`)
  const text = spelled
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\[ *(\d+) *, *(\d+) *\]/g, '$1-$2')
    .replace(/\b(?:lines?|and)\b|\bl(?=\d)|[[\]"']/g, ' ')
    .replace(DASH, '-')
  const ungrouped = text.replace(THOUSANDS, (number) => number.replaceAll(',', ''))
  const [first, second] = [...new Set([ungrouped, text])].map(parse).filter((ranges) => ranges !== undefined)
  if (!first) throw new Error('lines must be like "120-180", "120", "120-" or "5-9,120-180", counted from 1')
  if ((second ?? first).length > MAX_RANGES) throw new Error(`lines has over ${MAX_RANGES} ranges`)
  const highest = Math.max(...first.map(({ from, to }) => (Number.isFinite(to) ? to : from)))
  return (lastLine) => (second && highest > lastLine() ? second : first)
}

/** @param {LineRange[]} ranges */
export const spellRanges = (ranges) =>
  ranges.map(({ from, to }) => (from === to ? from : `${from}-${Number.isFinite(to) ? to : ''}`)).join(', ')

/** What is left of the ranges from a line on. @type {(ranges: LineRange[], line: number) => LineRange[]} */
export const rangesFrom = (ranges, line) =>
  ranges.filter(({ to }) => to >= line).map(({ from, to }) => ({ from: Math.max(from, line), to }))
