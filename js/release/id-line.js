// Decides which results get an id line as they arrive.

import { INSTRUCTION_TOOLS } from '../history/calls.js'
import { OWN_TOOLS } from '../history/marks.js'

/** A second id on a recalled page or a receipt would only confuse. */
const UNTAGGED_TOOLS = new Set([...INSTRUCTION_TOOLS, ...OWN_TOOLS])

/**
 * @param {{ tool: string, chars: number }} result a text-only result that did not pass as JSON
 * @param {import('../config/index.js').Settings} settings
 * @param {{ taggedCount: number }} history
 */
export function wantsIdLine({ tool, chars }, { enabled, archive }, { taggedCount }) {
  if (!enabled || !archive.enabled || !archive.annotate || chars < archive.minChars) return false
  return !UNTAGGED_TOOLS.has(tool) && (archive.maxAnnotated === 0 || taggedCount < archive.maxAnnotated)
}
