// Decides what the model sees of one result. Pure: the caller saves the original, and says where.
import { collapseRedraws, stripAnsi } from '../engine/index.js'
import { intentOf } from './command.js'
import { countFeeds } from './parts.js'
import { limitsFor, thresholdFor } from './policy.js'
import { banner } from './render.js'
import { mayHoldNoise } from './rules.js'
import { MAX_READ_CHARS, shorten } from './shorten.js'
import { jsonOf as jsonIn, splitStatus, stderrStart } from './status.js'
import { summarise } from './summary.js'
import { tidy } from './tidy.js'
import { condenseStatus } from './views.js'

export { isBypassed } from './policy.js'

/** The JSON that a result's stdout is. @type {(output: Output) => string | undefined} */
export const jsonOf = ({ text }) => jsonIn(text)

/** @import { Origin, Output } from './output.js' */
/** @import { Saved } from './render.js' */
/**
 * @typedef {object} Request
 * @property {string} tool
 * @property {Origin} origin
 * @property {string} [command]
 * @property {import('../config/index.js').Settings} settings
 * @property {boolean} [failed] the call failed, whatever its text says
 * @property {(text: string) => number} [overflow] a text's size over the host's cap: above 1, the host would cut it
 * @property {boolean} [forced] the shell cut the stream, so JSON cannot pass whole
 * @property {number} [reserve] characters to leave free
 * @property {Saved | (() => Saved | undefined)} [saved]
 */
/**
 * `hidden` has the first and last line of each gap, in the original's numbers.
 * @typedef {import('../../lib.js').Reduction & { text: string, needsSaving: boolean, hidden: [number, number][] }} Plan
 */

/** Most results are no longer than this, and need nothing done. */
export const SHORT_CHARS = 2000
/** What a fold must save beyond its banner. */
const MIN_SAVING = 150
/** No banner is shorter, so a smaller saving need not ask where the original would go. */
const MIN_BANNER_CHARS = 80

/** @type {(text: string) => Plan} */
export const untouched = (text) => ({
  text,
  treatment: 'data',
  reason: 'plain',
  hidden: [],
  reducer: 'none',
  needsSaving: false,
  semanticReduced: false,
  structuredSummary: false,
  mechanicalTrimmed: false,
  omittedChars: 0,
  omittedLines: 0,
})

/**
 * @param {string} text
 * @param {boolean} strips
 * @param {boolean} asked
 */
function clean(text, strips, asked) {
  if (!strips) return { cleaned: text, redrawnChars: 0 }
  // Lone halves on either side of a sequence would otherwise join into a character that was never printed.
  const plain = text.includes('\x1b') ? stripAnsi(text.toWellFormed()) : text
  // What was asked for is on stdout; a progress bar on stderr still goes.
  const exactChars = (asked || plain.startsWith('diff --git ')) && plain.includes('\r') ? stderrStart(plain) : 0
  const cleaned = plain.slice(0, exactChars) + collapseRedraws(plain.slice(exactChars))
  return { cleaned, redrawnChars: plain.length - cleaned.length }
}

/** @type {(output: Output, request: Request) => string} */
export const cleanOnly = ({ text }, { tool, command = '', settings }) =>
  clean(text.toWellFormed(), limitsFor(tool, settings, false).stripAnsi, intentOf(command).view !== undefined).cleaned

/**
 * Whether a short text is sure to stay as it is, whatever ran and however that ended. Asking costs far less than a plan.
 * @type {(text: string, tool: string, settings: Request['settings']) => boolean}
 */
export const isPlain = (text, tool, settings) =>
  text.length <= Math.min(SHORT_CHARS, settings.fileReadChars, thresholdFor(tool, settings)) &&
  !text.includes('\x1b') &&
  !text.includes('\r') &&
  // A diff's header, by the part that is quickest to search for.
  !text.includes('--git ') &&
  !mayHoldNoise(text, settings.rules)

/**
 * Plans within a threshold, and again within less for as long as the host would cut the outcome.
 * @type {(threshold: number, request: Request, attempt: (budget: number) => Plan) => Plan}
 */
function underCap(threshold, { overflow, reserve = 0 }, attempt) {
  let outcome = attempt(threshold - reserve)
  for (let tries = 0; overflow && tries < 8; tries++) {
    const ratio = overflow(outcome.text + ' '.repeat(reserve))
    if (ratio <= 1) break
    outcome = attempt(Math.floor((outcome.text.length / ratio) * 0.95))
  }
  return outcome
}

/**
 * @param {string} text cleaned
 * @param {number} redrawnChars
 * @param {import('./job.js').Job} job
 * @param {() => Saved | undefined} saved
 * @param {number} [budget] absent where the text is within its threshold
 * @returns {Plan}
 */
