// Cuts one page out of a saved text: a range of lines, the lines that match, or the characters from an offset.
// It works on the bytes, so that a search of a large file never decodes it.
import { passFeeds, search, snap } from '../engine/index.js'

const NEWLINE = 10
const CONTEXT_LINES = 2
const MAX_HITS = 100
const LONG_LINE_BYTES = 2000
const CONTEXT_LINE_BYTES = 400
const WINDOW_BYTES = 400
/** Finding the match inside a long line takes a dozen searches. */
const MAX_LONG_HITS = 3

/** @typedef {{ from: number, to: number }} LineRange 1-based and inclusive; `to` may be infinite */
/** @typedef {{ title: string, body: string, next?: string }} Page `next` gives the arguments that go on */

/** @type {(bytes: Buffer, start: number, end: number) => number} */
const countBreaks = (bytes, start, end) => passFeeds(bytes.subarray(start, end), Infinity)[0]

/** The offset `count` lines after `start`, or the end. @type {(bytes: Buffer, start: number, count: number) => number} */
const skipLines = (bytes, start, count) =>
  count === Infinity ? bytes.length : start + passFeeds(bytes.subarray(start), count)[1]

/** Moves an offset back to the start of its character. @type {(bytes: Buffer, at: number) => number} */
const snapByte = (bytes, at) => (at > 0 && (bytes[at] & 0xc0) === 0x80 ? snapByte(bytes, at - 1) : at)
/** @type {(bytes: Buffer, at: number) => number} */
const charOffset = (bytes, at) => bytes.toString('utf8', 0, at).length
/** @type {(bytes: Buffer, at: number) => number} */
const lineStart = (bytes, at) => (at > 0 ? bytes.lastIndexOf(NEWLINE, at - 1) + 1 : 0)
/** @type {(from: number, to: number) => string} */
const linesArgument = (from, to) => `lines "${from}-${Number.isFinite(to) ? to : ''}"`

/** @type {(bytes: Buffer, offset: number, maxChars: number) => Page} */
export function pageAt(bytes, offset, maxChars) {
  const text = bytes.toString()
  if (offset > 0 && offset >= text.length) return { title: `there are only ${text.length} characters`, body: '' }
  const start = snap(text, offset)
  const end = start + maxChars < text.length ? snap(text, start + maxChars) : text.length
  const next = end < text.length ? `offset ${end}` : undefined
  return { title: `characters ${start}-${end} of ${text.length}`, body: text.slice(start, end), next }
}

/** @type {(bytes: Buffer, range: LineRange, maxChars: number) => Page} */
export function pageOfLines(bytes, { from, to }, maxChars) {
  const total = countBreaks(bytes, 0, bytes.length - 1) + 1
  if (from > total) return { title: `there are only ${total} lines`, body: '' }
  const last = Math.min(to, total)
  const start = skipLines(bytes, 0, from - 1)
  // A UTF-16 unit takes at most three bytes.
  const end = Math.min(skipLines(bytes, start, last - from + 1), start + 3 * maxChars + 4)
  const text = bytes.toString('utf8', start, end).replace(/\n$/, '')
  if (text.length <= maxChars) return { title: `lines ${from}-${last} of ${total}`, body: text }
  const cut = text.lastIndexOf('\n', maxChars)
  if (cut === -1) {
    const body = text.slice(0, snap(text, maxChars))
    return {
      title: `the start of line ${from} of ${total}`,
      body,
      next: `offset ${charOffset(bytes, start) + body.length}`,
    }
  }
  const body = text.slice(0, cut)
  const next = from + body.split('\n').length
  return { title: `lines ${from}-${next - 1} of ${total}`, body, next: linesArgument(next, last) }
}

/**
 * The part of a long line around its first match, which ends where the shortest matching prefix does.
 * @type {(bytes: Buffer, start: number, end: number, pattern: string) => string}
 */
