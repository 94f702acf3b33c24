// Turns a result's rows into bare lines, and back.

/** @import { Dialect, Frame, Style, Window } from './types.js' */

/** @type {Partial<Record<Style, (number: number) => string>>} */
const NUMBERINGS = {
  read: (number) => `${number}: `,
  nl: (number) => `${String(number).padStart(6)}\t`,
  view: (number) => `${String(number).padStart(6)}  `,
}
/** The most rows that a tool puts before a numbered page. */
const MAX_HEADER_ROWS = 4
export const HUNK_HEADER = /^@@ -\d[\d,]* \+\d[\d,]* @@/m

/** @param {Frame} frame */
export const isNumbered = ({ style }) => style in NUMBERINGS

/** @type {(frame: Frame, at: number) => string} */
export const prefixOf = ({ style, first = 1 }, at) => (style === 'diff' ? '+' : (NUMBERINGS[style]?.(first + at) ?? ''))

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

/**
 * @param {string} text
 * @param {string[]} rows the same, split
 * @param {{ window?: Window, isTrimmed: boolean }} call
 * @param {Dialect} dialect
 * @returns {Frame}
 */
export function frameOf(text, rows, { window, isTrimmed }, { readOutput, reachesEnd }) {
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
  return HUNK_HEADER.test(text) ? { ...plain, style: 'diff' } : plain
}
