// What a checkpoint must get right beyond its shape: its refs, its quotes and what it takes over from the last one.
// A field of the wrong type is passed over here, so that one rejection can list both kinds of problem.
import { isRecord } from '../config/index.js'
import { stillOpen } from '../history/checkpoints.js'
import { parseId } from '../history/marks.js'
import { shown } from './arguments.js'
import { checkpointRefusal } from './protections.js'
import { MIN_QUOTE_CHARS } from './schemas.js'

/** @import { History } from '../history/index.js' */
/** @import { Problem } from './arguments.js' */
/** @import { LiveSession } from './batch.js' */

const MIN_DISTINCT_QUOTE_CHARS = 4

/** @param {unknown} list @param {string} path @returns {{ item: any, path: string }[]} */
const itemsOf = (list, path) =>
  Array.isArray(list)
    ? list.map((item, i) => ({ item, path: `${path}[${i}]` })).filter(({ item }) => isRecord(item))
    : []

/** @param {History} history @param {unknown} ref @param {string} path @returns {Generator<Problem>} */
function* unknownRef(history, ref, path) {
  if (typeof ref !== 'string' || history.copiesOf(parseId(ref) ?? '').length > 0) return
  yield { path, hint: `${shown(ref)} is not the id of a result here; call with {} to list them` }
}

/** @param {History} history @param {{ item: any, path: string }[]} items @param {boolean} required @returns {Generator<Problem>} */
function* citations(history, items, required) {
  for (const { item, path } of items) {
    if (!Array.isArray(item.refs)) continue
    if (required && item.refs.length === 0)
      yield { path: `${path}.refs`, hint: 'cite at least one result id; a guess belongs in state.hypotheses' }
    for (const [i, ref] of item.refs.entries()) yield* unknownRef(history, ref, `${path}.refs[${i}]`)
  }
}

/** A quote is written from memory of a numbered, indented page. @param {string} text */
const bare = (text) =>
  text
    .replace(/^\d+: /gm, '')
    .replace(/\s+/g, ' ')
    .trim()

/** @param {string} quote @param {{ body: string }[]} copies */
function quoteHint(quote, copies) {
  if (quote.trim().length < MIN_QUOTE_CHARS) return `quote at least ${MIN_QUOTE_CHARS} characters`
  if (!copies.some(({ body }) => body.includes(quote) || bare(body).includes(bare(quote))))
    return 'it is not in that result; copy part of one line exactly'
  const distinct = new Set(quote.match(/[\p{L}\p{N}]/gu))
  if (distinct.size < MIN_DISTINCT_QUOTE_CHARS) return 'it is only padding; quote words that bear out the conclusion'
}

/** @param {History} history @param {any} submission @returns {Generator<Problem>} */
function* succession({ checkpoint: previous }, { previousCheckpoint, state, resolvedIssues }) {
  if (previousCheckpoint !== (previous?.id ?? null)) {
    yield {
      path: 'previousCheckpoint',
      hint: previous ? `must be "${previous.id}"` : 'must be null: there is none yet',
    }
  }
  const { constraints, unresolved } = stillOpen(previous, [])
  const open = [...unresolved.map(({ id }) => id), ...constraints]
  const resolved = itemsOf(resolvedIssues, 'resolvedIssues')
  for (const { item, path } of resolved) {
    if (!open.includes(item.id)) yield { path: `${path}.id`, hint: `it is not open; open are ${JSON.stringify(open)}` }
    else if (Array.isArray(state?.constraints) && state.constraints.includes(item.id)) {
      yield { path: `${path}.id`, hint: 'it is also in state.constraints; close it or keep it' }
    }
  }
  const seen = new Set()
  for (const { item, path } of itemsOf(state?.unresolved, 'state.unresolved')) {
    const earlier = unresolved.find(({ id }) => id === item.id)
    if (seen.has(item.id)) yield { path: `${path}.id`, hint: 'it is used twice' }
    else if (resolved.some((closed) => closed.item.id === item.id)) {
      yield { path: `${path}.id`, hint: 'it is also in resolvedIssues; close it or keep it' }
    } else if (earlier && earlier.text !== item.text) {
      yield { path: `${path}.text`, hint: 'an open issue carries over unchanged; leave it out, or use a new id' }
    }
    seen.add(item.id)
  }
}

/** Why each id that the checkpoint itself needs cannot be covered. @param {History} history @param {any} submission */
function keptIds(history, { state, retain, resolvedIssues }) {
  const resolved = itemsOf(resolvedIssues, '').map(({ item }) => item)
  const issues = [
    ...stillOpen(history.checkpoint, resolved).unresolved,
    ...itemsOf(state?.unresolved, '').map(({ item }) => item),
  ]
  const kept = new Map()
  for (const { id, refs } of issues) {
    for (const ref of [refs].flat()) kept.set(parseId(ref), `it is a source of the unresolved issue ${shown(id)}`)
  }
  for (const { item } of itemsOf(retain, '')) kept.set(parseId(item.ref), 'it is also in retain')
  return kept
}

/** @param {LiveSession} session @param {any} submission @returns {Generator<Problem>} */
function* coverage({ history, settings }, submission) {
  if (submission.covered?.length === 0) yield { path: 'covered', hint: 'cover at least one result' }
  const kept = keptIds(history, submission)
  for (const { item, path } of itemsOf(submission.covered, 'covered')) {
    yield* unknownRef(history, item.ref, `${path}.ref`)
    const id = parseId(item.ref) ?? ''
    const copies = history.copiesOf(id)
    if (copies.length === 0) continue
    const refusals = copies.map((entry) => checkpointRefusal(entry, history.requests, settings.checkpoint))
    const refusal = kept.get(id) ?? (refusals.every(Boolean) && `it is ${refusals.at(-1)}`)
    if (refusal) yield { path: `${path}.ref`, hint: `${refusal}; take it out of covered` }
    kept.set(id, 'it is covered twice')
    const hint = typeof item.evidenceQuote === 'string' && quoteHint(item.evidenceQuote, copies)
    if (hint) yield { path: `${path}.evidenceQuote`, hint }
  }
}

/** @param {LiveSession} session @param {Record<string, any>} submission @returns {Generator<Problem>} */
export function* ruleProblems(session, submission) {
  const { history } = session
  const { state, retain, resolvedIssues } = submission
  yield* succession(history, submission)
  yield* citations(history, itemsOf(state?.findings, 'state.findings'), true)
  yield* citations(history, itemsOf(state?.unresolved, 'state.unresolved'), false)
  yield* citations(history, itemsOf(resolvedIssues, 'resolvedIssues'), true)
  for (const { item, path } of itemsOf(retain, 'retain')) yield* unknownRef(history, item.ref, `${path}.ref`)
  yield* coverage(session, submission)
}
