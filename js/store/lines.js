// Finds lines and characters in a saved text. It works on the bytes, so that a large text is never decoded whole.
import { isAscii } from 'node:buffer'
import { passFeeds } from '../engine/index.js'
import { rangesFrom } from './ranges.js'

const NEWLINE = 10
const CHUNK_BYTES = 1 << 16

/** @import { LineRange } from './ranges.js' */
/**
 * @typedef {object} Text
 * @property {Buffer} bytes UTF-8
 * @property {number} [fileLine] where it is part of a file that the model saw numbered, the number of its first line
 */
/** @typedef {LineRange & { start: number, end: number }} Span lines, and the bytes that hold them */

/** @type {(bytes: Buffer, start: number, end: number) => number} */
export const countBreaks = (bytes, start, end) => passFeeds(bytes.subarray(start, end), Infinity)[0]

/** The offset `count` lines after `start`, or the end. @type {(bytes: Buffer, start: number, count: number) => number} */
export const skipLines = (bytes, start, count) =>
  count === Infinity ? bytes.length : start + passFeeds(bytes.subarray(start), count)[1]

/** @type {(bytes: Buffer, at: number) => number} */
export const lineStart = (bytes, at) => (at > 0 ? bytes.lastIndexOf(NEWLINE, at - 1) + 1 : 0)

/** @type {(bytes: Buffer, at: number) => number} */
export function lineEnd(bytes, at) {
  const feed = bytes.indexOf(NEWLINE, at)
  return feed === -1 ? bytes.length : feed
}

/** Moves an offset back to the start of its character. @type {(bytes: Buffer, at: number) => number} */
export const snapByte = (bytes, at) => (at > 0 && (bytes[at] & 0xc0) === 0x80 ? snapByte(bytes, at - 1) : at)

/** @param {Text} text */
export const lastLineOf = ({ bytes, fileLine = 1 }) => fileLine + countBreaks(bytes, 0, bytes.length - 1)

/** The parts of the ranges that the text has, their ends as asked for. @type {(text: Text, ranges: LineRange[]) => Span[]} */
export function spansOf({ bytes, fileLine = 1 }, ranges) {
  let line = fileLine
  let end = 0
  return rangesFrom(ranges, fileLine).flatMap(({ from, to }) => {
    const start = skipLines(bytes, end, from - line)
    end = skipLines(bytes, start, to - from + 1)
    line = to + 1
    return start < end ? { from, to, start, end } : []
  })
}

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Says what there is, where none of the lines that were asked for is. @param {Text} text */
export const extentOf = (text) =>
  text.fileLine === undefined
    ? `it has only ${plural(lastLineOf(text), 'line')}`
    : `it holds only lines ${text.fileLine}-${lastLineOf(text)} of the file`

/**
 * Walks from a place in the bytes to a limit, in bytes or in UTF-16 units, and stops before a character that passes it.
 * @param {Buffer} bytes
 * @param {{ byte?: number, char?: number }} limit
 * @param {{ byte: number, char: number }} [from]
 */
export function advance(bytes, { byte: lastByte = bytes.length, char: lastChar = Infinity }, from) {
  let { byte, char } = from ?? { byte: 0, char: 0 }
  while (byte < lastByte) {
    const end = Math.min(lastByte, snapByte(bytes, byte + CHUNK_BYTES))
    if (char + end - byte <= lastChar && isAscii(bytes.subarray(byte, end))) {
      char += end - byte
      byte = end
    }
    while (byte < end) {
      const lead = bytes[byte]
      const units = lead < 0xf0 ? 1 : 2
      if (char + units > lastChar) return { byte, char }
      char += units
      byte += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : 2 + units
    }
  }
  return { byte, char }
}
