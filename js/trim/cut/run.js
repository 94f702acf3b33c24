// Chooses what to show of a run that is still over its budget after folding.
import { isError, Kind } from '../../engine/kinds.js'
import { endsReport } from '../fold/reports.js'
import { State } from '../sheet.js'
import { BRIDGE_CHARS, FAILED_END } from '../tuning.js'
import { evidenceOf } from './evidence.js'
import { DOWN, Picker, UP } from './picker.js'
import { PRIORITIES } from './priorities.js'

/** @import { HiddenIndex } from './hidden-index.js' */
/** @import { Limits } from '../limits.js' */
/** @import { Sheet } from '../sheet.js' */
/** @import { Evidence, Finding } from './evidence.js' */
/** @import { Priority } from './priorities.js' */

/** @type {(picker: Picker, finding: Finding, priority: Priority) => void} */
function showFinding(picker, { sheet, segment, heading, round, isChatter }, { above = 0, below = 0, reopens }) {
  const { line, kind, placeStart } = segment
  const isFirstOfSort = round === 0 && !isChatter && (isError(kind) || kind === Kind.warning)
  if ((picker.isScattered && !isFirstOfSort && !picker.isNearShown(sheet, line)) || !picker.show(sheet, line)) return
  picker.bridge(sheet, line, UP)
  // A diagnostic's place is on its second line, or its file in the heading above it.
  if (placeStart >= sheet.starts[line + 1]) picker.show(sheet, line + 1)
  if (heading >= 0 && !sheet.isFolded(heading)) picker.show(sheet, heading)
  const { kinds } = sheet
  if (below > 0) {
    const stopsAt = (/** @type {number} */ at) => endsReport(kinds[at]) && kinds[at] !== Kind.summary
    picker.extend(sheet, line + 1, DOWN, below, { stopsAt, reopens, stopsAtNoise: true })
  }
  if (above > 0) {
    const stopsAt = (/** @type {number} */ at) => kinds[at + 1] === Kind.step
    picker.extend(sheet, line - 1, UP, above, { stopsAt, reopens, stopsAtNoise: kind !== Kind.verdict })
  }
}

/** @type {(picker: Picker, failed: boolean, limits: Limits, reopens?: number) => void} */
function showEnds(picker, failed, { maxTail }, reopens) {
  const { sheets } = picker
  const scale = Math.min(1, picker.budget / 3 / FAILED_END.chars)
  let left = failed ? FAILED_END.chars * scale : 0
  for (const sheet of sheets.toReversed()) {
    const reach = Math.max(
      left,
      Math.min(FAILED_END.otherStreamChars * scale, failed ? Infinity : maxTail / sheets.length),
    )
    left -= picker.extend(sheet, sheet.count - 1, UP, reach, { takesLast: failed })
    if (failed) picker.extend(sheet, sheet.count - 1, UP, reach, { reopens })
  }
}

/** Spare budget lengthens each stream's head and tail. @type {(picker: Picker, limits: Limits) => void} */
function showRest(picker, { headShare, maxHead, maxTail }) {
  const { sheets } = picker
  /** @param {Sheet} sheet */
  const showHead = (sheet) => picker.extend(sheet, 0, DOWN, maxHead / sheets.length)
  /** @param {Sheet} sheet */
  const showTail = (sheet) =>
    picker.extend(sheet, sheet.count - 1, UP, maxTail / sheets.length, { reopens: BRIDGE_CHARS })
  for (const [done, sheet] of sheets.entries()) {
    const share = picker.left / (sheets.length - done)
    picker.within(share * headShare, () => showHead(sheet))
    picker.within(share * (1 - headShare), () => showTail(sheet))
  }
  for (const sheet of sheets) {
    showTail(sheet)
    showHead(sheet)
  }
}

/** @param {Finding} finding */
const isLeftOut = ({ sheet, segment, isChatter, isWeak }) =>
  !isChatter && !isWeak && sheet.states[segment.line] === State.cut && sheet.segments[segment.original] === segment

/** @type {(picker: Picker, evidence: ReturnType<typeof evidenceOf>, sort: keyof Evidence, priority: Priority) => void} */
function showFindings(picker, evidence, sort, priority) {
  if (sort === 'warnings' && evidence('errors').some(isLeftOut)) return
  let left = priority.most ?? Infinity
  for (const finding of evidence(sort)) {
    if (left-- === 0 || picker.isSpent || (finding.isChatter && !priority.chatter)) return
    if (!(priority.strong && finding.isWeak)) showFinding(picker, finding, priority)
  }
}

/** @type {(sheets: Sheet[], budget: number, run: { failed: boolean, limits: Limits, index: HiddenIndex }) => void} */
export function cutRun(sheets, budget, { failed, limits, index }) {
  const picker = new Picker(sheets, budget)
  const evidence = evidenceOf(sheets)
  let forIndex = 0
  for (const priority of PRIORITIES) {
    const { show, share = 1 } = priority
    if (show === 'index') {
      forIndex = index.roomNeeded(picker.left)
      picker.left -= forIndex
    } else if (show === 'ends') picker.within(budget * share, () => showEnds(picker, failed, limits, priority.reopens))
    else if (show === 'longLines') picker.within(budget * share, () => picker.restore())
    else if (!picker.isSpent) picker.within(budget * share, () => showFindings(picker, evidence, show, priority))
  }
  const indexChars = index.write(forIndex + picker.left)
  picker.left += forIndex - indexChars
  if (!picker.isSpent) {
    showRest(picker, limits)
    index.write(indexChars + picker.left)
  }
  picker.finish(limits.maxHead + limits.maxTail)
}
