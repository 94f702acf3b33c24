// What the model is told of the two tools. Every request carries it, so each word has to earn its place,
// and none depends on a setting: a change during a session would break the whole prompt cache.
import { ARCHIVE_TOOL, CHECKPOINT_TOOL } from '../history/marks.js'

/** @typedef {{ type?: string, properties?: Record<string, Schema>, required?: string[], items?: Schema, [keyword: string]: any }} Schema */

export const MAX_IDS = 20
export const MIN_QUOTE_CHARS = 16

const text = { type: 'string' }
const count = { type: 'integer' }
const flag = { type: 'boolean' }
const object = { type: 'object' }
/** @type {(items: Schema) => Schema} */
const list = (items) => ({ type: 'array', items })
/** @type {(properties: Record<string, Schema>) => Schema} */
const record = (properties) => ({ ...object, properties, required: Object.keys(properties) })

export const ARCHIVE = {
  name: ARCHIVE_TOOL,
  description: 'Replace old tool results you are done with by recallable stubs: many [#ids] at once. {} lists them.',
  parameters: {
    ...object,
    properties: {
      ids: list(text),
      note: text,
      keep_turns: count,
      min_chars: count,
      limit: count,
      stats: flag,
      now: flag,
    },
  },
}

export const CHECKPOINT = {
  name: CHECKPOINT_TOOL,
  description: 'After a subgoal, replace old results by your conclusions. Call with {} first for the form.',
  parameters: {
    ...object,
    properties: {
      state: object,
      covered: list(object),
      retain: list(object),
      previousCheckpoint: text,
      resolvedIssues: list(object),
      offset: count,
      now: flag,
    },
  },
}

const refs = list(text)

/** A checkpoint's whole form, which the model learns from the tool's answers. */
export const SUBMISSION = {
  ...object,
  required: ['state'],
  properties: {
    ...CHECKPOINT.parameters.properties,
    state: record({
      subgoal: text,
      nextStep: text,
      changes: text,
      validation: text,
      constraints: list(text),
      hypotheses: list(text),
      findings: list(record({ text, refs })),
      unresolved: list(record({ id: text, text, refs })),
    }),
    covered: list(
      record({ ref: text, conclusion: text, evidenceQuote: text, noLongerDirectlyNeeded: { const: true } }),
    ),
    retain: list(record({ ref: text, reason: text })),
    resolvedIssues: list(record({ id: text, evidence: text, refs })),
  },
}
