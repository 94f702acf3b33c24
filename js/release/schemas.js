// What the model is told of the two tools. Every request carries it, so each word has to earn its place,
// and none depends on a setting: a change during a session would break the whole prompt cache.
import { ARCHIVE_TOOL, CHECKPOINT_TOOL } from '../history/marks.js'

/** @typedef {{ type?: string, properties?: Record<string, Schema>, required?: string[], items?: Schema, [keyword: string]: any }} Schema */

export const MAX_IDS = 20
export const MIN_QUOTE_CHARS = 16

/** @type {(type: string, description?: string) => Schema} */
const field = (type, description) => (description ? { type, description } : { type })
/** @type {(items: Schema, description?: string) => Schema} */
const list = (items, description) => ({ ...field('array', description), items })
/** @type {(properties: Record<string, Schema>) => Schema} */
const record = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })

const text = field('string')
const refs = list(text)
const now = field('boolean', 'Release at once, even if it costs more')

export const ARCHIVE = {
  name: ARCHIVE_TOOL,
  description:
    'Replace old tool results you no longer need with short stubs; context_recall brings them back. Long results show their id at the top, like [#a1b2c3d4]. Without ids, lists candidates. Best done rarely, many at once, beside other calls. A queued result goes by itself later.',
  parameters: {
    type: 'object',
    properties: {
      ids: list(text, `Up to ${MAX_IDS}`),
      note: text,
      keep_turns: field('integer', 'Protect results of the last N requests'),
      min_chars: field('integer', 'Smallest result to list'),
      limit: field('integer'),
      stats: field('boolean', 'Report savings instead'),
      now,
    },
  },
}

export const SUBMISSION = {
  state: record({
    subgoal: text,
    nextStep: text,
    changes: field('string', 'Or "none"'),
    validation: field('string', 'Or "none"'),
    constraints: list(text),
    hypotheses: list(text),
    findings: list(record({ text, refs }), 'Each cites at least one ref'),
    unresolved: list(record({ id: text, text, refs }), 'Open issues; their refs cannot be covered'),
  }),
  covered: list(
    record({
      ref: text,
      conclusion: field('string', 'What you learnt; it replaces the result'),
      evidenceQuote: field('string', `${MIN_QUOTE_CHARS}+ characters copied exactly from one line of it`),
      noLongerDirectlyNeeded: { type: 'boolean', const: true },
    }),
    'Results to release: not small, recent or failed ones',
  ),
  retain: list(record({ ref: text, reason: text }), 'Results to keep in full; may be []'),
  previousCheckpoint: { oneOf: [text, field('null')], description: "The latest checkpoint's id, or null" },
}

export const CHECKPOINT = {
  name: CHECKPOINT_TOOL,
  description:
    'After a finished subgoal, record your working state and replace the tool results it covers with your conclusions; context_recall brings them back. {} lists candidates and the previous checkpoint. To submit, send state, covered, retain and previousCheckpoint. A ref is a result id, like a1b2c3d4. Earlier constraints and unresolved issues carry over until closed in resolvedIssues. Cover many results at once: a small saving is refused.',
  parameters: {
    type: 'object',
    properties: {
      ...SUBMISSION,
      resolvedIssues: list(
        record({ id: field('string', "An issue's id or a constraint's exact text"), evidence: text, refs }),
        'Each cites at least one ref',
      ),
      offset: field('integer', 'Page of the list'),
      now,
    },
  },
}
