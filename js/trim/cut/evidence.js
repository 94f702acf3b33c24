// The evidence that folding has left in some sheets, each sort in the order in which a cut should take it.
import { anyOf, isError, Kind } from '../../engine/kinds.js'
import { inReports } from '../fold/reports.js'
import { STRONG_SURPRISE } from '../tuning.js'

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
 * that break a strong pattern, and `hints` weaker ones and mentions of trouble.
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

/** @type {(segment: Segment) => keyof Evidence | undefined} */
function sortOf({ kind, surprise }) {
  if (kind === Kind.step) return 'steps'
  if (surprise >= STRONG_SURPRISE && !isError(kind)) return 'odd'
  return SORTS[kind] ?? (surprise > 0 ? 'hints' : undefined)
}

/** @type {(sheet: Sheet, index: number, inReport: Uint8Array) => boolean} */
function isWeak(sheet, index, inReport) {
  const segment = sheet.segments[index]
  const { kind, rule, line, placeStart, placeEnd } = segment
  if (!isError(kind) || sheet.lastOf(segment) > line) return false
  const below = sheet.segments[index + 1]
  if (kind === Kind.failure) return !inReport[index + 1] || below.kind === Kind.progress || below.kind === Kind.heading
  return sheet.rules[rule].weak === true && placeEnd === placeStart && !inReport[index] && !isStack(below?.kind)
}

/** @param {Sheet} sheet */
function evidenceIn(sheet) {
  const found = none()
  const { segments } = sheet
  /** @type {Finding[][]} */
  const steps = [[]]
  const inReport = inReports(sheet)
  let [heading, failure] = [-1, -1]
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    const { kind, original, rank, surprise, line } = segment
    if (kind === Kind.heading) heading = sheet.lastOf(segment)
    else if (kind === Kind.failure) failure = line
    else if (kind === Kind.step) steps.push([])
    const sort = sortOf(segment)
    if (sort && (kind === Kind.verdict || !sheet.isFolded(line))) {
      const round = original !== index ? LAST_ROUND : surprise >= STRONG_SURPRISE ? 0 : rank
      const finding = {
        sheet,
        segment,
        heading: inReport[index] ? failure : heading,
        round,
        isWeak: isWeak(sheet, index, inReport),
        isChatter: false,
        turn: 0,
      }
      if (!sheet.isFolded(line)) found[sort].push(finding)
      steps[steps.length - 1].push(finding)
    }
    // One line of text right below a heading is the source that a diagnostic quotes.
    if (endsSection(kind) && segment.end > heading + 2) heading = -1
  }
  const ends = steps.map((findings) => findings.findLast(({ segment }) => segment.kind === Kind.verdict))
  const hasVerdict = ends.some(Boolean)
  for (const [at, end] of ends.entries()) {
    if (end) found.stepEnds.push({ ...end, round: 0 })
    else for (const finding of steps[at]) finding.isChatter = hasVerdict || finding.segment.kind === Kind.step
  }
  return found
}

/** @type {(one: Finding, other: Finding) => number} */
const byRank = (one, other) =>
  Number(one.isChatter) - Number(other.isChatter) ||
  Number(one.isWeak) - Number(other.isWeak) ||
  one.round - other.round ||
  one.turn - other.turn

/** @type {(one: Finding, other: Finding) => number} */
const bySurprise = (one, other) =>
  Number(one.isChatter) - Number(other.isChatter) || other.segment.surprise - one.segment.surprise || byRank(one, other)

/** @param {Sheet[]} sheets */
export function evidenceOf(sheets) {
  const all = none()
  for (const found of sheets.map(evidenceIn)) {
    for (const sort of /** @type {(keyof Evidence)[]} */ (Object.keys(all))) {
      const list = found[sort]
      const latestFirst = sort === 'totals'
      for (let at = 0; at < list.length; at++) {
        const fromEnd = list.length - 1 - at
        list[at].turn = latestFirst || list[at].isWeak ? fromEnd : Math.min(at * 2, fromEnd * 2 + 1)
        if (latestFirst) list[at].round = 0
        all[sort].push(list[at])
      }
    }
  }
  for (const [sort, list] of Object.entries(all)) list.sort(sort === 'odd' || sort === 'hints' ? bySurprise : byRank)
  return all
}
