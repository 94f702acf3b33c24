// Shortens an over-long line to its two ends, and the place of an error between them.
import { snap } from '../engine/index.js'
import { ERROR_WORDS } from './rules.js'
import { LONG_LINE, MARKER_CHARS } from './tuning.js'
import { counted } from './words.js'

const ERROR_WORD = new RegExp(ERROR_WORDS, 'g')

/** @type {(line: string, number: number, chars: number) => { text: string, omittedChars: number }} */
export function shortenLine(line, number, chars) {
  const hasRoomForError = chars > LONG_LINE.errorChars * 2
  ERROR_WORD.lastIndex = Math.floor(chars / 4)
  const error = hasRoomForError ? ERROR_WORD.exec(line)?.index : undefined
  const errorChars = error === undefined ? 0 : Math.min(LONG_LINE.errorChars, Math.floor(chars / 3))
  const room = Math.max(0, chars - MARKER_CHARS - (errorChars && errorChars + MARKER_CHARS))
  const headEnd = snap(line, Math.floor(room * LONG_LINE.headShare))
  // The line keeps its end, whatever the room.
  const tailStart = snap(line, line.length - Math.max(Math.floor(room * (1 - LONG_LINE.headShare)), '\r\n'.length))
  const from = snap(line, Math.min(tailStart, Math.max(headEnd, (error ?? 0) - Math.floor(errorChars / 4))))
  const to = snap(line, Math.min(tailStart, from + errorChars))
  /** @param {number} hidden */
  const gap = (hidden) => (hidden > 0 ? `[... line ${number}: ${counted(hidden, 'character')} ...]` : '')
  const middle = from < to ? gap(from - headEnd) + line.slice(from, to) + gap(tailStart - to) : gap(tailStart - headEnd)
  return {
    text: line.slice(0, headEnd) + middle + line.slice(tailStart),
    omittedChars: tailStart - headEnd - (to - from),
  }
}
