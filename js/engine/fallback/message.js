import { isDiagnostic, Kind } from '../kinds.js'

/** @import { Lines } from './lines.js' */

const PLACED = /^([\0- ]*(?:[^\0- ]+[\0- ]+)??)([^\0- "'=]*[:,]\d+[:)\]]*)(?![^\0- ])/
const GUTTER = /^(?=[\0- ]*\|)[ |^~_-]*/
const PADDING = ' -=_⎯─━'
const SPACING = /[\0- ]+/g

/** @type {(lines: Lines, line: number) => [start: number, end: number] | undefined} */
function placeIn(lines, line) {
  const start = lines.bodyStart(line)
  const match = PLACED.exec(lines.text.slice(start, lines.end(line)))
  return match ? [start + match[1].length, start + match[0].length] : undefined
}

/** @type {(lines: Lines, line: number, end: number) => { place: number[], words: string, head: number[] }} */
export function message(lines, line, end) {
  const { text, kinds } = lines
  const start = lines.bodyStart(line)
  const mayPoint = isDiagnostic(kinds[line])
  const own = mayPoint ? placeIn(lines, line) : undefined
  const hasDetail = mayPoint && end > line + 1 && kinds[line + 1] === Kind.detail
  let [from, to] = [own?.[1] ?? start, lines.end(line)]
  while (to > from && PADDING.includes(text[to - 1])) to--
  while (from < to && PADDING.includes(text[from])) from++
  const parts = [text.slice(start, own?.[0] ?? start), text.slice(from, to)]
  for (let below = line + 1; below < end; below++) {
    if (kinds[below] === Kind.explanation)
      parts.push(text.slice(lines.bodyStart(below), lines.end(below)).replace(GUTTER, ''))
  }
  const words = parts.join('').replace(SPACING, '')
  return { place: own ?? (hasDetail ? placeIn(lines, line + 1) : undefined) ?? [0, 0], words, head: [from, to] }
}
