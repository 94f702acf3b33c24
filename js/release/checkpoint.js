// The `context_checkpoint` tool. It changes nothing itself: its logged receipt is what fills the queue.
import { isRecord } from '../config/index.js'
import { digest } from '../engine/index.js'
import { buildCheckpoint, stillOpen } from '../history/checkpoints.js'
import { acceptedLine, parseId, rejection, statusLine } from '../history/marks.js'
import { orderedCopiesOf } from '../history/orders.js'
import { readSubmission } from '../history/submission.js'
import { shapeProblems } from './arguments.js'
import { guideLines } from './checkpoint-guide.js'
import { ruleProblems } from './checkpoint-rules.js'
import { checkpointRefusal, sourcesOf } from './protections.js'
import { planRelease, queuedDetail, waitingLines } from './queue.js'
import { CHECKPOINT, SUBMISSION } from './schemas.js'
import { listed, netSavedChars, savedChars } from './stubs.js'

/** @import { History } from '../history/index.js' */
/** @import { Checkpoint, Entry } from '../history/types.js' */
/** @import { LiveSession } from './batch.js' */

const PAGE_ITEMS = 40
/** Most results are skipped, and the first page is what the model pays for. */
const SKIPPED_ON_FIRST_PAGE = 8

/** @param {History} history @param {Checkpoint} checkpoint */
function describePrevious(history, { id, state, retained, covered }) {
  /** @param {Entry} entry */
  const fate = (entry) =>
    entry.state === 'released' ? 'released' : history.queue.has(entry) ? 'queued' : 'not released'
  const items = Object.fromEntries([...covered.keys()].map((entry) => [entry.id, fate(entry)]))
  return `previousCheckpoint: "${id}" ${JSON.stringify({ state, retained: [...retained], covered: items })}`
}

/** Candidates first, oldest first; then the others, newest first and small ones last. @param {LiveSession} session @param {number} offset */
function inspect({ history, settings }, offset) {
  // The model will submit in its next request.
  const request = history.requests + 1
  const held = history.heldEntries()
  const sources = sourcesOf(held, history)
  const rows = held.map((entry) => ({
    entry,
    skipped: history.queue.has(entry) ? 'already queued' : checkpointRefusal(entry, request, settings.checkpoint),
  }))
  const candidates = rows.filter(({ skipped }) => !skipped)
  const next = offset > 0 ? offset + PAGE_ITEMS : Math.min(PAGE_ITEMS, candidates.length + SKIPPED_ON_FIRST_PAGE)
  /** @param {{ entry: Entry }} row */
  const isMinor = ({ entry }) => Number(!entry.failed && entry.chars < settings.checkpoint.thresholdChars)
  const others = rows.filter(({ skipped }) => skipped).reverse()
  const page = [...candidates, ...others.sort((a, b) => isMinor(a) - isMinor(b))].slice(offset, next)
  return [
    `${candidates.length} candidates; ${rows.length - candidates.length} skipped, which can still be cited or retained.`,
    ...page.map(({ entry, skipped }) => listed(entry, sources) + (skipped ? ` · skipped: ${skipped}` : '')),
    ...(next < rows.length ? [`More: {"offset":${next}}`] : []),
    ...(offset === 0 && history.checkpoint ? [describePrevious(history, history.checkpoint)] : []),
    ...(offset === 0 ? guideLines(history, settings.checkpoint) : []),
  ].join('\n')
}

/** One problem a field, the shape's first. @param {LiveSession} session @param {any} submission */
function problemsOf(session, submission) {
  const problems = shapeProblems(SUBMISSION, submission)
  if (problems.some(({ oversized }) => oversized)) return problems
  const paths = new Set(problems.map(({ path }) => path))
  return [...problems, ...[...ruleProblems(session, submission)].filter(({ path }) => !paths.has(path))]
}

/**
 * The results to release. Small ones at the front would move the first edit, and so the lost cache, further
 * back for next to nothing, so they stay.
 * @param {LiveSession} session @param {any} submission @param {Checkpoint} checkpoint
 */
