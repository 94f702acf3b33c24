// The `context_checkpoint` tool. It changes nothing itself: its logged receipt is what fills the queue.
import { isRecord } from '../config/index.js'
import { digest } from '../engine/index.js'
import { buildCheckpoint, stillOpen } from '../history/checkpoints.js'
import { acceptedLine, parseId, rejection, statusLine } from '../history/marks.js'
import { shapeProblems } from './arguments.js'
import { ruleProblems } from './checkpoint-rules.js'
import { checkpointRefusal } from './protections.js'
import { planRelease, waitingLine } from './queue.js'
import { CHECKPOINT_FORM, SUBMISSION } from './schemas.js'
import { netSavedChars, preview, savedChars } from './stubs.js'

/** @import { History } from '../history/index.js' */
/** @import { Checkpoint, Entry } from '../history/types.js' */
/** @import { Desk } from './batch.js' */

const PAGE_ITEMS = 40
const SUBMITTED = { ...CHECKPOINT_FORM, required: Object.keys(SUBMISSION) }
const FORM =
  'To submit: {"state":{"subgoal":"…","nextStep":"…","changes":"…","validation":"…","constraints":["…"],"hypotheses":["…"],"findings":[{"text":"…","refs":["ID"]}],"unresolved":[{"id":"a-name","text":"…","refs":["ID"]}]},"covered":[{"ref":"ID","conclusion":"…","evidenceQuote":"16+ characters copied from it","noLongerDirectlyNeeded":true}],"retain":[{"ref":"ID","reason":"…"}],"previousCheckpoint":null}'

/** @param {History} history @param {Checkpoint} checkpoint */
function describePrevious(history, { id, state, retained, covered }) {
  /** @param {Entry} entry */
  const fate = (entry) =>
    entry.state === 'released' ? 'released' : history.queue.has(entry) ? 'queued' : 'not released'
  const items = Object.fromEntries([...covered.keys()].map((entry) => [entry.id, fate(entry)]))
  return `previousCheckpoint: "${id}" ${JSON.stringify({ state, retained: [...retained], covered: items })}`
}

/** Candidates first, oldest first; then the others, newest first. @param {Desk} desk @param {number} offset */
function inspect({ history, settings }, offset) {
  const rows = history.entries
    .filter((entry) => history.holds(entry))
    .map((entry) => ({
      entry,
      skipped: history.queue.has(entry)
        ? 'already queued'
        : checkpointRefusal(entry, history.requests, settings.checkpoint),
    }))
  const candidates = rows.filter(({ skipped }) => !skipped)
  const page = [...candidates, ...rows.filter(({ skipped }) => skipped).reverse()].slice(offset, offset + PAGE_ITEMS)
  const next = offset + PAGE_ITEMS
  return [
    `${candidates.length} candidates; ${rows.length - candidates.length} skipped, which can still be cited or retained.`,
    ...page.map(({ entry: { id, tool, argumentsJson, currentChars }, skipped }) => {
      const call = `${tool} ${preview(argumentsJson)}`
      return `#${id} · ${call} · ${currentChars} chars${skipped ? ` · skipped: ${skipped}` : ''}`
    }),
    ...(next < rows.length ? [`More: {"offset":${next}}`] : []),
    history.checkpoint && offset === 0
      ? describePrevious(history, history.checkpoint)
      : `previousCheckpoint: ${JSON.stringify(history.checkpoint?.id ?? null)}`,
    FORM,
  ].join('\n')
}

/** One problem a field, the shape's first. @param {Desk} desk @param {any} args */
function problemsOf(desk, args) {
  const problems = shapeProblems(SUBMITTED, args)
  if (problems.some(({ oversized }) => oversized)) return problems
  const paths = new Set(problems.map(({ path }) => path))
  return [...problems, ...[...ruleProblems(desk, args)].filter(({ path }) => !paths.has(path))]
}

/**
 * The results to release. Small ones at the front would move the first edit, and so the lost cache, further
 * back for next to nothing, so they stay.
 * @param {Desk} desk @param {any} submission @param {Checkpoint} checkpoint
 */
function select({ history, settings }, submission, checkpoint) {
  for (const { ref, conclusion } of submission.covered) {
    for (const entry of history.copiesOf(parseId(ref) ?? '')) {
      if (!checkpointRefusal(entry, history.requests, settings.checkpoint)) checkpoint.covered.set(entry, conclusion)
    }
  }
  const entries = [...checkpoint.covered.keys()].sort((a, b) => a.seq - b.seq)
  const savings = entries.map((entry) => savedChars(entry, checkpoint, settings.checkpoint))
  const first = savings.findIndex((chars) => chars >= settings.checkpoint.minTailContributionChars)
  return first === -1 ? [] : entries.filter((_, i) => i >= first && savings[i] > 0)
}

/** What the model left out that still binds it. @param {Checkpoint | undefined} previous @param {any} submission */
function carriedLines(previous, { state, resolvedIssues }) {
  const { constraints, unresolved } = stillOpen(previous, resolvedIssues ?? [])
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

/** @param {Desk} desk @param {any} args */
function submit(desk, args) {
  const { history, settings } = desk
  const problems = problemsOf(desk, args)
  if (problems.length > 0) return `${rejection(problems)}\n${FORM}`
  const checkpoint = buildCheckpoint(`cp-${digest(JSON.stringify(args)).slice(0, 8)}`, args, history.checkpoint)
  const entries = select(desk, args, checkpoint)
  const net = netSavedChars(entries, checkpoint, settings.checkpoint)
  const { minNetReductionChars } = settings.checkpoint
  if (net < minNetReductionChars) {
    const hint = `the net saving is ${net} characters and must be ${minNetReductionChars}; cover more results, write less, or carry on without a checkpoint`
    return rejection([{ path: 'covered', hint }])
  }
  const order = { request: history.requests, now: args.now === true, checkpoint }
  const { waiting, paybackRequests } = planRelease(history, settings, new Map(entries.map((entry) => [entry, order])))
  const queued = new Set(entries.map(({ id }) => id))
  const ids = new Set([...checkpoint.covered.keys()].map(({ id }) => id))
  return [
    `${acceptedLine(checkpoint.id)} Net saving: ${net} characters.`,
    ...[...ids].map((id) =>
      queued.has(id) ? statusLine(id, 'queued') : statusLine(id, 'left_in_place', 'it saves too little'),
    ),
    waiting.some((item) => item.order === order)
      ? waitingLine(paybackRequests)
      : 'They are due for release before your next request.',
    ...carriedLines(history.checkpoint, args),
  ].join('\n')
}

/** @param {Desk} desk @param {any} args @returns {string} */
export function runCheckpoint(desk, args) {
  if (isRecord(args) && Object.keys(SUBMISSION).some((name) => (args[name] ?? null) !== null)) return submit(desk, args)
  const problems = shapeProblems(CHECKPOINT_FORM, args)
  return problems.length > 0 ? rejection(problems) : inspect(desk, args.offset ?? 0)
}
