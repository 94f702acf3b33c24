// Reads a checkpoint as the model meant it. Whatever has one clear meaning is put into the documented form; the rest
// is left as it came, for the checks to name.
import { isRecord } from '../config/index.js'

const NOTHING = /^(?:none|null|n\/a|)$/i

/** @param {unknown} value */
const isNothing = (value) => (value ?? null) === null || (typeof value === 'string' && NOTHING.test(value.trim()))

/** Models that are not shown a nested schema often send the value as JSON text. @param {unknown} value */
function decoded(value) {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value
  } catch {
    return value
  }
}

/** @param {unknown} value @returns {any[]} */
const listOf = (value) => (isNothing(value) ? [] : [decoded(value)].flat())

/** An id of digits alone may come as a number. @param {unknown} value */
const idOf = (value) => (typeof value === 'number' ? String(value) : value)

/** @param {any} item */
const refsOf = (item) => listOf(item.refs ?? item.ref).map(idOf)

/** @param {unknown} value */
const proseOf = (value) =>
  Array.isArray(value) && value.every((part) => typeof part === 'string') ? value.join('; ') : value

/** @param {unknown} value */
const proseOrNone = (value) => (isNothing(proseOf(value)) ? 'none' : proseOf(value))

/** @param {unknown} value */
const textsOf = (value) => listOf(value).map((item) => item?.text ?? item)

/** @param {unknown} value @param {string} field that a bare text stands for @param {(item: any) => object} read */
const recordsOf = (value, field, read) =>
  listOf(value)
    .map((item) => (typeof idOf(item) === 'string' ? { [field]: item } : item))
    .map((item) => (isRecord(item) ? read(item) : item))

/** @param {any} state */
const readState = (state) => ({
  subgoal: proseOf(state.subgoal),
  nextStep: proseOf(state.nextStep ?? state.next_step ?? state.nextSteps),
  changes: proseOrNone(state.changes),
  validation: proseOrNone(state.validation),
  constraints: textsOf(state.constraints),
  hypotheses: textsOf(state.hypotheses),
  findings: recordsOf(state.findings, 'text', (item) => ({ text: item.text, refs: refsOf(item) })),
  unresolved: recordsOf(state.unresolved, 'text', (item) => ({
    id: idOf(item.id) ?? item.text,
    text: item.text,
    refs: refsOf(item),
  })),
})

/**
 * @param {Record<string, any>} args of a `context_checkpoint` call
 * @param {string | null} latestId stands in for a `previousCheckpoint` that is left out
 */
export function readSubmission(args, latestId) {
  const { previousCheckpoint = latestId } = args
  const state = decoded(args.state)
  return {
    ...args,
    state: isRecord(state) ? readState(state) : state,
    covered: recordsOf(args.covered, 'ref', (item) => ({
      ref: idOf(item.ref ?? item.id),
      conclusion: proseOf(item.conclusion),
      evidenceQuote: item.evidenceQuote ?? item.evidence_quote ?? item.quote,
      noLongerDirectlyNeeded: item.noLongerDirectlyNeeded ?? true,
    })),
    retain: recordsOf(args.retain, 'ref', (item) => ({
      ref: idOf(item.ref ?? item.id),
      reason: proseOrNone(item.reason),
    })),
    previousCheckpoint: isNothing(previousCheckpoint) ? null : previousCheckpoint,
    resolvedIssues: recordsOf(args.resolvedIssues, 'id', (item) => ({
      id: idOf(item.id),
      evidence: proseOf(item.evidence),
      refs: refsOf(item),
    })),
  }
}
