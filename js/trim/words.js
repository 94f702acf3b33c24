// Reads a stretch of text as words and marks, as numbers: making strings of them would cost more than the whole trim.

/** @typedef {{ hashes: number[], bounds: number[], marks: number }} Words `bounds` has each word's start and end */

/** @type {Record<number, string>} */
const CLOSERS = { 34: '"', 39: "'", 96: "`'", 8216: '’' }
const [MARK, IGNORED, DIGIT, LETTER, QUOTE] = [0, 1, 2, 3, 4]
const CLASSES = new Uint8Array(0x10000)
  .fill(IGNORED, 0, 33)
  .fill(DIGIT, 48, 58)
  .fill(LETTER, 65, 91)
  .fill(LETTER, 97, 123)
  .fill(LETTER, 0xc0, 0x2000)
  .fill(LETTER, 0x3040, 0xd800)
CLASSES[95] = LETTER
// The carets under a name are as many as its letters.
CLASSES[94] = CLASSES[126] = IGNORED
for (const unit in CLOSERS) CLASSES[unit] = QUOTE

/** @type {(hash: number, unit: number) => number} */
export const mix = (hash, unit) => (Math.imul(hash, 65_599) + unit) & 0x3fffffff

/** Where the quote at `from` closes on its line, or -1. @type {(text: string, from: number, end: number) => number} */
function closing(text, from, end) {
  const closers = CLOSERS[text.charCodeAt(from)]
  const [one, other] = [closers.charCodeAt(0), closers.charCodeAt(closers.length - 1)]
  for (let at = from + 1; at < end; at++) {
    const unit = text.charCodeAt(at)
    if (unit === one || unit === other) return at
    if (unit === 10) break
  }
  return -1
}

/** Quoted text is one word. Numbers and spacing are left out. @type {(text: string, start: number, end: number) => Words} */
export function wordsOf(text, start, end) {
  /** @type {Words} */
  const words = { hashes: [], bounds: [], marks: 0 }
  for (let at = start; at < end; ) {
    const unit = text.charCodeAt(at)
    const type = CLASSES[unit]
    const close = type === QUOTE ? closing(text, at, end) : -1
    if (type !== LETTER && close < 0) {
      if (type === MARK) words.marks = mix(words.marks, unit)
      at++
      continue
    }
    const from = close < 0 ? at : ++at
    let hash = 0
    for (; at < end; at++) {
      const next = text.charCodeAt(at)
      if (close < 0 ? CLASSES[next] !== LETTER && CLASSES[next] !== DIGIT : at === close) break
      hash = mix(hash, next)
    }
    words.hashes.push(hash)
    words.bounds.push(from, at)
    if (close >= 0) at++
  }
  return words
}
