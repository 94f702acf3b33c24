// Writes out parts: shown lines as they are, and a marker for each gap.
import { snap } from '../engine/index.js'
import { Kind } from '../engine/kinds.js'

/** @import { Part } from './parts.js' */
/** @typedef {{ text: string, omittedChars: number, omittedLines: number }} Rendered */

/** A marker costs more tokens than its length suggests, so a gap has to save this much beyond it. */
const MIN_GAP_SAVING = 40
const INLINE_MARKER_CHARS = 60
const MAX_NOTES_CHARS = 2500
const ERROR_WORD = /error|fail|fatal|panic|exception|错误|失败/i

/** @type {(value: number) => string} */
export const grouped = (value) =>
  value < 1000 ? `${value}` : `${grouped(Math.floor(value / 1000))},${`${1000 + (value % 1000)}`.slice(1)}`

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`

/**
 * What the hidden lines of these parts were.
 * @param {Part[]} parts
 * @param {number} from
 * @param {number} to inclusive
 * @param {string} notes
 */
function describe(parts, from, to, notes) {
  let [errors, warnings, passing, skipped, frames, similar, progress, other] = [0, 0, 0, 0, 0, 0, 0, 0]
  for (let index = from; index <= to; index++) {
    const part = parts[index]
    const { kind, count } = part
    const lines = part.hideToLine - part.hideFromLine

    if (kind === Kind.overflow) {
      errors += count
      warnings += part.total
    } else if (kind === Kind.progress) {
      passing += count
      progress++
    } else if (kind === Kind.skip) skipped += count - (part.hideFromLine - part.line)
    else if (kind === Kind.frame) frames++
    else if (
      kind === Kind.repeat ||
      kind === Kind.copies ||
      (kind === Kind.text && part.rank > 0) ||
      (kind >= Kind.summary && part.first !== index)
    )
      similar += lines
    else if (kind >= Kind.warning && !part.showsStart) kind === Kind.warning ? warnings++ : errors++
    else if (!part.note && kind !== Kind.heading && !part.silent) other += lines
  }
  let held = ''
  if (errors > 0) held += `, ${counted(errors, 'more error')}`
  if (warnings > 0) held += `, ${counted(warnings, 'more warning')}`
  if (progress > 0) held += passing > 0 ? `, ${grouped(passing)} passing` : ', progress'
  if (skipped > 0) held += `, ${grouped(skipped)} skipped`
  if (frames > 0) held += ', library frames'
  if (similar > 0 && notes === '') held += `, ${counted(similar, 'similar line')}`
  if (other > 0 && (held || notes)) held += `, ${counted(other, 'other line')}`
  return (held + notes).slice(2) || counted(parts[to].hideToLine - parts[from].hideFromLine, 'line')
}

/** A note is a count and then a list, so a long one loses its last items. @type {(note: string, room: number) => string} */
function clipped(note, room) {
  if (note.length <= room) return note
  const end = note.lastIndexOf(', ', room - 3)
  return end > 0 ? `${note.slice(0, end)}, …` : ''
}

/**
 * Shortens each over-long line to its two ends, and the place of an error between them.
 * @param {string} shown
 * @param {number} line the number of its first line
 * @param {Style} style
 * @param {Rendered} out
 */
function shortenLines(shown, line, { lineChars = Infinity, headShare = 0.6 }, out) {
  if (shown.length <= lineChars) return shown
  const lines = shown.split('\n').map((content, offset) => {
    if (content.length <= lineChars) return content
    /** @type {(from: number, to: number) => string} */
    const gap = (from, to) => {
      out.omittedChars += to - from
      return `[... line ${line + offset}: ${counted(to - from, 'character')} ...]`
    }
    let room = Math.max(0, lineChars - INLINE_MARKER_CHARS)
    const word = content.slice(room / 4).search(ERROR_WORD) + Math.floor(room / 4)
    const windowChars = Math.min(300, Math.floor(room / 3))
    const hasMiddle = word >= room / 4 && room > INLINE_MARKER_CHARS * 4
    if (hasMiddle) room -= windowChars + INLINE_MARKER_CHARS
    const headEnd = snap(content, Math.floor(room * headShare))
    const tailStart = snap(content, content.length - Math.floor(room * (1 - headShare)))
    const from = snap(content, Math.max(headEnd, word - Math.floor(windowChars / 4)))
    const to = snap(content, Math.min(tailStart, from + windowChars))
    const middle =
      hasMiddle && from < to
        ? (from > headEnd ? gap(headEnd, from) : '') +
          content.slice(from, to) +
          (to < tailStart ? gap(to, tailStart) : '')
        : gap(headEnd, tailStart)
    return content.slice(0, headEnd) + middle + content.slice(tailStart)
  })
  return lines.join('\n')
}

/**
 * @typedef {object} Style
 * @property {number} lineOffset the lines of the original that come before this text
 * @property {number} [lineChars]
 * @property {number} [headShare] of a shortened line
 * @property {number} [maxNotesChars] for one marker
 */

/**
 * @param {string} text
 * @param {Part[]} parts
 * @param {Style} style
 * @returns {Rendered}
 */
export function render(text, parts, style) {
  const { lineOffset, maxNotesChars = MAX_NOTES_CHARS } = style
  const out = { text: '', omittedChars: 0, omittedLines: 0 }
  let shownFrom = 0
  let shownLine = 1
  // A note waits for a later marker until the gaps have saved enough to pay for it.
  let notes = ''
  let savedChars = 0
  for (let index = 0; index < parts.length; index++) {
    if (parts[index].isWhole) continue
    const first = index
    let silent = parts[first].silent
    while (!parts[index].showsEnd && parts[index + 1]?.showsStart === false) silent = parts[++index].silent && silent
    for (let at = first; at <= index; at++) {
      const note = clipped(parts[at].note, maxNotesChars - notes.length)
      if (note) notes += `; ${note}`
    }
    const { hideFrom, hideFromLine } = parts[first]
    const { hideTo, hideToLine } = parts[index]
    let marker = ''
    if (!silent) {
      if (hideTo - hideFrom < MIN_GAP_SAVING * 1.5) continue
      const [from, to] = [hideFromLine + lineOffset, hideToLine + lineOffset - 1]
      const range = from === to ? `line ${from}` : `lines ${from}-${to}`
      const end = text[hideTo - 2] === '\r' ? '\r\n' : '\n'
      const room = hideTo - hideFrom - MIN_GAP_SAVING
      marker = `[... ${range}: ${describe(parts, first, index, '')} ...]${end}`
      if (marker.length > room) continue
      if (notes && notes.length + marker.length <= savedChars + room) {
        marker = `[... ${range}: ${describe(parts, first, index, notes)} ...]${end}`
        notes = ''
      }
      savedChars += room - marker.length
      out.omittedChars += hideTo - hideFrom
      out.omittedLines += hideToLine - hideFromLine
    }
    out.text += shortenLines(text.slice(shownFrom, hideFrom), shownLine + lineOffset, style, out) + marker
    shownFrom = hideTo
    shownLine = hideToLine
  }
  const rest = shortenLines(text.slice(shownFrom), shownLine + lineOffset, style, out)
  out.text += rest
  return out
}

/** @typedef {{ id?: string, locator: string, hint?: string, partial?: boolean }} Saved */

/**
 * @param {number} chars
 * @param {number} lines
 * @param {Saved} [saved]
 */
export function banner(chars, lines, saved) {
  let where = 'the rest is unsaved'
  if (saved) {
    where = `${saved.partial ? 'received' : 'full'} output saved to ${saved.locator}`
    if (saved.hint) where += ` (${saved.hint})`
    if (saved.id) where += `; context_recall id ${saved.id} returns any lines`
  }
  return `[... tool output trimmed: omitted ${grouped(chars)} characters (~${grouped(lines)} lines); ${where} ...]\n`
}
