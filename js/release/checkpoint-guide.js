// A checkpoint's form and rules, as the model is told them: the schema, which every request carries, has no room.
import { MIN_QUOTE_CHARS } from './schemas.js'

/** @param {import('../history/index.js').History} history @param {import('../config/index.js').Settings['checkpoint']} settings */
export function guideLines({ checkpoint: previous }, { minNetReductionChars }) {
  const form = {
    state: {
      subgoal: 'what you finished',
      nextStep: 'what comes next',
      changes: 'made so far, or none',
      validation: 'checks run, or none',
      constraints: [],
      hypotheses: [],
      findings: [{ text: 'a fact', refs: ['ID'] }],
      unresolved: [{ id: 'a-name', text: 'an open issue', refs: [] }],
    },
    covered: [
      {
        ref: 'ID',
        conclusion: 'what stays in its place',
        evidenceQuote: 'copied from it',
        noLongerDirectlyNeeded: true,
      },
    ],
    retain: [{ ref: 'ID', reason: 'why it must stay whole' }],
    previousCheckpoint: previous?.id ?? null,
  }
  return [
    `To submit: ${JSON.stringify(form)}`,
    `Cover only candidates, and none that retain or an unresolved issue names. Each quote is ${MIN_QUOTE_CHARS}+ characters copied from that result. The other lists may be empty. It must save ${minNetReductionChars} characters more than you write.`,
    ...(previous
      ? [
          'Earlier constraints and unresolved issues carry over, so leave them out. To close one, add "resolvedIssues":[{"id":"its id, or a constraint\'s text","evidence":"how you know","refs":["ID"]}].',
        ]
      : []),
  ]
}
