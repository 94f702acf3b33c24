// Gives each piece of a result its treatment, and what that lets it lose before any cut.
import { clean } from '../engine/index.js'
import { isBuild, isView } from './command/intent.js'
import { foldLockFiles, hasLockFile } from './cut/sections.js'
import { foldRun } from './fold/index.js'
import { foldBoilerplate } from './fold/noise.js'
import { condenseStatus, hasStatusHints, withoutIndexLines } from './git.js'
import { isLog } from './logs.js'
import { BY_FILE, BY_PATH, byStep, isWorthSharing } from './prefixes.js'
import { classify } from './rules.js'
import { Sheet } from './sheet.js'
import { decideByContent, decideBySource, endsInFailure, ranTests } from './treatment.js'
import { MAX_READ_CHARS, MAX_TIDYING, SAMPLE_CHARS, SHORT_CHARS } from './tuning.js'

/** @import { Reason, Treatment } from '../../lib.js' */
/** @import { Rule } from '../engine/kinds.js' */
/** @import { Job } from './index.js' */
/** @import { Piece } from './pieces.js' */
/** @import { Sharing } from './prefixes.js' */
/** @import { Decision } from './treatment.js' */
/** @typedef {{ readonly text: string, readonly length: number, readonly redrawnChars: number }} Body cleaned; a sheet is one */
/**
 * @typedef {object} Part
 * @property {Piece} piece
 * @property {Treatment} treatment
 * @property {Reason} reason
 * @property {Body} body
 * @property {Sheet | undefined} sheet absent while no line of it matters by itself
 * @property {boolean} foldsAsRun it is a run, or a log that was asked for and is over its limit
 * @property {boolean} isOver the limit of its treatment
 * @property {Sharing | undefined} sharing
 * @property {string | undefined} tidy its text less what needs no marker, where that is shorter
 */

