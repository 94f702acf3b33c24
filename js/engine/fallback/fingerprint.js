const SEED = 0x811c9dc5 | 0
const SEPARATORS = ',;=|"\'()[]{}<>'
export const DIGITS = 15

const [DIGIT, WORD, SPACE] = [1, 2, 4]
const CLASSES = new Int32Array(128)
  .fill(SPACE, 0, 33)
  .fill(DIGIT + WORD, 48, 58)
  .fill(WORD, 65, 91)
  .fill(WORD, 97, 123)
for (const [at, mark] of [...SEPARATORS].entries()) CLASSES[mark.charCodeAt(0)] = (SPACE * 2) << at

/** @type {(hash: number, value: number) => number} */
const mix = (hash, value) => Math.imul(((hash << 5) | (hash >>> 27)) ^ value, 0x9e3779b1)
/** @type {(hash: number, digits: number) => number} */
const value = (hash, digits) => (hash & ~DIGITS) | Math.min(digits, DIGITS)

/** @type {(text: string, start: number, end: number, numbers: number[], fields: number[]) => { template: number, layout: number }} */
export function fingerprint(text, start, end, numbers, fields) {
  const before = fields.length
  let template = SEED
  let separators = 0
  let isInWord = false
  let word = 0
  let digits = 0
  let field = 0
  let fieldDigits = 0
  for (let at = start; at <= end; at++) {
    const unit = at < end ? text.charCodeAt(at) : 32
    const type = unit < 128 ? CLASSES[unit] : 0
    if ((type & WORD) !== 0) {
      word = (((word << 7) | (word >>> 25)) + Math.imul(unit, 0x85ebca6b)) | 0
      isInWord = true
      digits += type & DIGIT
      continue
    }
    if (isInWord) {
      if (digits > 0) numbers.push(value(mix(SEED, word), digits))
      template = mix(template, digits > 0 ? 0 : word)
      field = mix(field, word)
      fieldDigits += digits
      word = digits = 0
      isInWord = false
    }
    if (type !== SPACE) template = mix(template, unit)
    if (type === 0) field = mix(field, unit)
    else if (field !== 0) {
      fields.push(value(field, fieldDigits))
      field = fieldDigits = 0
    }
    separators |= type
  }
  return { template, layout: mix(mix(SEED, separators), fields.length - before) }
}
