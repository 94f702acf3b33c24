// The evidence that folding has left in some sheets, each sort in the order in which a cut should take it.
import { anyOf, isError, Kind } from '../../engine/kinds.js'
import { inReports } from '../fold/reports.js'

/** @import { Segment } from '../../engine/kinds.js' */
/** @import { Sheet } from '../sheet.js' */
/**
 * @typedef {object} Finding
 * @property {Sheet} sheet
 * @property {Segment} segment
 * @property {number} heading the line that it stands under, a heading or a failing test's name, or -1
 * @property {number} round 0 for the first message of its sort, and so on; copies come last
 * @property {boolean} isChatter it comes from a step of a CI job that did not fail
 * @property {boolean} isWeak a failure with no report, or an error by a word alone, with no place, form or explanation
 * @property {number} turn how near it is to an end of its list, so that first and last causes and both streams take turns
 */
/**
 * `steps` and `stepEnds` are the first line and the last verdict of each step of a CI job that failed; `odd` has lines
 * that break a pattern, and `hints` those that mention trouble.
 * @typedef {Record<'steps' | 'stepEnds' | 'verdicts' | 'failures' | 'errors' | 'warnings' | 'totals' | 'odd' | 'hints', Finding[]>} Evidence
 */

const LAST_ROUND = 1e6
const isStack = anyOf('frame', 'trace')
const endsSection = anyOf('text', 'repeat', 'summary', 'pass')

/** @type {Record<number, keyof Evidence>} */
const SORTS = {
  [Kind.verdict]: 'verdicts',
  [Kind.failure]: 'failures',
  [Kind.error]: 'errors',
  [Kind.warning]: 'warnings',
  [Kind.summary]: 'totals',
  [Kind.status]: 'totals',
  [Kind.mention]: 'hints',
}

/** @returns {Evidence} */
const none = () => ({
  steps: [],
  stepEnds: [],
  hints: [],
  verdicts: [],
  failures: [],
  errors: [],
  warnings: [],
  totals: [],
  odd: [],
})

/** @type {(sheet: Sheet, index: number, inReport: Uint8Array) => boolean} */
function isWeak(sheet, index, inReport) {
  const segment = sheet.segments[index]
  const { kind, rule, line, placeStart, placeEnd } = segment
  if (!isError(kind) || sheet.lastOf(segment) > line) return false
  const below = sheet.segments[index + 1]
  if (kind === Kind.failure) return !inReport[index + 1] || below.kind === Kind.progress || below.kind === Kind.heading
  return sheet.rules[rule].weak === true && placeEnd === placeStart && !inReport[index] && !isStack(below?.kind)
}

/** Where the output has steps and some have a verdict, those with none did not fail. @type {(segments: Segment[]) => boolean[]} */
function chatterBySteps(segments) {
  const failed = [false]
  for (let index = 0; index < segments.length; index++) {
    if (segments[index].kind === Kind.step) failed.push(false)
    else if (segments[index].kind === Kind.verdict) failed[failed.length - 1] = true
  }
  const hasVerdict = failed.includes(true)
  return failed.map((hasFailed) => hasVerdict && !hasFailed)
}

/** @param {Sheet} sheet */
function evidenceIn(sheet) {
  const found = none()
  const { segments } = sheet
  const [inReport, chatter] = [inReports(sheet), chatterBySteps(segments)]
  let [heading, failure, step, endedStep] = [-1, -1, 0, -1]
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    const { kind, original, rank, surprise, line } = segment
    if (kind === Kind.heading) heading = sheet.lastOf(segment)
    else if (kind === Kind.failure) failure = line
    else if (kind === Kind.step) step++
    const sort = kind === Kind.step ? 'steps' : surprise > 0 && !isError(kind) ? 'odd' : SORTS[kind]
    if (sort !== undefined && (kind === Kind.verdict || !sheet.isFolded(line))) {
      const finding = {
        sheet,
        segment,
        heading: inReport[index] ? failure : heading,
        round: original !== index ? LAST_ROUND : surprise > 0 || sort === 'totals' ? 0 : rank,
        isWeak: isWeak(sheet, index, inReport),
        isChatter: chatter[step],
        turn: 0,
      }
      if (!sheet.isFolded(line)) found[sort].push(finding)
      if (kind === Kind.verdict) {
        if (endedStep === step) found.stepEnds.pop()
        found.stepEnds.push({ ...finding, round: 0, isWeak: false })
        endedStep = step
      }
    }
    // One line of text right below a heading is the source that a diagnostic quotes.
    if (heading >= 0 && endsSection(kind) && segment.end > heading + 2) heading = -1
  }
  if (found.stepEnds.length === 0) found.steps = []
  return found
}

/** @type {(one: Finding, other: Finding) => number} */
const byRank = (one, other) =>
  +one.isChatter - +other.isChatter || +one.isWeak - +other.isWeak || one.round - other.round || one.turn - other.turn

/** @type {(one: Finding, other: Finding) => number} */
const bySurprise = (one, other) =>
  +one.isChatter - +other.isChatter || other.segment.surprise - one.segment.surprise || byRank(one, other)

/** @type {(lists: Finding[][], sort: keyof Evidence) => Finding[]} */
function ranked(lists, sort) {
  for (const list of lists) {
    for (let at = 0, fromEnd = list.length - 1; fromEnd >= 0; at++, fromEnd--)
      list[at].turn = sort === 'totals' || list[at].isWeak ? fromEnd : Math.min(at * 2, fromEnd * 2 + 1)
  }
  return lists.reduce((all, list) => all.concat(list)).sort(sort === 'odd' ? bySurprise : byRank)
}

/** Each sort is ranked when it is first asked for. @type {(sheets: Sheet[]) => (sort: keyof Evidence) => Finding[]} */
export function evidenceOf(sheets) {
  const found = sheets.map(evidenceIn)
  /** @type {Partial<Evidence>} */
  const known = {}
  return (sort) => {
    known[sort] ??= ranked(
      found.map((one) => one[sort]),
      sort,
    )
    return known[sort]
  }
}
