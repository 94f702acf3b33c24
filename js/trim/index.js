// Decides what the model sees of one result: pieces → treatments → folds → cut → text. Pure: the caller saves the
// original, and says where.

import { banner } from './banner.js'
import { intentOf } from './command/intent.js'
import { fit, sizeOf, unitsOf } from './cut/index.js'
import { findJson } from './json.js'
import { limitsFor, thresholdFor } from './limits.js'
import { bodyOf, fold, judge, spellsColours, wholeChars } from './parts.js'
import { piecesOf } from './pieces.js'
import { mayHoldNoise } from './rules.js'
import { MIN_SAVING, SHORT_CHARS } from './tuning.js'
import { write } from './write.js'

export { isBypassed } from './command/bypass.js'
export { SHORT_CHARS }

/** @import { Settings } from '../config/index.js' */
/** @import { Origin, Output } from './output.js' */
/** @import { Part } from './parts.js' */
/** @import { Piece } from './pieces.js' */
/** @import { Saved } from './banner.js' */
/**
 * @typedef {object} Request
 * @property {string} tool
 * @property {Origin} origin
 * @property {string} [command]
 * @property {Settings} settings
 * @property {boolean} [failed] the call failed, whatever its text says
 * @property {(text: string) => number} [overflow] a text's size over the host's cap: above 1, the host would cut it
 * @property {boolean} [forced] the shell cut the stream, so JSON cannot pass whole
 * @property {number} [reserve] characters to leave free
 * @property {Saved | (() => Saved | undefined)} [saved]
 */
/**
 * @typedef {object} Job a request, with what follows from it
 * @property {Origin} origin
 * @property {string} command
 * @property {import('./command/intent.js').Role[]} roles
 * @property {Settings} settings
 * @property {import('./limits.js').Limits} limits
 * @property {boolean} failed or may yet
 * @property {boolean} running
 * @property {boolean} strips escape sequences
 * @property {string} status
 * @property {number} reserve
 * @property {() => Saved | undefined} saved
 */
/**
 * `hidden` has the first and last line of each gap, in the original's numbers.
 * @typedef {import('../../lib.js').Reduction & { text: string, needsSaving: boolean, hidden: [number, number][] }} Plan
 */

/** Each new plan is a little smaller than the measure says, so one or two are enough. */
const REPLANS = { most: 6, margin: 0.98 }

/** @type {(text: string) => Plan} */
export const untouched = (text) => ({
  text,
  treatment: 'data',
  reason: 'plain',
  reducer: 'none',
  needsSaving: false,
  semanticReduced: false,
  structuredSummary: false,
  mechanicalTrimmed: false,
  omittedChars: 0,
  omittedLines: 0,
  hidden: [],
})

/** The JSON that a result's stdout is. @param {Output} output */
export function jsonOf({ stdout }) {
  const json = findJson(stdout.text)
  return json && stdout.text.slice(json.start, json.end)
}

/**
 * Whether a short text is sure to stay as it is, whatever ran and however that ended. Asking costs far less than a plan.
 * @type {(text: string, tool: string, settings: Settings) => boolean}
 */
export const isPlain = (text, tool, settings) =>
  text.length <= Math.min(SHORT_CHARS, settings.fileReadChars, thresholdFor(tool, settings)) &&
  !text.includes('\x1b') &&
  !text.includes('\r') &&
  !text.includes('^[[') &&
  // A diff's header, by the part that is quickest to search for.
  !text.includes('f --') &&
  !mayHoldNoise(text, settings.rules)

/** @type {(output: Output, request: Request) => Job} */
function jobOf({ status, failed, running }, request) {
  const { tool, origin, command = '', settings, reserve = 0 } = request
  /** Asked only where a banner is needed, since it takes a digest of the text. @type {[Saved | undefined] | undefined} */
  let place
  return {
    ...{ origin, command, settings, status, reserve },
    roles: origin === 'command' ? intentOf(command) : [],
    limits: limitsFor(tool, settings, origin === 'page'),
    failed: failed || request.failed === true,
    running: running && !request.failed,
    strips: settings.overrides[tool]?.stripAnsi ?? settings.stripAnsi,
    saved() {
      place ??= [typeof request.saved === 'function' ? request.saved() : request.saved]
      return place[0]
    },
  }
}

/** The result as the model would see it with nothing hidden. @type {(output: Output, request: Request) => string} */
export function cleanOnly(output, request) {
  const job = jobOf(output, request)
  const pieces = piecesOf(output, job)
  const bodies = spellsColours(output.text, job)
    ? judge(pieces, job, () => false).parts.map(({ body }) => body)
    : pieces.map(bodyOf)
  return (pieces.map(({ label, notice }, at) => label + bodies[at].text + notice).join('') + job.status).toWellFormed()
}

