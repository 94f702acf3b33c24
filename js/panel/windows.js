// Cuts an original into windows and finds text in it, so that the browser never holds more than a screenful or two.
// Places are offsets in its bytes, which lets a window start inside a very long line.
import { search } from '../engine/index.js'
import { countBreaks, lineStart, skipLines, snapByte } from '../store/lines.js'
import { asPattern } from '../store/patterns.js'

/** @typedef {{ lines: number, bytes: number }} Size */

/** @type {Size} */
const WINDOW = { lines: 400, bytes: 48_000 }
/** A step back, with room for moving to the start of a character. @type {Size} */
const EARLIER = { ...WINDOW, bytes: WINDOW.bytes - 4 }
/** What is shown before a place that was asked for. @type {Size} */
const LEAD = { lines: 10, bytes: 1000 }
const MAX_HITS = 1000
const NEWLINE = 10

/** @type {(bytes: Buffer, from: number, size: Size) => number} */
function stepBack(bytes, from, size) {
  let at = from
  for (let lines = 0; lines < size.lines && at > 0; lines++) {
    const start = lineStart(bytes, at - 1)
    if (from - start > size.bytes) return lines > 0 ? at : snapByte(bytes, from - size.bytes)
    at = start
  }
  return at
}

/**
 * The lines from `start`. Only one that is longer than a whole window is split.
 * @param {Buffer} bytes @param {number} start @param {Size} [size]
 */
export function windowAt(bytes, start, size = WINDOW) {
  const room = bytes.subarray(start, snapByte(bytes, start + size.bytes))
  const length = skipLines(room, 0, size.lines)
  const lastFeed = room.lastIndexOf(NEWLINE, length - 1)
  const isCutShort = start + length < bytes.length && lastFeed >= LEAD.bytes
  const end = start + (isCutShort ? lastFeed + 1 : length)
  const lines = bytes
    .toString('utf8', start, end)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
  return { start, end, lines, firstLine: countBreaks(bytes, 0, start) + 1 }
}

/**
 * The window that starts at a place, ends before one, or shows one or a line near its top.
 * @param {Buffer} bytes
 * @param {{ from?: unknown, before?: unknown, near?: unknown, line?: unknown }} request
 */
export function windowFor(bytes, { from, before, near, line }) {
  /** @param {unknown} value */
  const within = (value) => Math.min(bytes.length, Math.max(0, Math.floor(Number(value)) || 0))
  /** @param {unknown} value */
  const place = (value) => snapByte(bytes, within(value))
  if (before !== undefined) return windowAt(bytes, stepBack(bytes, place(before), EARLIER))
  if (near === undefined && line === undefined) return windowAt(bytes, place(from))
  const asked = near === undefined ? skipLines(bytes, 0, within(Number(line) - 1)) : place(near)
  const focus = snapByte(bytes, Math.max(0, Math.min(asked, bytes.length - 1)))
  const first = windowAt(bytes, 0)
  const window = first.end === bytes.length ? first : windowAt(bytes, stepBack(bytes, focus, LEAD))
  return { ...window, focusLine: window.firstLine + countBreaks(bytes, window.start, focus) }
}

/**
 * Where a text occurs, in any case: each line that holds it, and each place in a long line.
 * @param {Buffer} bytes @param {string} text
 */
export function placesOf(bytes, text) {
  const pattern = asPattern(text)
  const { total, hits } = search(bytes, `(?i)${pattern}`, MAX_HITS + 1)
  const places = []
  for (const { start, end } of hits) {
    if (end - start <= LEAD.bytes) {
      places.push(start)
      continue
    }
    const line = bytes.toString('utf8', start, end)
    let [place, counted] = [start, 0]
    for (const { index } of line.matchAll(new RegExp(pattern, 'giu'))) {
      if (places.length > MAX_HITS) break
      place += Buffer.byteLength(line.slice(counted, index))
      counted = index
      places.push(place)
    }
  }
  return { places: places.slice(0, MAX_HITS), hasMore: total > MAX_HITS || places.length > MAX_HITS, pattern }
}
