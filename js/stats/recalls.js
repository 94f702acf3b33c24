// Tells a call that fetches back what we took away, by whatever means, from the model's own work.
import { argumentsOf } from '../history/calls.js'
import { RECALL_TOOL } from '../history/marks.js'
import { readId } from '../store/ids.js'

/** @import { Entry } from '../history/types.js' */

const ID = '([0-9a-f]{8,64})'
/** A saved original's file, an archive's, or the command that prints either. */
const SAVED_TEXT = new RegExp(
  String.raw`\b${ID}-[0-9a-f]{8}\.txt\b|archives[\\/](?:[^\\/\s]+[\\/])?${ID}\.txt\b|dsh-pith\S* show [^\n;|&]{0,80}?\b${ID}\b`,
)
/** Not a file's content, which may only quote a banner. */
const NAMING_ARGUMENTS = ['command', 'file_path', 'path']

/** @param {Record<string, unknown>} args of a call to recall, which may have been refused */
function idAskedFor({ id, ref }) {
  try {
    return readId(id || ref || '')
  } catch {
    return undefined
  }
}

/**
 * @param {Entry} call
 * @param {import('../history/index.js').History} history
 * @returns {{ source?: Entry } | undefined} undefined where it is no recall; a search across results has no source
 */
export function asRecall(call, history) {
  const sourceOf = (id = '') => history.copiesOf(id).findLast((entry) => entry !== call)
  if (call.tool === RECALL_TOOL) return { source: sourceOf(idAskedFor(argumentsOf(call))) }
  if (!call.argumentsJson.includes('.txt') && !call.argumentsJson.includes('dsh-pith')) return undefined
  const args = argumentsOf(call)
  const named = NAMING_ARGUMENTS.map((name) => args[name]).filter((value) => typeof value === 'string')
  const source = sourceOf(SAVED_TEXT.exec(named.join('\n'))?.slice(1).find(Boolean))
  return source && { source }
}