function aroundMatch(bytes, start, end, pattern) {
  let low = start
  let high = end
  while (high - low > WINDOW_BYTES / 4) {
    const middle = snapByte(bytes, Math.floor((low + high) / 2))
    if (search(bytes.subarray(start, middle), pattern, 0).total > 0) high = middle
    else low = middle
  }
  const from = snapByte(bytes, Math.max(start, low - WINDOW_BYTES))
  const text = bytes.toString('utf8', from, snapByte(bytes, Math.min(end, high + WINDOW_BYTES)))
  const offset = charOffset(bytes, from)
  return `[part of a long line, offset ${offset}-${offset + text.length}] ${text}`
}

/**
 * Numbered lines from `start`, each clipped.
 * @type {(bytes: Buffer, start: number, firstLine: number, count: number) => string[]}
 */
function contextRows(bytes, start, firstLine, count) {
  const rows = []
  for (let at = start; rows.length < count && at < bytes.length; ) {
    const found = bytes.indexOf(NEWLINE, at)
    const end = found === -1 ? bytes.length : found
    const clipped = snapByte(bytes, Math.min(end, at + CONTEXT_LINE_BYTES))
    rows.push(`${firstLine + rows.length}- ${bytes.toString('utf8', at, clipped)}${clipped < end ? ' […]' : ''}`)
    at = end + 1
  }
  return rows
}

/**
 * Searches once, and returns the function that lays the hits out in a page of a given size.
 * @param {Buffer} bytes
 * @param {{ pattern: string, range?: LineRange, offset: number }} query
 * @returns {(maxChars: number) => Page}
 */
export function findMatches(bytes, { pattern, range = { from: 1, to: Number.POSITIVE_INFINITY }, offset }) {
  const rangeStart = skipLines(bytes, 0, range.from - 1)
  const offsetByte = offset > 0 ? Buffer.byteLength(bytes.toString().slice(0, offset)) : 0
  const base = snapByte(bytes, Math.max(rangeStart, offsetByte))
  const linesBefore = range.from - 1 + countBreaks(bytes, rangeStart, base)
  const searched = bytes.subarray(base, skipLines(bytes, rangeStart, range.to - range.from + 1))
  const found = search(searched, pattern, MAX_HITS + 1)
  const hits = found.hits.map((hit) => ({ line: hit.line + linesBefore, start: hit.start + base, end: hit.end + base }))

  return (maxChars) => {
    let body = ''
    let shown = 0
    let lastLine = 0
    let longHits = 0
    for (const { line, start, end } of hits.slice(0, MAX_HITS)) {
      const isLong = end - start > LONG_LINE_BYTES
      if (isLong && ++longHits > MAX_LONG_HITS) break
      const before = Math.min(CONTEXT_LINES, line - 1 - lastLine)
      let contextStart = lineStart(bytes, start)
      for (let step = 0; step < before; step++) contextStart = lineStart(bytes, contextStart - 1)
      const untilNextHit = (hits[shown + 1]?.line ?? Number.POSITIVE_INFINITY) - line - 1
      const after = contextRows(bytes, skipLines(bytes, end, 1), line + 1, Math.min(CONTEXT_LINES, untilNextHit))
      const hitRow = `${line}: ${isLong ? aroundMatch(bytes, start, end, pattern) : bytes.toString('utf8', start, end)}`
      const gap = shown > 0 && line - before > lastLine + 1 ? ['--'] : []
      const rows = [...gap, ...contextRows(bytes, contextStart, line - before, before), hitRow, ...after].join('\n')
      const fits = body.length + rows.length <= maxChars
      if (!fits && shown > 0) break
      body += `${shown > 0 ? '\n' : ''}${fits ? rows : hitRow.slice(0, snap(hitRow, Math.min(maxChars, hitRow.length)))}`
      lastLine = line + after.length
      shown += 1
    }
    const count = `${found.total} matching line${found.total === 1 ? '' : 's'}`
    if (shown === found.total) return { title: count, body }
    return {
      title: `${shown} of ${count}`,
      body,
      next: `this pattern and ${linesArgument(hits[shown].line, range.to)}`,
    }
  }
}
