// Hides what says nothing new: passing lines, progress, library frames, and repeats of a line or a diagnostic.
import { snap } from '../engine/index.js'
import { Kind, MANY_LINES } from '../engine/kinds.js'
import { foldNamesakes } from './namesakes.js'

/** @import { Rule } from '../engine/kinds.js' */
/** @import { Part } from './parts.js' */

const MAX_SKIPS_SHOWN = 5
const MIN_NOTICES = 4
/** More than any marker can name. */
const MAX_NOTICES_READ = 1000
const MIN_FRAMES = 3
const LAST_ROWS = 5
/** Up to this many copies of a diagnostic all stay. */
const FEW_COPIES = 3
const MAX_PLACES = 10
const MAX_PLACES_IN_ALL = 40
const MAX_UNDER_HEADING = 200
const MARKER_CHARS = 25
const FIRST_VARIANTS = 3
/** In a failure's own lines, only a run this long is chatter. */
const MIN_REPEATS_IN_FAILURE = 12
const MAX_FAILURE_LINES = 80
const PLACE = /(?<![^\s"'(])[^\s"'(]+\.\w{1,9}(?::\[?\d+(?:[:,]\d+\]?)?|\(\d+,\d+\))/
export const BARE_PLACE = /^ *(\d+:\d+) /
const NUMBER = /\S*[:,]\d+[:)\]]*(?= )|\b(?:\d\w*|[\da-f]{7,})\b|[ _=-]/g
const PACKAGE = /(?:@[\w.-]{1,99}\/)?[\w.-]{1,99}@[\w.^~-]+/

/**
 * Hides the runs that a rule calls noise.
 * @param {string} text
 * @param {Part[]} parts
 * @param {(part: Part) => boolean} may
 */
export function foldNoise(text, parts, may) {
  let skipsLeft = MAX_SKIPS_SHOWN
  for (const part of parts) {
    if (part.kind === Kind.text || part.kind > Kind.row || !may(part)) continue
    if (part.kind === Kind.progress) part.hide()
    else if (part.kind === Kind.boilerplate) part.hide().silent = true
    else if (part.kind === Kind.row && part.count > LAST_ROWS * 2) part.hide().show(text, 'last', LAST_ROWS)
    else if (part.kind === Kind.skip) {
      if (part.count > skipsLeft) part.hide().show(text, 'first', skipsLeft)
      skipsLeft = Math.max(0, skipsLeft - part.count)
    } else if (part.kind === Kind.notice && part.count >= MIN_NOTICES) {
      const lines = text.slice(part.start, part.end).split('\n', MAX_NOTICES_READ)
      const names = new Set(lines.flatMap((line) => PACKAGE.exec(line)?.[0] ?? []))
      part.hide().note = `${part.count} deprecation or peer notices: ${[...names].join(', ')}`
    }
  }
}

/**
 * The index of the nearest part above a diagnostic that is not one itself.
 * @type {(parts: Part[], index: number) => number}
 */
export function headingOf(parts, index) {
  let above = index - 1
  while (
    above > 0 &&
    index - above < MAX_UNDER_HEADING &&
    (parts[above].kind >= Kind.copies || parts[above].kind === Kind.frame)
  )
    above--
  const isText = parts[above]?.kind === Kind.text || parts[above]?.kind === Kind.repeat
  const isExcerpt = isText && parts[above].endLine - parts[above].line === 1
  return isExcerpt && parts[above - 1]?.kind === Kind.heading ? above - 1 : above
}

/**
 * Where a diagnostic points: on its first two lines, after the file that its heading names if it has none.
 * @type {(text: string, parts: Part[], index: number) => string | undefined}
 */
function placeOf(text, parts, index) {
  const { start, end } = parts[index]
  const head = text.slice(start, Math.min(end, start + 300))
  const bare = BARE_PLACE.exec(head)?.[1]
  if (!bare) return PLACE.exec(head)?.[0]
  const file = parts[headingOf(parts, index)]?.firstLine(text) ?? ''
  return `${file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\'), file.length - 80) + 1)}:${bare}`
}

/** @type {(text: string, part: Part) => string} */
function quote(text, part) {
  const line = part
    .firstLine(text)
    .slice(0, 400)
    .replace(/^\S*\d[:)\]]*\s+/, '')
    .replace(/\s+/g, ' ')
  return line.length > 60 ? `"${line.slice(0, snap(line, 56))}…"` : `"${line}"`
}

/**
 * Leaves the first copy of each diagnostic, and tells of the others where the second stood.
 * @type {(text: string, parts: Part[], may: (part: Part) => boolean) => void}
 */
function foldCopies(text, parts, may) {
  /** @type {Map<Part, number[]>} */
  const copies = new Map()
  const lastSummary = parts.findLast((part) => part.kind === Kind.summary)
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]
    if (part.kind === Kind.copies && may(part)) part.hide()
    if (part.kind < Kind.summary || part.first === index || part.kind === Kind.status || part === lastSummary) continue
    const original = parts[part.first]
    if (original.isWhole && (original.total <= FEW_COPIES || !may(part))) continue
    part.hide()
    if (!original.showsStart) continue
    if (!copies.get(original)?.push(index)) copies.set(original, [index])
  }
  const most = Math.max(3, Math.min(MAX_PLACES, Math.floor(MAX_PLACES_IN_ALL / copies.size)))
  for (const [original, indices] of copies) {
    const places = new Set(indices.slice(0, most).map((index) => placeOf(text, parts, index)))
    places.delete(placeOf(text, parts, original.first))
    places.delete(undefined)

    parts[indices[0]].note =
      `${original.total - 1} more of ${quote(text, original)}${places.size > 0 ? ` at ${[...places].join(', ')}` : ''}`
  }
}

