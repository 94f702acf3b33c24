// One page of the lines of a saved text that match a pattern, numbered, with the lines around them.
import { search } from '../engine/index.js'
import { linesArgument } from './excerpt.js'
import { advance, countBreaks, extentOf, lastLineOf, lineEnd, lineStart, plural, snapByte, spansOf } from './lines.js'
import { rangesFrom } from './ranges.js'

const CONTEXT_LINE_BYTES = 400
const WINDOW_BYTES = 400
/** For a row's number, and the note on a part of a long line. */
const LABEL_BYTES = 80
const EVERY_LINE = [{ from: 1, to: Infinity }]

/** @import { Page } from './excerpt.js' */
/** @import { Span, Text } from './lines.js' */
/** @import { Reading } from './patterns.js' */
/** @typedef {{ line: number, start: number, end: number }} Hit */
/**
 * @typedef {object} MatchQuery
 * @property {Reading[]} readings
 * @property {number} context how many lines to show on each side
 * @property {import('./ranges.js').LineRange[]} [ranges]
 * @property {number} [offset] the character at which to start
 */
/** @typedef {{ room: number, maxHits: number, maxLineBytes: number }} Layout a longer line is shown around its match */

/** @type {(bytes: Buffer, spans: Span[], source: string, limit: number) => { total: number, hits: Hit[] }} */
function searchSpans(bytes, spans, source, limit) {
  let total = 0
  /** @type {Hit[]} */
  const hits = []
  for (const span of spans) {
    const found = search(bytes.subarray(span.start, span.end), source, limit - hits.length)
    total += found.total
    for (const { line, start, end } of found.hits)
      hits.push({ line: span.from + line - 1, start: span.start + start, end: span.start + end })
  }
  return { total, hits }
}

/** @type {(bytes: Buffer, spans: Span[], readings: Reading[], limit: number) => Reading & { total: number, hits: Hit[] }} */
function searchReadings(bytes, spans, readings, limit) {
  for (const reading of readings) {
    if (!bytes.includes(reading.needs ?? '')) continue
    const found = searchSpans(bytes, spans, reading.source, limit)
    if (found.total > 0) return { ...reading, ...found }
  }
  return { ...readings[0], total: 0, hits: [] }
}

/** @type {(bytes: Buffer, spans: Span[], offset: number) => Span[]} */
function spansFrom(bytes, spans, offset) {
  const { byte } = advance(bytes, { char: offset })
  return spans
    .filter(({ end }) => end > byte)
    .map((span) =>
      span.start < byte ? { ...span, start: byte, from: span.from + countBreaks(bytes, span.start, byte) } : span,
    )
}

/**
 * The bytes around a long line's first match, which ends where the shortest matching prefix does.
 * @type {(bytes: Buffer, hit: Hit, source: string, size: number) => [from: number, to: number]}
 */
function aroundMatch(bytes, { start, end }, source, size) {
  let low = start
  let high = end
  while (high - low > size / 8) {
    const middle = snapByte(bytes, Math.ceil((low + high) / 2))
    if (middle <= low) break
    if (search(bytes.subarray(start, middle), source, 0).total > 0) high = middle
    else low = middle
  }
  const from = snapByte(bytes, Math.max(start, high - (size >> 1)))
  return [from, snapByte(bytes, Math.min(end, from + size))]
}

/**
 * The numbered lines on one side of a hit, nearest first and each clipped, as many as fit.
 * @type {(bytes: Buffer, hit: Hit, side: -1 | 1, count: number, room: number) => string[]}
 */
function contextRows(bytes, hit, side, count, room) {
  const rows = []
  for (let start = hit.start, left = room; rows.length < count; ) {
    start = side > 0 ? lineEnd(bytes, start) + 1 : lineStart(bytes, lineStart(bytes, start) - 1)
    if (start >= bytes.length) break
    const end = lineEnd(bytes, start)
    const clipped = snapByte(bytes, Math.min(end, start + CONTEXT_LINE_BYTES))
    const content = bytes.toString('utf8', start, clipped).replace(/\r$/, '')
    /** @type {string} */
    const row = `${hit.line + side * (rows.length + 1)}- ${content}${clipped < end ? ' […]' : ''}`
    left -= Buffer.byteLength(row) + 1
    if (left < 0) break
    rows.push(row)
  }
  return rows
}

/** @type {(text: Text, query: MatchQuery, layout: Layout) => Page & { total: number }} */
export function pageOfMatches(text, { readings, context, ranges = EVERY_LINE, offset = 0 }, layout) {
  const { bytes, fileLine } = text
  const { room, maxHits } = layout
  const asked = spansOf(text, ranges)
  if (asked.length === 0) return { title: extentOf(text), body: '', total: 0 }
  const { source, how, total, hits } = searchReadings(bytes, spansFrom(bytes, asked, offset), readings, maxHits + 1)
  const maxLineBytes = Math.min(layout.maxLineBytes, Math.max(LABEL_BYTES, room - LABEL_BYTES))

  let place = { byte: 0, char: 0 }
  /** @param {Hit} hit */
  function contentOf(hit) {
    if (hit.end - hit.start <= maxLineBytes) return bytes.toString('utf8', hit.start, hit.end)
    const [from, to] = aroundMatch(bytes, hit, source, Math.min(2 * WINDOW_BYTES, maxLineBytes))
    const part = bytes.toString('utf8', from, to)
    // `offset` alone counts the characters of a read's whole result, and not the file's.
    if (fileLine !== undefined) return `[part of a long line] ${part}`
    place = advance(bytes, { byte: from }, place)
    return `[part of a long line, offset ${place.char}-${place.char + part.length}] ${part}`
  }

  const blocks = []
  let left = room
  let lastLine = (fileLine ?? 1) - 1
  for (const [index, hit] of hits.slice(0, maxHits).entries()) {
    const { line } = hit
    const row = `${line}: ${contentOf(hit)}`
    const sideRoom = (room - Buffer.byteLength(row)) / 2
    const untilNextHit = (hits[index + 1]?.line ?? Infinity) - line - 1
    const before = contextRows(bytes, hit, -1, Math.min(context, line - 1 - lastLine), sideRoom).reverse()
    const after = contextRows(bytes, hit, 1, Math.min(context, untilNextHit), sideRoom)
    const gap = context > 0 && index > 0 && line - before.length > lastLine + 1 ? ['--'] : []
    const block = [...gap, ...before, row, ...after].join('\n')
    left -= Buffer.byteLength(block) + 1
    if (left < 0 && index > 0) break
    blocks.push(block)
    lastLine = line + after.length
  }

  const shown = blocks.length
  const scope = fileLine === undefined ? '' : ` in lines ${fileLine}-${lastLineOf(text)}`
  const count = `${plural(total, 'matching line')}${scope}${how ? `, ${how}` : ''}`
  const body = blocks.join('\n')
  if (shown === total) return { title: count, body, total }
  const next = `this pattern and ${linesArgument(rangesFrom(asked, hits[shown].line))}`
  return { title: `${shown} of ${count}`, body, next, total }
}
