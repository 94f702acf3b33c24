// Cuts one page out of a saved text: ranges of lines, or the characters from an offset.
// A page's room is in bytes, which are never fewer than its characters, so it fits a cap in either.
import { advance, extentOf, lastLineOf, lineEnd, snapByte, spansOf } from './lines.js'
import { rangesFrom, spellRanges } from './ranges.js'

/** @import { Text } from './lines.js' */
/** @import { LineRange } from './ranges.js' */
/** @typedef {{ title: string, body: string, next?: string }} Page `next` gives the arguments that go on */

/** @param {LineRange[]} ranges */
export const linesArgument = (ranges) => `lines "${spellRanges(ranges)}"`

/** @type {(bytes: Buffer, offset: number, room: number) => Page} */
export function pageAt(bytes, offset, room) {
  const start = advance(bytes, { char: offset })
  if (offset > 0 && start.byte === bytes.length) return { title: `there are only ${start.char} characters`, body: '' }
  const end = advance(bytes, { byte: snapByte(bytes, Math.min(bytes.length, start.byte + room)) }, start)
  return {
    title: `characters ${start.char}-${end.char} of ${advance(bytes, {}, end).char}`,
    body: bytes.toString('utf8', start.byte, end.byte),
    next: end.byte < bytes.length ? `offset ${end.char}` : undefined,
  }
}

/**
 * Part of a line that is longer than a page: from `offset` if that falls in it, else from its start.
 * @type {(bytes: Buffer, start: number, offset: number, room: number) => { body: string, nextOffset?: number }}
 */
function partOfLine(bytes, start, offset, room) {
  const end = lineEnd(bytes, start)
  const opening = advance(bytes, { byte: start })
  const asked = advance(bytes, { byte: end, char: offset }, opening)
  const from = asked.byte < end ? asked : opening
  const to = snapByte(bytes, Math.min(end, from.byte + room))
  const body = bytes.toString('utf8', from.byte, to)
  return { body, nextOffset: to < end ? from.char + body.length : undefined }
}

/** @type {(text: Text, query: { ranges: LineRange[], offset: number }, room: number) => Page} */
export function pageOfLines(text, { ranges, offset }, room) {
  const { bytes, fileLine } = text
  const lastLine = lastLineOf(text)
  const spans = spansOf(text, ranges).map((span) => ({ ...span, to: Math.min(span.to, lastLine) }))
  if (spans.length === 0) return { title: extentOf(text), body: '' }
  const total = fileLine === undefined ? `of ${lastLine}` : `of the file, as read (${fileLine}-${lastLine})`
  /** @param {number} line */
  const goOnFrom = (line) => (spans.some(({ to }) => to >= line) ? linesArgument(rangesFrom(spans, line)) : undefined)

  /** @type {string[]} */
  const rows = []
  /** @type {LineRange[]} */
  const shown = []
  let left = room
  const page = (/** @type {string | undefined} */ next) => ({
    title: `lines ${spellRanges(shown)} ${total}`,
    body: rows.join('\n'),
    next,
  })
  for (const [index, { from, to, start }] of spans.entries()) {
    for (let line = from, at = start; line <= to; line++) {
      const end = lineEnd(bytes, at)
      const label =
        fileLine !== undefined ? `${line}: ` : spans.length > 1 && line === from ? `[from line ${line}]\n` : ''
      left -= label.length + end - at + 1
      if (left < 0 && rows.length > 0) return page(goOnFrom(line))
      if (left < 0) {
        const { body, nextOffset } = partOfLine(bytes, at, offset, room)
        const next = nextOffset ? `${goOnFrom(line)} and offset ${nextOffset}` : goOnFrom(line + 1)
        return { title: `part of line ${line} ${total}`, body, next }
      }
      rows.push(label + bytes.toString('utf8', at, end))
      shown[index] = { from, to: line }
      at = end + 1
    }
  }
  return page(undefined)
}
