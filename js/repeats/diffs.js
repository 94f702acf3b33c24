// Finds the added lines of a diff that the model wrote itself.
import { compareFile } from './compare.js'
import { HUNK_HEADER } from './frame.js'
import { endsWithPath } from './paths.js'

/** @import { Found, Target } from './compare.js' */
/** @import { Memory } from './memory.js' */
/** @import { Known } from './types.js' */

/** Each file's name and rows. @param {string[]} rows */
function filesOf(rows) {
  const headers = rows.flatMap((row, at) => (row.startsWith('+++ ') && HUNK_HEADER.test(rows[at + 1] ?? '') ? at : []))
  return headers.map((at, index) => ({
    name: rows[at].replace(/^\+\+\+ (?:[biw]\/)?|[\t\r].*/gs, '').replaceAll('\\', '/'),
    start: at + 1,
    end: headers[index + 1] ?? rows.length,
  }))
}

/** @type {(target: Target, writes: Known[], memory: Memory) => Found} */
export function compareDiff({ frame, rows, lines, kept }, writes, memory) {
  const stretches = filesOf(rows).flatMap(({ name, start, end }) => {
    const sources = writes.filter(({ write }) => write && endsWithPath(write.path, name))
    if (sources.length === 0) return []
    const target = { frame, rows, lines: lines.slice(start, end), kept: kept.slice(start, end) }
    return compareFile(target, sources, memory).stretches.map((stretch) => ({ ...stretch, at: stretch.at + start }))
  })
  return { stretches, removals: [] }
}
