// Hides what a run says nothing new with. Each fold works on what the ones before it left.
import { isError } from '../../engine/kinds.js'
import { State } from '../sheet.js'
import { MIN_GAP_CHARS } from '../tuning.js'
import { foldCopies } from './copies.js'
import { foldFrames } from './frames.js'
import { foldHeadings } from './headings.js'
import { foldAsides, foldBoilerplate, foldPassing } from './noise.js'
import { foldRepeats } from './repeats.js'
import { foldSameReports, inReports } from './reports.js'
import { foldVariants } from './variants.js'

/** @import { Sheet } from '../sheet.js' */
/**
 * @typedef {object} Folding
 * @property {(family: import('../../engine/kinds.js').Rule['family']) => boolean} isOn
 * @property {boolean} isOver its threshold
 * @property {boolean} failed
 * @property {boolean} ranTests
 * @property {boolean} isChained another command's output may follow the run's
 * @property {number} threshold
 */
/** @typedef {(sheet: Sheet, folding: Folding, inReport: Uint8Array) => void} Fold */

/** All that a run in doubt loses while it fits. */
const IN_DOUBT = [foldPassing, foldHeadings]
const SUCCEEDED = [foldPassing, foldBoilerplate, foldAsides, foldHeadings]
const OVER = [
  foldPassing,
  foldBoilerplate,
  foldAsides,
  foldFrames,
  foldSameReports,
  foldCopies,
  foldVariants,
  foldRepeats,
  foldHeadings,
]

/** @param {Sheet} sheet */
function reopenShortGaps(sheet) {
  const { states } = sheet
  sheet.forEachGap((from, to) => {
    if (sheet.chars(from, to) >= MIN_GAP_CHARS) return
    for (let line = from; line < to; line++) if (states[line] === State.folded) states[line] = State.shown
  })
}

/** @type {(sheet: Sheet, folding: Folding) => void} */
export function foldRun(sheet, folding) {
  const isInDoubt = folding.failed || sheet.segments.some(({ kind }) => isError(kind))
  const inReport = inReports(sheet)
  for (const fold of folding.isOver ? OVER : isInDoubt ? IN_DOUBT : SUCCEEDED) fold(sheet, folding, inReport)
  reopenShortGaps(sheet)
}
