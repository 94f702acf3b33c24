// The one decision about a piece of a result: is it a run, a view or data, and why. In doubt it is not a run.
import { anyOf, GENERAL, isDiagnostic, Kind } from '../engine/kinds.js'
import { isView } from './command/intent.js'
import { isLog } from './logs.js'
import { CLOSING_LINES, KNOWN_SHARE } from './tuning.js'

/** @import { Reason, Treatment } from '../../lib.js' */
/** @import { Segment } from '../engine/kinds.js' */
/** @import { Job } from './index.js' */
/** @import { Piece } from './pieces.js' */
/** @import { Sheet } from './sheet.js' */
/** @typedef {{ treatment: Treatment, reason: Reason }} Decision */

const TEST_TOTALS = /\b(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|tests?|specs?|examples?|assertions?)\b|^OK\b/i
const isTotals = anyOf('summary', 'verdict')
const isTestLine = anyOf('pass', 'skip', 'heading')
const isCrash = anyOf('failure', 'frame')

/** @type {(sheet: Sheet, segment: Segment) => boolean} */
export const isToolLine = ({ rules }, { rule }) => rule >= 0 && rules[rule].file !== GENERAL

/** Ticks alone are not tests: that takes a test command or a runner's totals. @type {(sheets: Sheet[], job: Job) => boolean} */
export const ranTests = (sheets, { roles }) =>
  roles.includes('test') ||
  sheets.some((sheet) => sheet.segments.some(({ kind, line }) => isTotals(kind) && TEST_TOTALS.test(sheet.slice(line))))

/** @param {Sheet} sheet */
export const endsInFailure = ({ kinds }) => kinds.includes(Kind.verdict, -CLOSING_LINES)

/**
 * What the tool, the command or a first line settles.
 * @type {(piece: Piece, job: Job) => Decision | undefined}
 */
export function decideBySource({ isJson, roles, text }, { origin }) {
  if (isJson) return { treatment: 'data', reason: 'json' }
  if (origin === 'page' || origin === 'program') return { treatment: 'data', reason: origin }
  if (origin === 'file') return { treatment: 'view', reason: 'file' }
  const [view, ...others] = roles.filter(isView).map((role) => (role === 'status' ? 'listing' : role))
  if (view) return { treatment: 'view', reason: others.every((other) => other === view) ? view : 'file' }
  if (text.startsWith('diff --git ')) return { treatment: 'view', reason: 'diff' }
}

/**
 * What is left to the lines and the status.
 * @type {(sheet: Sheet, facts: { isBuildCommand: boolean, ranTests: boolean, failed: boolean }) => Decision}
 */
export function decideByContent(sheet, { isBuildCommand, ranTests, failed }) {
  let [known, diagnosed] = [0, 0]
  for (const segment of sheet.segments) {
    const { kind, line, end, placeStart, placeEnd } = segment
    if (
      isCrash(kind) ||
      (isDiagnostic(kind) && (placeEnd > placeStart || end > line + 2 || isToolLine(sheet, segment)))
    )
      diagnosed += sheet.chars(line, end)
    else if (isToolLine(sheet, segment) || kind === Kind.progress || (ranTests && (isTestLine(kind) || isTotals(kind))))
      known += sheet.chars(line, end)
  }
  const enough = isBuildCommand ? 0 : sheet.length * KNOWN_SHARE
  if (known + diagnosed > enough) return { treatment: 'run', reason: known > diagnosed ? 'rules' : 'diagnostics' }
  if (failed) return { treatment: 'run', reason: 'failed' }
  return isLog(sheet) ? { treatment: 'run', reason: 'log' } : { treatment: 'data', reason: 'plain' }
}