const SPELLED_COLOUR = /\^\[\[[\d;]*[mK]/g

/** @type {(job: Job, family: Rule['family']) => boolean} */
const isOn = ({ settings: { semanticReducers } }, family) => semanticReducers.enabled && semanticReducers[family]

/** With every line shown. @param {Part} part */
export const wholeOf = ({ tidy, body }) => tidy ?? body.text
/** @param {Part} part */
export const wholeChars = ({ tidy, body }) => (tidy ?? body).length

/** @param {Piece} piece @returns {Body} */
export function bodyOf({ text: raw, needsCleaning }) {
  const [text, redrawnChars] = needsCleaning ? clean(raw) : [raw, 0]
  return { text, length: text.length, redrawnChars }
}

/** @type {(text: string, job: Job, compares: boolean, cleans?: boolean) => Sheet} */
export function sheetOf(text, { command, settings }, compares, cleans = false) {
  if (text.length > MAX_READ_CHARS) return new Sheet(cleans ? clean(text)[0] : text)
  return new Sheet(text, classify(text, command, settings.rules, { compares, cleans }))
}

/** A run also loses the colour codes that a CI viewer has spelled out. @type {(text: string, job: Job) => boolean} */
export const spellsColours = (text, { strips }) => strips && text.includes('^[[')

/** @type {(piece: Piece, job: Job, compares: boolean) => Sheet} */
const readAsRun = (piece, job, compares) =>
  sheetOf(
    spellsColours(piece.text, job) ? piece.text.replace(SPELLED_COLOUR, '') : piece.text,
    job,
    compares,
    piece.needsCleaning,
  )

/** What a stretch of shown lines loses with no marker. @type {(part: Part, job: Job, stretch: string) => string} */
export function tidied({ piece: { roles }, treatment, reason, sharing }, job, stretch) {
  let text = stretch
  if (isOn(job, 'git') && job.origin === 'command') {
    if (reason === 'diff' || roles.includes('diff') || roles.includes('history')) text = withoutIndexLines(text)
    if (treatment === 'run' || roles.includes('status')) text = condenseStatus(text)
  }
  return sharing ? sharing.rewrite(text) : text
}

/** @type {(part: Part, job: Job, keepsTimes: boolean) => Sharing | undefined} */
function sharingOf({ piece: { roles }, body, sheet }, { settings }, keepsTimes) {
  if (!settings.repeats.enabled || body.length <= SHORT_CHARS || body.length > MAX_READ_CHARS) return undefined
  const printsFile = roles.includes('file') || roles.includes('diff')
  if (roles.includes('search')) return printsFile ? BY_FILE : BY_PATH
  // A sample spares a sheet the making of its whole text.
  const mayBeStamped = !sheet || byStep(sheet.sample(0, SAMPLE_CHARS), keepsTimes)
  const stamps = mayBeStamped ? byStep(body.text, keepsTimes) : undefined
  return stamps ?? (roles.includes('listing') && !printsFile ? BY_PATH : undefined)
}

/** @type {(part: Part, job: Job) => void} */
function tidyUp(part, job) {
  const sharing = sharingOf(part, job, true)
  const limit = job.limits.wholeUpTo[part.treatment]
  // Anything else that it could lose leaves a long run or long data over its limit, and goes when it is written.
  if (part.treatment !== 'view' && !sharing && part.body.length > limit) return
  // No more is read than could come to fit; past that, the start tells whether sharing is worth it.
  const text = part.body.text.slice(0, Math.max(SAMPLE_CHARS, limit * MAX_TIDYING))
  let tidy = tidied(part, job, text)
  const shared = sharing?.rewrite(tidy)
  if (shared !== undefined && isWorthSharing(tidy, shared)) {
    part.sharing = sharingOf(part, job, true)
    tidy = shared
  }
  if (text.length === part.body.length && tidy.length < text.length) part.tidy = tidy
}

/** @type {(piece: Piece, decision: Decision, sheet: Sheet | undefined, job: Job) => Part} */
function partOf(piece, { treatment, reason }, read, job) {
  const foldsAsRun = treatment === 'run'
  const sheet = foldsAsRun || !(read && spellsColours(piece.text, job)) ? read : undefined
  const body = sheet ?? bodyOf(piece)
  /** @type {Part} */
  const part = { piece, treatment, reason, body, sheet, foldsAsRun, isOver: false, sharing: undefined, tidy: undefined }
  if (!piece.isJson) tidyUp(part, job)
  return part
}

/**
 * Comparing lines costs as much as classifying them, so it waits until a result is over a limit that is likely its own.
 * @type {(pieces: Piece[], job: Job, isOver: (treatment: Treatment) => boolean) => { parts: Part[], tested: boolean }}
 */
export function judge(pieces, job, isOver) {
  const settled = pieces.map((piece) => decideBySource(piece, job))
  const compares = isOver(job.failed || isBuild(job.roles) ? 'run' : 'data')
  const sheets = pieces.map((piece, at) => (settled[at] ? undefined : readAsRun(piece, job, compares)))
  const read = sheets.filter((sheet) => sheet !== undefined)
  const tested = ranTests(read, job)
  const failed = (job.failed && !job.running) || read.some(endsInFailure)
  const parts = pieces.map((piece, at) => {
    const facts = { isBuildCommand: isBuild(piece.roles), ranTests: tested, failed }
    return partOf(piece, settled[at] ?? decideByContent(/** @type {Sheet} */ (sheets[at]), facts), sheets[at], job)
  })
  return { parts, tested }
}

/** Whether a view that is too long to pass whole is a log, or comes from a chain that failed in a run. @type {(part: Part, job: Job) => boolean} */
function readsAsRun(part, { failed }) {
  const { roles } = part.piece
  if (failed && roles.some(isView) && isBuild(roles)) return true
  if (part.reason === 'diff' || part.reason === 'history' || part.reason === 'search') return false
  part.sheet = new Sheet(part.body.text)
  return isLog(part.sheet)
}

/** @type {(part: Part, job: Job) => void} */
function foldGit(part, job) {
  const { roles } = part.piece
  const { text } = part.body
  if (roles.includes('status') && hasStatusHints(text)) {
    part.sheet = sheetOf(text, job, part.isOver)
    foldBoilerplate(part.sheet, { isOn: (family) => family === 'git' })
  }
  if ((part.reason === 'diff' || roles.includes('diff')) && text.length > job.limits.cutTo.run && hasLockFile(text)) {
    part.sheet ??= new Sheet(text)
    foldLockFiles(part.sheet)
  }
}

/** @type {(part: Part, job: Job, tested: boolean) => void} */
export function fold(part, job, tested) {
  const { treatment, isOver } = part
  part.foldsAsRun ||= treatment === 'view' && isOver && readsAsRun(part, job)
  if (part.foldsAsRun && isOver && !part.sheet?.isCompared) part.body = part.sheet = readAsRun(part.piece, job, true)
  if (part.foldsAsRun && part.sheet) {
    if (isOver) part.sharing = sharingOf(part, job, false)
    foldRun(part.sheet, {
      isOn: (family) => isOn(job, family),
      isOver,
      failed: job.failed,
      ranTests: treatment === 'run' ? tested : ranTests([part.sheet], job),
      isChained: job.roles.length > 1,
      threshold: job.limits.cutTo.run,
    })
  } else if (treatment === 'view' && isOn(job, 'git') && job.origin === 'command') foldGit(part, job)
}
