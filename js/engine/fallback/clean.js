import { dropErased, dropRedrawn } from './redraw.js'

const SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
  /\x1b(?:\[(?:[0-?]*[A-HJ-MPSTXmsu]|[0-?]+[dfhlnr])|\]\d[^\x07\x1b\n\r]*(?:\x07|\x1b\\)|[()][B0]|[78=>])/g

const HALF_BEFORE_SEQUENCE = new RegExp(`[\\ud800-\\udbff](?=${SEQUENCE.source})`, 'g')

/** @param {string} text */
export const stripAnsi = (text) => text.replace(HALF_BEFORE_SEQUENCE, '\ufffd').replace(SEQUENCE, '')

/** @type {(text: string) => [cleaned: string, redrawnChars: number]} */
export function clean(text) {
  const unerased = dropErased(text)
  const stripped = stripAnsi(unerased)
  const cleaned = dropRedrawn(stripped)
  return [cleaned, text.length - unerased.length + stripped.length - cleaned.length]
}
