// Cuts data or a view to a contiguous head and tail, and the errors and odd rows between them.
import { BETWEEN_ENDS, MAX_ERRORS_IN_VIEW, VIEW_HEAD_SHARE } from '../tuning.js'
import { evidenceOf } from './evidence.js'
import { DOWN, Picker, UP } from './picker.js'

/** @import { Limits } from '../limits.js' */
/** @import { Sheet } from '../sheet.js' */
/** @import { Finding } from './evidence.js' */

/** @type {(sheet: Sheet, budget: number, between: Finding[], share: number, ends: Omit<Limits, 'wholeUpTo' | 'cutTo'>) => void} */
function cutToEnds(sheet, budget, between, share, { headShare, maxHead, maxTail }) {
  const picker = new Picker([sheet], budget)
  /** @param {number} chars */
  function showEnds(chars) {
    picker.within(chars * (1 - headShare), () => picker.extend(sheet, sheet.count - 1, UP, maxTail))
    picker.within(chars * headShare, () => picker.extend(sheet, 0, DOWN, maxHead))
  }
  // Where the lines are huge, each end's share may hold less than one.
  if (maxHead > 0) picker.extend(sheet, 0, DOWN, 1)
  if (maxTail > 0) picker.extend(sheet, sheet.count - 1, UP, 1)
  showEnds(picker.left * (1 - share))
  picker.within(budget * share, () => {
    for (const { segment } of between) if (!picker.isSpent) picker.show(sheet, segment.line)
    for (const { segment } of between) {
      if (!picker.isSpent)
        picker.extend(sheet, segment.line, DOWN, Infinity, { stopsAt: (line) => line >= segment.end })
    }
  })
  showEnds(picker.left)
  picker.extend(sheet, 0, DOWN, maxHead)
  picker.extend(sheet, sheet.count - 1, UP, maxTail)
  picker.finish(maxHead + maxTail)
}

/** Takes from each list in turn. @param {Finding[][]} lists */
const inTurns = (...lists) =>
  lists
    .flatMap((list) => list.map((finding, turn) => ({ finding, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ finding }) => finding)

/** @type {(sheet: Sheet, budget: number, limits: Limits) => void} */
export function cutData(sheet, budget, limits) {
  const evidence = evidenceOf([sheet])
  const first = inTurns(evidence('verdicts'), evidence('failures'), evidence('errors'), evidence('odd'))
  const between = first.concat(evidence('warnings'), evidence('hints').slice(0, MAX_ERRORS_IN_VIEW))
  cutToEnds(sheet, budget, between, BETWEEN_ENDS.dataShare, limits)
}

/** @type {(sheet: Sheet, budget: number) => void} */
export function cutView(sheet, budget) {
  const evidence = evidenceOf([sheet])
  const all = inTurns(evidence('verdicts'), evidence('failures'), evidence('errors'))
  const troubles = all.length <= MAX_ERRORS_IN_VIEW ? all : all.filter(({ segment }) => segment.surprise > 0)
  const between = inTurns(troubles, evidence('odd'))
  const ends = { headShare: VIEW_HEAD_SHARE, maxHead: Infinity, maxTail: Infinity }
  cutToEnds(sheet, budget, between, BETWEEN_ENDS.viewShare, ends)
}
