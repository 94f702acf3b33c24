// Shares a budget among the parts of a result that is over its limit, and cuts each in the way of its treatment.

import { sheetOf, wholeChars } from '../parts.js'
import { Sheet } from '../sheet.js'
import { cutData, cutView } from './ends.js'
import { HiddenIndex } from './hidden-index.js'
import { cutList, listOf } from './lists.js'
import { cutRun } from './run.js'
import { cutSections, hasSections } from './sections.js'

/** @import { Job } from '../index.js' */
/** @import { Part } from '../parts.js' */
/** @typedef {{ parts: Part[], budget: number }} Unit parts that are cut together: the runs, or any other by itself */

/** @type {(part: Part, sheet: Sheet) => Sheet} */
function attach(part, sheet) {
  const { sharing } = part
  sheet.sharedChars = sharing && ((line) => sharing.sharedChars(sheet, line))
  part.sheet = sheet
  return sheet
}

/** Its size as it stands, or some size above `most`. @type {(parts: Part[], most: number) => number} */
export const sizeOf = (parts, most) =>
  parts.reduce((sum, part) => sum + (part.sheet ? attach(part, part.sheet).size(most) : wholeChars(part)), 0)

/** @type {(part: Part, budget: number, job: Job) => void} */
function cutOne(part, budget, job) {
  const { treatment, reason } = part
  const { roles } = part.piece
  const plain = () => attach(part, part.sheet ?? new Sheet(part.body.text))
  const classified = () => attach(part, part.sheet?.isCompared ? part.sheet : sheetOf(part.body.text, job, true))
  if (treatment === 'data') return cutData(classified(), budget, job.limits)
  const { text } = part.body
  const list = listOf(text, roles)
  const isSectioned =
    text.startsWith('diff --git ') || reason === 'diff' || roles.includes('diff') || roles.includes('history')
  if (list) cutList(plain(), budget, list)
  else if (isSectioned && hasSections(text)) cutSections(plain(), budget)
  else cutView(classified(), budget)
}

/** True if it had to be cut. @type {(unit: Unit, job: Job) => boolean} */
export function fit({ parts, budget }, job) {
  const size = sizeOf(parts, budget)
  if (!parts[0].foldsAsRun) {
    if (size > budget) cutOne(parts[0], budget, job)
    return size > budget
  }
  const sheets = parts.map(({ sheet }) => /** @type {Sheet} */ (sheet))
  const index = new HiddenIndex(sheets, budget, job.failed)
  const fits = size <= budget && size + index.roomNeeded(budget) <= budget
  if (fits) index.write(budget - size)
  else cutRun(sheets, budget, { failed: job.failed, limits: job.limits, index })
  return !fits
}

/**
 * A unit that is over gets its treatment's budget, less what the others take, up to half. Where those budgets come to
 * more than `total`, the small keep theirs and the large share the rest.
 * @type {(parts: Part[], job: Job, total: number, overhead: number) => Unit[]}
 */
export function unitsOf(parts, { limits }, total, overhead) {
  const groups = [
    parts.filter((part) => part.foldsAsRun),
    ...parts.filter((part) => !part.foldsAsRun).map((part) => [part]),
  ]
  const sized = groups.filter((group) => group.length > 0).map((group) => ({ group, size: sizeOf(group, total) }))
  const units = sized.map(({ group, size }) => {
    const limit = Math.max(...group.map(({ treatment }) => limits.cutTo[treatment])) - overhead
    const others = sized.reduce(
      (sum, other) => (other.group === group || other.group[0].piece.isJson ? sum : sum + other.size),
      0,
    )
    return {
      parts: group,
      budget: group.some(({ isOver }) => isOver) ? limit - Math.min(others, limit / 2) : size,
      size,
    }
  })
  let left = total - overhead
  units.sort((one, other) => Math.min(one.budget, one.size) - Math.min(other.budget, other.size))
  for (const [done, unit] of units.entries()) {
    unit.budget = Math.max(0, Math.floor(Math.min(unit.budget, left / (units.length - done))))
    left -= Math.min(unit.budget, unit.size)
  }
  return units
}