function planText(text, redrawnChars, job, saved, budget) {
  const { body, status } = splitStatus(text)
  const { semanticReducers, spillover } = job.settings
  const savesFolds = spillover.onSemanticReduction
  const widestBanner = () => banner(text.length + redrawnChars, text.length, saved()).length
  let out =
    budget === undefined ? tidy(body, job, true) : shorten(body, job, budget - status.length - widestBanner() - 1)
  const omittedChars = (out?.omittedChars ?? 0) + redrawnChars
  const saving = body.length - (out?.text ?? body).length + redrawnChars - MIN_SAVING
  if (omittedChars > 0 && (budget !== undefined || saving >= MIN_BANNER_CHARS)) {
    const needsSaving = savesFolds || (out?.wasCut ?? false)
    const omittedLines = out?.omittedLines ?? 0
    const top = banner(omittedChars, omittedLines, needsSaving ? saved() : undefined)
    const shortened = top + (out?.text ?? body) + status
    if (
      budget === undefined ? saving >= top.length && job.fits(shortened) : shortened.length < text.length + redrawnChars
    ) {
      return {
        ...untouched(shortened),
        reducer: out?.reducer ?? 'clean',
        needsSaving,
        semanticReduced: out?.folded ?? false,
        structuredSummary: false,
        mechanicalTrimmed: out?.wasCut ?? false,
        omittedChars,
        omittedLines,
      }
    }
  }
  if (out && out.omittedChars > 0) out = budget === undefined ? tidy(body, job, false) : undefined
  const tidied = (out?.text ?? body) + status
  const final = semanticReducers.enabled && semanticReducers.git && !job.intent.view ? condenseStatus(tidied) : tidied
  const outcome = untouched(final)
  outcome.needsSaving = redrawnChars > 0 && savesFolds
  return final.length === text.length ? outcome : { ...outcome, reducer: out?.reducer ?? 'git', semanticReduced: true }
}

/**
 * @param {Output} output
 * @param {Request} request
 * @returns {Plan}
 */
export function plan(output, request) {
  const outcome = planResult(output.text, request)
  // Repaired last, when there is least to scan; the length stays the same.
  outcome.text = outcome.text.toWellFormed()
  return outcome
}

/** @type {(text: string, request: Request) => Plan} */
function planResult(text, request) {
  const { tool, command = '', settings, overflow, forced } = request

  const intent = intentOf(command)
  const asked = request.origin === 'file' || intent.view !== undefined || text.startsWith('diff --git ')
  const limits = limitsFor(tool, settings, asked)
  const failed = request.failed === true || splitStatus(text).failed

  /** @type {[Saved | undefined] | undefined} */
  let place
  const saved = () => {
    place ??= [typeof request.saved === 'function' ? request.saved() : request.saved]
    return place[0]
  }
  /** @param {string} candidate */
  const overflows = (candidate) => overflow !== undefined && overflow(candidate) > 1

  /** @param {string} candidate */
  const fits = (candidate) => candidate.length <= limits.threshold && !overflows(candidate)
  const job = { command, intent, settings, limits, failed, fits, lineOffset: 0 }

  const { mode } = settings.structuredOutput
  const json = mode === 'off' || text.length > MAX_READ_CHARS ? undefined : jsonIn(text)
  const rest = json === undefined ? text : text.slice(json.length)
  const { cleaned, redrawnChars } = clean(rest, limits.stripAnsi, asked)

  if (json === undefined) {
    const outcome = fits(cleaned)
      ? planText(cleaned, redrawnChars, job, saved)
      : underCap(limits.threshold, request, (budget) => planText(cleaned, redrawnChars, job, saved, budget))
    if (outcome.reducer === 'none' && outcome.text.length < text.length) outcome.reducer = 'clean'
    return outcome
  }

  /** @param {number} budget for what follows the JSON, whose banner then goes after it */
  const planRest = (budget) =>
    cleaned.length <= budget
      ? untouched(cleaned)
      : planText(cleaned, redrawnChars, { ...job, intent: intentOf(''), lineOffset: countFeeds(json) }, saved, budget)
  const after = planRest(limits.threshold)
  const whole = { ...after, text: json + after.text }
  const isWanted = mode === 'summary' && !failed && json.length > limits.threshold
  if (!isWanted && !forced && !overflows(whole.text)) return whole
  const summary = underCap(limits.threshold, request, (budget) => {
    const short = planRest(budget / 2)
    const written = summarise(json, budget - short.text.length - 1, saved()) + (cleaned === '' ? '' : '\n')
    const omittedChars = short.omittedChars + Math.max(0, json.length - written.length)
    return {
      ...short,
      text: written + short.text,
      reducer: 'json',
      needsSaving: true,
      structuredSummary: true,
      omittedChars,
    }
  })
  return summary.text.length < whole.text.length ? summary : whole
}
