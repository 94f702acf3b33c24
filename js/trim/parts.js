// Gives each piece of a result its treatment, and what that lets it lose before any cut.
import { isView } from './command/intent.js'
import { foldLockFiles, hasLockFile } from './cut/sections.js'
import { foldRun } from './fold/index.js'
import { foldBoilerplate } from './fold/noise.js'
import { condenseStatus, hasStatusHints, withoutIndexLines } from './git.js'
import { isLog } from './logs.js'
import { withoutSpelledColours } from './pieces.js'
import { BY_FILE, byStep, isWorthSharing } from './prefixes.js'
import { classify } from './rules.js'
import { Sheet } from './sheet.js'
import { decideByContent, decideBySource, endsInFailure, ranTests } from './treatment.js'
import { MAX_READ_CHARS, SHORT_CHARS } from './tuning.js'

/** @import { Rule } from '../engine/kinds.js' */
/** @import { Job } from './index.js' */
/** @import { Piece } from './pieces.js' */
/** @import { Sharing } from './prefixes.js' */
/** @import { Decision } from './treatment.js' */
/**
 * @typedef {object} Handling
 * @property {Sheet} [sheet] absent while every line is shown
 * @property {boolean} foldsAsRun it is a run, or a log that was asked for and is over its limit
 * @property {boolean} isOver the limit of its treatment
 * @property {Sharing} [sharing]
 * @property {string} whole its text with every line shown, less what needs no marker
 */
/** @typedef {Piece & Decision & Handling} Part */

/** @type {(job: Job) => (family: Rule['family']) => boolean} */
const switchesOf =
  ({ settings: { semanticReducers } }) =>
  (family) =>
    semanticReducers.enabled && semanticReducers[family]

/** @type {(text: string, job: Job, compares: boolean) => Sheet} */
export const sheetOf = (text, { command, settings }, compares) =>
  new Sheet(text, text.length > MAX_READ_CHARS ? undefined : classify(text, command, settings.rules, compares))

/** What a stretch of shown lines loses with no marker. @type {(part: Part, job: Job, stretch: string) => string} */
export function tidied({ roles, treatment, reason, sharing }, job, stretch) {
  let text = stretch
  if (switchesOf(job)('git') && job.origin === 'command') {
    const asksForDiff = reason === 'diff' || roles.includes('diff') || roles.includes('history')
    if (asksForDiff) text = withoutIndexLines(text)
    if (treatment === 'run' || roles.includes('status')) text = condenseStatus(text)
  }
  return sharing ? sharing.rewrite(text) : text
}

/** @type {(part: Part, job: Job, keepsTimes: boolean) => Sharing | undefined} */
function sharingOf({ text, roles }, { settings }, keepsTimes) {
  if (!settings.repeats.enabled || text.length <= SHORT_CHARS || text.length > MAX_READ_CHARS) return undefined
  return roles.includes('search') ? BY_FILE : byStep(text, keepsTimes)
}

/** @type {(pieces: Piece[], job: Job, mayBeOver: boolean) => { parts: Part[], tested: boolean }} */
export function judge(pieces, job, mayBeOver) {
  const settled = pieces.map((piece) => decideBySource(piece, job))
  const sheets = pieces.map(({ text }, at) =>
    settled[at] ? undefined : sheetOf(withoutSpelledColours(text), job, mayBeOver),
  )
  const tested = ranTests(
    sheets.filter((sheet) => sheet !== undefined),
    job,
  )
  const failed = job.failed || sheets.some((sheet) => sheet && endsInFailure(sheet))
  const parts = pieces.map((piece, at) => {
    const sheet = sheets[at]
    const isBuildCommand = piece.roles.includes('run') || piece.roles.includes('test')
    const decision =
      settled[at] ?? decideByContent(/** @type {Sheet} */ (sheet), { isBuildCommand, ranTests: tested, failed })
    const isRun = decision.treatment === 'run'
    const text = isRun && sheet && job.strips ? sheet.text : piece.text
    /** @type {Part} */
    const part = {
      ...piece,
      ...decision,
      text,
      whole: text,
      sheet: sheet?.text === text ? sheet : undefined,
      foldsAsRun: isRun,
      isOver: false,
    }
    if (piece.isJson) return part
    part.whole = tidied(part, job, text)
    const shared = sharingOf(part, job, true)?.rewrite(part.whole)
    if (shared !== undefined && isWorthSharing(part.whole, shared)) {
      part.sharing = sharingOf(part, job, true)
      part.whole = shared
    }
    return part
  })
  return { parts, tested }
}

/** Whether a view that is too long to pass whole is a log, or comes from a chain that failed in a run. @type {(part: Part, job: Job) => boolean} */
const readsAsRun = ({ text, roles, reason }, { failed }) =>
  (reason !== 'diff' && reason !== 'history' && reason !== 'search' && isLog(text)) ||
  (failed && roles.some((role) => role === 'run' || role === 'test') && roles.some(isView))

/** @type {(part: Part, job: Job, tested: boolean) => void} */
export function fold(part, job, tested) {
  const { treatment, isOver, roles, reason } = part
  const isOn = switchesOf(job)
  const threshold = job.limits.cutTo.run
  if (treatment === 'view' && isOver && readsAsRun(part, job)) {
    part.foldsAsRun = true
    part.text = job.strips ? withoutSpelledColours(part.text) : part.text
  }
  if (part.foldsAsRun) {
    part.sheet ??= sheetOf(part.text, job, isOver)
    if (isOver) part.sharing = sharingOf(part, job, false)
    foldRun(part.sheet, {
      isOn,
      isOver,
      failed: job.failed,
      ranTests: tested || ranTests([part.sheet], job),
      isChained: job.roles.length > 1,
      threshold,
    })
  } else if (treatment === 'view' && isOn('git') && job.origin === 'command') {
    if (roles.includes('status') && hasStatusHints(part.text)) {
      part.sheet = sheetOf(part.text, job, isOver)
      foldBoilerplate(part.sheet, { isOn: (family) => family === 'git' })
    }
    if ((reason === 'diff' || roles.includes('diff')) && part.text.length > threshold && hasLockFile(part.text)) {
      part.sheet ??= new Sheet(part.text)
      foldLockFiles(part.sheet)
    }
  }
}