/**
 * Messages that differ only in numbers may be different failures, so they fold only when they would crowd out the rest.
 * @type {(text: string, parts: Part[], budget: number) => void}
 */
function foldVariants(text, parts, budget) {
  /** @type {Map<number, Part[]>} */
  const templates = new Map()
  for (const part of parts) {
    if (part.kind < Kind.summary || part.kind === Kind.status || part.rank < FIRST_VARIANTS || part.total === 0)
      continue
    if (!templates.get(part.template)?.push(part)) templates.set(part.template, [part])
  }
  for (const variants of templates.values()) {
    const roomChars = budget / (variants[0].kind === Kind.warning ? 8 : 2)
    if (variants.reduce((sum, part) => sum + part.end - part.start, 0) <= roomChars) continue
    // Digits within a name, as in `test_12` or `E0308`, tell errors apart; the cut ranks those if they do not fit.
    const [one, other = one] = variants
      .slice(0, 2)
      .map((part) => part.firstLine(text).slice(0, 400).replace(NUMBER, ''))
    const isNamed = variants[0].kind >= Kind.error && one !== other
    const keepsHeads = isNamed || variants.length * (variants[0].firstLine(text).length + MARKER_CHARS) <= roomChars
    for (const part of variants) part.hide().show(text, 'first', Number(keepsHeads || part === variants.at(-1)))
    if (!keepsHeads) variants[0].note = `more like ${quote(text, variants[0])}`
  }
}

/**
 * Hides repeated lines, but for the first of each kind and the last of each run.
 * @type {(text: string, parts: Part[]) => void}
 */
function foldLines(text, parts) {
  /** @param {Part} part */
  const isRepeat = (part) =>
    part.kind === Kind.repeat || (part.kind === Kind.text && part.rank > 0 && part.total >= MANY_LINES)
  let failureEnds = 0
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]
    if (part.kind >= Kind.error && part.isWhole) failureEnds = part.line + MAX_FAILURE_LINES
    else if (
      part.kind === Kind.failure ||
      part.kind === Kind.summary ||
      (part.kind === Kind.progress && part.count > 0)
    )
      failureEnds = 0
    if (!isRepeat(part)) continue
    let last = index
    while (last + 1 < parts.length && isRepeat(parts[last + 1])) last++
    const lines = parts[last].endLine - part.line
    const explains =
      part.line < failureEnds && lines < MIN_REPEATS_IN_FAILURE && part.kind === Kind.text && parts[index - 1].isWhole
    const above = parts[index - 1]
    for (; index <= last && !explains; index++) parts[index].hide()
    index = last
    const next = parts[last + 1]
    if (
      explains ||
      lines < MANY_LINES ||
      (next && (!next.isWhole || (next.kind === Kind.text && next.kin > 0 && last + 2 < parts.length)))
    )
      continue
    // The line before something else happened says where the run had got to.
    if (!above || above.isWhole || above.kind < Kind.copies) parts[last].show(text, 'last', 1)
  }
}

/**
 * Hides quoted source and its pointer where the diagnostic that they belong to is hidden.
 * @param {Part[]} parts
 */
function foldExcerpts(parts) {
  for (let index = 2; index < parts.length; index++) {
    if (parts[index].kind !== Kind.pointer) continue
    const source = parts[index - 1]
    if (source.kind !== Kind.text || source.endLine - source.line > 1 || parts[index - 2].showsEnd) continue
    source.hide()
    parts[index].hide()
  }
}

/**
 * The folds for a text over its threshold.
 * @param {string} text
 * @param {Part[]} parts
 * @param {{ rules: Rule[], may: (part: Part) => boolean, foldsLogs: boolean, budget: number }} options
 */
export function foldRepeats(text, parts, { rules, may, foldsLogs, budget }) {
  if (foldsLogs) foldVariants(text, parts, budget)
  foldCopies(text, parts, may)
  if (foldsLogs) foldLines(text, parts)
  foldExcerpts(parts)
  if (foldsLogs) foldNamesakes(text, parts, may)
  let isHeadingNeeded = false
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index]
    if (part.kind < Kind.frame) continue
    const next = parts[index + 1]
    if (part.kind >= Kind.summary && part.showsStart) isHeadingNeeded = part.kind >= Kind.warning
    else if (
      part.kind === Kind.overflow &&
      parts[index - 1].rank >= FIRST_VARIANTS &&
      parts[index - 1].kind >= Kind.summary
    ) {
      // Still more variants of the message before it.
      parts[index - 1].hide()
      part.hide().show(text, 'last', 1)
    } else if (part.kind === Kind.heading) {
      if (!isHeadingNeeded && next && !next.showsStart && may(part)) part.hide()
      isHeadingNeeded = false
    } else if (part.kind === Kind.frame && part.count >= MIN_FRAMES && may(part)) {
      // The innermost frame is the one beside the error, and stays.
      part.hide()
      if (rules[part.rule].innermostLast) part.show(text, 'last', next?.kind >= Kind.error && next.isWhole ? 2 : 0)
      else part.show(text, 'first', Number(parts[index - 1]?.kind >= Kind.error && parts[index - 1].isWhole))
    }
  }
}
