// Builds a checkpoint from a valid submission and the one before it.
import { parseId } from './marks.js'

/** @import { Checkpoint, Issue } from './types.js' */

/** @param {unknown[]} refs already validated @returns {string[]} */
const idsOf = (refs) => refs.map((ref) => parseId(ref) ?? '')

/**
 * What the previous checkpoint hands on: everything not closed. A constraint is closed by its exact text.
 * @param {Checkpoint | undefined} previous @param {{ id: string }[]} resolved
 */
export function stillOpen(previous, resolved) {
  const closed = new Set(resolved.map(({ id }) => id))
  return {
    constraints: previous?.state.constraints.filter((text) => !closed.has(text)) ?? [],
    unresolved: previous?.state.unresolved.filter(({ id }) => !closed.has(id)) ?? [],
  }
}

/** @param {string} id @param {any} submission @param {Checkpoint | undefined} previous @returns {Checkpoint} */
export function buildCheckpoint(id, submission, previous) {
  const open = stillOpen(previous, submission.resolvedIssues)
  /** @type {Issue[]} */
  const raised = submission.state.unresolved
    .filter((/** @type {Issue} */ issue) => !open.unresolved.some((earlier) => earlier.id === issue.id))
    .map((/** @type {Issue} */ issue) => ({ ...issue, refs: idsOf(issue.refs) }))
  const state = {
    ...submission.state,
    constraints: [...new Set([...open.constraints, ...submission.state.constraints])],
    unresolved: [...open.unresolved, ...raised],
  }
  return {
    id,
    state,
    retained: new Set(idsOf(submission.retain.map((/** @type {any} */ item) => item.ref))),
    chars: JSON.stringify({ ...submission, state }).length,
    covered: new Map(),
  }
}