/**
 * Marks the parts that are over the limit of their treatment, and returns the limit of the whole.
 * @type {(parts: Part[], job: Job, frame: number, cap: number, mustSummarise: boolean) => number}
 */
function markOver(parts, { limits, settings, failed }, frame, cap, mustSummarise) {
  const summarises = settings.structuredOutput.mode === 'summary' && !failed
  /** @param {Part} part */
  const limitOf = ({ piece: { isJson, text }, treatment }) => {
    if (!isJson) return limits.wholeUpTo[treatment]
    return mustSummarise || summarises ? Math.min(limits.cutTo.data, mustSummarise ? text.length : Infinity) : Infinity
  }
  const total = Math.min(cap, Math.max(...parts.map(limitOf)))
  const isTooLong = parts.reduce((sum, one) => sum + wholeChars(one), frame) > total
  for (const part of parts) {
    const alike = parts.filter(
      ({ treatment, piece }) => treatment === part.treatment && piece.isJson === part.piece.isJson,
    )
    const size = alike.reduce((sum, one) => sum + wholeChars(one), part.piece.isJson ? Number(mustSummarise) : frame)
    part.isOver = size > Math.min(cap, limitOf(part)) || (isTooLong && part.treatment === 'run')
  }
  return isTooLong || parts.some(({ isOver }) => isOver) ? total : Infinity
}

/**
 * @param {Piece[]} pieces
 * @param {Job} job
 * @param {number} cap the most that the whole may take, whatever the limits
 * @param {boolean} mustSummarise JSON cannot pass whole
 * @returns {{ outcome: Plan, limit: number }}
 */
function planWithin(pieces, job, cap, mustSummarise) {
  const frame = pieces.reduce((sum, { label, notice }) => sum + label.length + notice.length, job.status.length)
  const rawChars = pieces.reduce((sum, { text }) => sum + text.length, frame)
  const { parts, tested } = judge(pieces, job, (treatment) => rawChars > Math.min(cap, job.limits.wholeUpTo[treatment]))
  const chars = parts.reduce((sum, { body }) => sum + body.length, frame)
  const total = markOver(parts, job, frame, cap, mustSummarise)
  for (const part of parts) fold(part, job, tested)

  if (total === Infinity && !parts.some(({ isOver }) => isOver)) {
    const folded = write(parts, job, { units: [], wasCut: false })
    const redrawnChars = parts.reduce((sum, { body }) => sum + body.redrawnChars, 0)
    const unfolded = parts.reduce((sum, one) => sum + wholeChars(one), frame)
    const pays =
      unfolded + redrawnChars - folded.text.length >= MIN_SAVING &&
      folded.text.length <= Math.max(unfolded, job.limits.cutTo.run)
    return { outcome: pays || folded.omittedChars === 0 ? folded : write(parts, job), limit: Infinity }
  }
  const overhead = frame + job.reserve + banner(rawChars, chars, job.saved()).length + '\n'.length
  const units = unitsOf(parts, job, total, overhead)
  const cut = units.filter((unit) =>
    unit.parts[0].piece.isJson ? sizeOf(unit.parts, 0) > unit.budget : fit(unit, job),
  )
  const outcome = write(parts, job, { units, wasCut: cut.some((unit) => !unit.parts[0].piece.isJson) })
  const limit = units.reduce((sum, { budget }) => sum + budget, overhead)
  return {
    outcome: outcome.text.length < chars ? outcome : write(parts, job),
    limit: Math.min(total, limit) - job.reserve,
  }
}

/** @type {(output: Output, request: Request) => Plan} */
export function plan(output, request) {
  const { overflow, forced = false } = request
  const job = jobOf(output, request)
  const pieces = piecesOf(output, job)
  let cap = Infinity
  for (let tries = 0; ; tries++) {
    const { outcome, limit } = planWithin(pieces, job, cap, forced || cap < Infinity)
    const { text } = outcome
    // The host's cap is in bytes or tokens, so how much of a text fits shows only once it is chosen.
    const excess = Math.max(
      overflow?.(outcome.needsSaving ? text + ' '.repeat(job.reserve) : text) ?? 0,
      text.length / limit,
    )
    if (excess <= 1 || tries === REPLANS.most) {
      // Repaired last, when there is least to scan; the length stays the same.
      outcome.text = text.toWellFormed()
      if (outcome.reducer === 'none' && text.length < output.text.length) outcome.reducer = 'clean'
      return outcome
    }
    cap = Math.floor((Math.min(cap, text.length + job.reserve) / excess) * REPLANS.margin)
  }
}
