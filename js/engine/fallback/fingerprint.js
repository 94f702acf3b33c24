export const SEED = 0x811c9dc5 | 0
const MAX_SHAPE_UNITS = 1000
const DIGIT = 1
const LETTER = 2
const CLASSES = new Uint8Array(0x10000).fill(DIGIT, 48, 58).fill(LETTER, 65, 91).fill(LETTER, 97, 123)
const MARKS = new Int32Array(128)
for (const [bit, mark] of [...':=()[]{}<>|"\'/,!#%*@+'].entries()) MARKS[mark.charCodeAt(0)] = 1 << bit

/** @type {(hash: number, value: number) => number} */
export const mix = (hash, value) => Math.imul(hash ^ value, 0x01000193)

/** @type {(sum: number, unit: number) => number} */
const add = (sum, unit) => (Math.imul(sum, 65) + unit) | 0

/** @type {(hash: number, line: string) => number} */
export function exact(hash, line) {
  let sum = 0
  for (let at = 0; at < line.length; at++) {
    const unit = line.charCodeAt(at)
    if (unit > 32) sum = add(sum, unit)
  }
  return mix(hash, sum)
}

/** @type {(hash: number, line: string) => number} */
export function template(hash, line) {
  let word = 0
  let classes = 0
  for (let at = 0; at < line.length; at++) {
    const unit = line.charCodeAt(at)
    const type = CLASSES[unit]
    if (type !== 0) {
      word = add(word, unit)
      classes |= type
      continue
    }
    hash = endWord(hash, word, classes)
    word = classes = 0
    if (unit > 32) hash = mix(hash, unit)
  }
  return endWord(hash, word, classes)
}

/** @type {(hash: number, word: number, classes: number) => number} */
const endWord = (hash, word, classes) => (classes === 0 ? hash : mix(hash, classes === LETTER ? word : 0))

/** @param {string} line */
export function unpadded(line) {
  let [start, end] = [0, line.length]
  while (end > 0 && PADDING.includes(line[end - 1])) end--
  while (start < end && PADDING.includes(line[start])) start++
  return line.slice(start, end)
}

const PADDING = ' -=_⎯─━'
const PLACED = /^([\0- ]*(?:[^\0- ]+[\0- ]+)??)[^\0- "'=]*[:,]\d+[:)\]]*(?![^\0- ])/

/** @param {string} line */
export function aroundPlace(line) {
  const match = PLACED.exec(line)
  return match ? [match[1], line.slice(match[0].length)] : ['', line]
}

/** @type {(seed: number, line: string) => number[]} */
export function shape(seed, whole) {
  const line = whole.slice(0, MAX_SHAPE_UNITS)
  let bits = 0
  let start = 0
  let hasDigit = false
  let first = ''
  let last = ''
  for (let at = 0; at <= line.length; at++) {
    const unit = at < line.length ? line.charCodeAt(at) : 0
    if (CLASSES[unit] === DIGIT) hasDigit = true
    else if (unit < 128 && CLASSES[unit] === 0) {
      bits |= MARKS[unit]
      if (at - start > 1 && !hasDigit) last = line.slice(start, at)
      first ||= last
      start = at + 1
      hasDigit = false
    }
  }
  const marks = mix(seed, bits)
  return [marks, exact(mix(marks, 1), first), exact(mix(marks, 2), last)]
}
