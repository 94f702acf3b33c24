// Writes out a result with markers in place of some lines, and the layout that undoes it.
import { lineOf, prefixOf, rowOf } from './frame.js'

/** @import { Frame, Gap, Layout } from './types.js' */
/** @typedef {{ at: number, word: (id?: string) => string, gaps?: Gap[] }} Insert a row of ours, before line `at` or in place of gaps that touch */

const LOOKS_NUMBERED = /^\d+: /

/**
 * @param {string[]} rows
 * @param {Frame} frame
 * @param {Insert[]} inserts in order
 * @param {number} numberEvery
 * @returns {{ layout: Layout, omittedChars: number, textFor(id?: string): string }}
 */
export function layOut(rows, frame, inserts, numberEvery) {
  /** @type {(string | Insert)[]} */
  const out = rows.slice(0, frame.start)
  /** @type {number[]} */
  const added = []
  let [next, omittedChars] = [0, 0]
  /** @param {number} end */
  function show(end) {
    for (const start = next; next < end; next++) {
      const row = rows[frame.start + next]
      const bare = numberEvery > 1 && next > start && (Number(frame.first) + next) % numberEvery !== 0
      const line = bare ? row.slice(prefixOf(frame, next).length) : row
      out.push(bare && LOOKS_NUMBERED.test(line) ? row : line)
    }
  }
  for (const insert of inserts) {
    show(insert.at)
    added.push(out.length)
    out.push(insert)
    for (const { at, count } of insert.gaps ?? [])
      for (; next < at + count; next++) omittedChars += rows[frame.start + next].length + 1
  }
  show(frame.count)
  const parts = out.concat(rows.slice(frame.start + frame.count))
  const end = frame.crlf ? '\r' : ''
  return {
    layout: { frame, gaps: inserts.flatMap(({ gaps }) => gaps ?? []), added },
    omittedChars,
    textFor: (id) => parts.map((part) => (typeof part === 'string' ? part : part.word(id) + end)).join('\n'),
  }
}

/** The delivered rows less ours, and a blank row for each that is hidden. @type {(text: string, layout: Layout) => string[]} */
export function unfold(text, { frame, gaps, added }) {
  const shown = text.split('\n').filter((_, row) => !added.includes(row))
  const parts = []
  let [taken, next] = [0, 0]
  for (const { at, count } of gaps) {
    const before = frame.start + at - next
    parts.push(shown.slice(taken, taken + before), new Array(count).fill(''))
    taken += before
    next += before + count
  }
  return /** @type {string[]} */ ([]).concat(...parts, shown.slice(taken))
}

/** A result's lines. Those are kept whose rows could not be made again from a source's lines. @type {(rows: string[], frame: Frame) => import('./compare.js').Target} */
export function targetOf(rows, frame) {
  const kept = new Uint8Array(frame.count)
  const lines = rows.slice(frame.start, frame.start + frame.count).map((row, at) => {
    const line = lineOf(frame, row, at)
    kept[at] = Number(frame.style === 'diff' ? rowOf(frame, line, at) !== row : frame.crlf && !row.endsWith('\r'))
    return line
  })
  return { frame, rows, lines, kept }
}
