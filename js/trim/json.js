// Finds the JSON that a stream is, but for a few lines printed before or after it.
import { isJson } from '../engine/index.js'
import { LINES_BESIDE_JSON } from './tuning.js'

const MAY_BE_JSON = /^\s*(?:[{"]|\[\s*(?:[{[\]"tfn]|[-\d][-+\d.eE]*\s*[,\]])|(?:[-\d][-+\d.eE]*|true|false|null)\s*$)/
const OPENS = /[ \t]*(?:\{\s*"|\[\s*(?:[{["]|[-\d][-+\d.eE]*\s*,))/y
const CLOSES = /[\]}][ \t\r]*$/
/** Each try reads the whole text. */
const TRIES_AT_EACH_END = 2

/** The starts of those of the first lines that open a container. @param {string} text */
function openings(text) {
  const found = []
  for (let [line, at] = [0, 0]; line <= LINES_BESIDE_JSON && at < text.length; line++) {
    OPENS.lastIndex = at
    if (OPENS.test(text)) found.push(at)
    at = text.indexOf('\n', at) + 1 || text.length
  }
  return found.slice(0, TRIES_AT_EACH_END)
}

/** The ends of those of the last lines that close one. @param {string} text */
function closings(text) {
  const found = []
  for (let [line, end] = [0, text.length]; line <= LINES_BESIDE_JSON && end > 1; line++) {
    if (CLOSES.test(text.slice(Math.max(0, end - 9), text[end - 1] === '\n' ? end - 1 : end))) found.push(end)
    end = text.lastIndexOf('\n', end - 2) + 1
  }
  return found.slice(0, TRIES_AT_EACH_END)
}

/** @type {(text: string) => { start: number, end: number } | undefined} */
export function findJson(text) {
  if (MAY_BE_JSON.test(text) && isJson(text)) return { start: 0, end: text.length }
  for (const start of openings(text)) {
    const isMost = (/** @type {number} */ end) => end - start > text.length / 2 && end - start < text.length
    const end = closings(text).find((end) => isMost(end) && isJson(text.slice(start, end)))
    if (end) return { start, end }
  }
}
