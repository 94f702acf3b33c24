// Turns a result's rows into bare lines, and back.
import { OUTPUT } from './tuning.js'

/** @import { Dialect, Frame, Numbering, Style, Window } from './types.js' */

/** @type {Partial<Record<Style, (number: number) => string>>} */
const NUMBERINGS = {
  read: (number) => `${number}: `,
  nl: (number) => `${String(number).padStart(6)}\t`,
  view: (number) => `${String(number).padStart(6)}  `,
}
/** The most rows that a tool puts before a numbered page. */
const MAX_HEADER_ROWS = 4
/** As `nl`, `awk` and PowerShell's formats put them after a number. Of two that fit as many rows, the first wins. */
const SEPARATORS = ['\t', ': ', ':', ' ']
const NUMBER = /^ {0,8}[1-9]\d{0,6}(?=[\t: ])/
const MAX_NUMBERINGS = 32
export const HUNK_HEADER = /^@@ -\d[\d,]* \+\d[\d,]* @@/m

/** @param {Frame} frame */
export const isNumbered = ({ style }) => style in NUMBERINGS

/** @type {(numbering: Numbering, line: number) => string} */
const numberedPrefix = ({ at, first, width, separator }, line) => String(first + line - at).padStart(width) + separator

/** @type {(frame: Frame, at: number) => string} */
export function prefixOf({ style, first = 1, numberings }, at) {
  if (style === 'diff') return '+'
  const numbering = numberings?.find((some) => some.at <= at && at < some.at + some.count)
  return numbering ? numberedPrefix(numbering, at) : (NUMBERINGS[style]?.(first + at) ?? '')
}

/** The number that the model sees before a line. @type {(frame: Frame, at: number) => number | undefined} */
export const shownNumberOf = (frame, at) => Number.parseInt(prefixOf(frame, at), 10) || undefined

/** @type {(frame: Frame, line: string, at: number) => string} */
export const rowOf = (frame, line, at) => prefixOf(frame, at) + line + (frame.crlf ? '\r' : '')

/** The row may lack its prefix: a number that was left out, or a diff's context. @type {(frame: Frame, row: string, at: number) => string} */
export function lineOf(frame, row, at) {
  const prefix = frame.style === 'diff' && row[0] === ' ' ? ' ' : prefixOf(frame, at)
  return row.slice(row.startsWith(prefix) ? prefix.length : 0, frame.crlf && row.endsWith('\r') ? -1 : undefined)
}

/** The rows that are numbered one after another. @type {(rows: string[], style: Style) => Frame | undefined} */
function numberedPage(rows, style) {
  const start = rows.slice(0, MAX_HEADER_ROWS).findIndex((row) => /^ *\d/.test(row))
  if (start < 0) return undefined
  const frame = { style, start, count: 0, crlf: rows[start].endsWith('\r'), first: Number.parseInt(rows[start], 10) }
  while (rows[start + frame.count]?.startsWith(prefixOf(frame, frame.count))) frame.count++
  return frame.count > 0 ? frame : undefined
}

/** @type {(rows: string[], end: number) => Numbering[] | undefined} */
function numberingsOf(rows, end) {
  /** @type {Numbering[]} */
  const numberings = []
  for (let at = 0; at < end && numberings.length < MAX_NUMBERINGS; at++) {
    const number = NUMBER.exec(rows[at])?.[0]
    if (!number || Number.parseInt(rows[at + 1], 10) !== Number(number) + 1) continue
    const [longest] = SEPARATORS.map((separator) => {
      const some = { at, count: 0, first: Number(number), width: number.length, separator }
      for (let line = at; line < end && rows[line].startsWith(numberedPrefix(some, line)); line++) some.count++
      return some
    }).sort((one, other) => other.count - one.count)
    if (longest.count < OUTPUT.minLines) continue
    numberings.push(longest)
    at += longest.count - 1
  }
  return numberings.length > 0 ? numberings : undefined
}

/**
 * @param {string} text
 * @param {string[]} rows the same, split
 * @param {{ window?: Window, reads: string[], isTrimmed: boolean }} call
 * @param {Dialect} dialect
 * @returns {Frame}
 */
export function frameOf(text, rows, { window, reads, isTrimmed }, { readOutput, reachesEnd }) {
  const { stdout, stderr, status, failed } = readOutput(text)
  const count = rows.length - (status ? status.split('\n').length : Number(text.endsWith('\n')))
  const crlf = rows[count >> 1]?.endsWith('\r') ?? false
  /** @type {Frame} */
  const plain = { style: 'plain', start: 0, count, crlf, first: isTrimmed ? undefined : 1 }
  if (window && !isTrimmed && !failed && !stdout.label && !stdout.notice && !stderr.label) {
    const page = window.style === 'plain' ? { ...plain, first: window.first } : numberedPage(rows, window.style)
    if (page && (window.style !== 'nl' || page.count === count))
      return { ...page, isWindow: true, toEnd: reachesEnd(text) ?? page.count < window.limit }
  }
  if (HUNK_HEADER.test(text)) return { ...plain, style: 'diff' }
  // In other output, such numbers may be data.
  return reads.length > 0 ? { ...plain, numberings: numberingsOf(rows, count) } : plain
}
