// A diagnostic's message and place, as text.
import { snap } from '../engine/index.js'
import { Kind } from '../engine/kinds.js'
import { QUOTE_CHARS } from './tuning.js'

/** @import { Segment } from '../engine/kinds.js' */
/** @import { Sheet } from './sheet.js' */

const PLACE = /^(?:(.*[./\\].*?)[:(]\[?)?(\d+)(?:[:,](\d+))?[:)\]]*$/
const PARTICULARS = /(["'`‘“])[^"'`’”]*["'`’”]|\b\d+\b/g
const PADDING = /^[\s:=_⎯-]+|[\s=_⎯━-]+$/g
const GUTTER = /^\s*\|[ |^~_-]*/

/** On one line, without its place. @type {(sheet: Sheet, segment: Segment, explains?: boolean) => string} */
export function quoteOf(sheet, segment, explains = true) {
  const { line, end, placeStart, placeEnd } = segment
  const isOnFirst = placeEnd > placeStart && placeStart < sheet.starts[line + 1]
  let words = isOnFirst ? sheet.splitAtPlace(segment)[1] : sheet.slice(line)
  for (let below = line + 1; explains && below < end && words.length < QUOTE_CHARS; below++)
    if (sheet.kinds[below] === Kind.explanation) words += sheet.slice(below).replace(GUTTER, '/ ')
  words = words
    .slice(0, QUOTE_CHARS * 2)
    .replace(/\s+/g, ' ')
    .replace(PADDING, '')
  return words.length > QUOTE_CHARS ? `${words.slice(0, snap(words, QUOTE_CHARS))}…` : words
}

/** What messages of one sort share: all but their quoted names and their numbers. @param {string} quote */
export const sortOf = (quote) => quote.replace(PARTICULARS, '$1…$1')

/**
 * Undefined where it names no file, itself or by the heading that its tool prints above it.
 * @type {(sheet: Sheet, segment: Segment, heading?: Segment) => { file: string, line: string, column?: string } | undefined}
 */
export function placeOf(sheet, segment, heading) {
  const { rule } = segment
  const [place, , before] = sheet.splitAtPlace(segment)
  // Some compilers put a space between the file and its `(line,column)`.
  const [, named, line, column] = PLACE.exec(place[0] === '(' ? before.trim() + place : place) ?? []
  if (named) return { file: named, line, column }
  const isUnder =
    line && heading && sheet.rules[heading.rule].opens && sheet.rules[heading.rule].file === sheet.rules[rule].file
  return isUnder ? { file: sheet.slice(sheet.lastOf(heading)).trim(), line, column } : undefined
}