function select({ history, settings }, submission, checkpoint) {
  for (const { ref, conclusion } of submission.covered) {
    for (const entry of orderedCopiesOf(history, parseId(ref) ?? '', { request: history.requests })) {
      if (!checkpointRefusal(entry, history.requests, settings.checkpoint)) checkpoint.covered.set(entry, conclusion)
    }
  }
  const entries = [...checkpoint.covered.keys()].sort((a, b) => a.seq - b.seq)
  const savings = entries.map((entry) => savedChars(entry, { checkpoint }, settings.checkpoint))
  const first = savings.findIndex((chars) => chars >= settings.checkpoint.minTailContributionChars)
  return first === -1 ? [] : entries.filter((_, i) => i >= first && savings[i] > 0)
}

/** What the model left out that still binds it. @param {Checkpoint | undefined} previous @param {any} submission */
function carriedLines(previous, { state, resolvedIssues }) {
  const { constraints, unresolved } = stillOpen(previous, resolvedIssues)
  const restated = new Set([...state.constraints, ...state.unresolved.map((/** @type {any} */ issue) => issue.id)])
  return [
    ...constraints
      .filter((text) => !restated.has(text))
      .map((text) => `Carried over, constraint: ${JSON.stringify(text)}`),
    ...unresolved
      .filter(({ id }) => !restated.has(id))
      .map((issue) => `Carried over, unresolved: ${JSON.stringify(issue)}`),
  ]
}

/** @param {LiveSession} session @param {any} args */
function submit(session, args) {
  const { history, settings } = session
  const submission = readSubmission(args, history.checkpoint?.id ?? null)
  const problems = problemsOf(session, submission)
  if (problems.length > 0) return [rejection(problems), ...guideLines(history, settings.checkpoint)].join('\n')
  const checkpoint = buildCheckpoint(`cp-${digest(JSON.stringify(args)).slice(0, 8)}`, submission, history.checkpoint)
  const entries = select(session, submission, checkpoint)
  const net = netSavedChars(entries, checkpoint, settings.checkpoint)
  const { minNetReductionChars } = settings.checkpoint
  if (net < minNetReductionChars) {
    const hint = `the net saving is ${net} characters and must be ${minNetReductionChars}; cover more results, write less, or carry on without a checkpoint`
    return rejection([{ path: 'covered', hint }])
  }
  const order = { request: history.requests, now: args.now === true, checkpoint }
  const asked = new Map(entries.map((entry) => [entry, order]))
  const plan = planRelease(history, settings, { asked, limitTokens: session.limitTokens })
  const queued = new Set(entries.map(({ id }) => id))
  const ids = new Set([...checkpoint.covered.keys()].map(({ id }) => id))
  const isAllDue = plan.batch?.items.filter((item) => item.order === order).length === entries.length
  return [
    `${acceptedLine(checkpoint.id)} Net saving: ${net} characters.`,
    ...[...ids].map((id) =>
      queued.has(id)
        ? statusLine(id, 'queued', queuedDetail(plan, id))
        : statusLine(id, 'left_in_place', 'it saves too little'),
    ),
    ...(isAllDue ? ['They are due for release before your next request.'] : waitingLines(plan, order)),
    ...carriedLines(history.checkpoint, submission),
  ].join('\n')
}

/** Models fill the fields that they do not mean with null, "", [] or {}. @param {unknown} value */
const isFilled = (value) => (typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : Boolean(value))

/** @param {LiveSession} session @param {any} args @returns {string} */
export function runCheckpoint(session, args) {
  const { offset, now, previousCheckpoint, ...submitted } = args
  if (isRecord(args) && Object.values(submitted).some(isFilled)) return submit(session, args)
  const problems = shapeProblems(CHECKPOINT.parameters, isRecord(args) ? { offset } : args)
  return problems.length > 0 ? rejection(problems) : inspect(session, offset ?? 0)
}
