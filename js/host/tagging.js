// Gives a result's final text its id line, and records in the ledger what was delivered.
import { digest } from '../engine/index.js'
import { DELIVERED_CHARS, idLine, withIdLine } from '../history/marks.js'
import { wantsIdLine } from '../release/id-line.js'
import { isBypassed, jsonOf } from '../trim/index.js'
import { isText, withText } from './blocks.js'
import { whyReadOnly } from './edits.js'
import { readOutput } from './output.js'

/** @import { Block } from './blocks.js' */
/** @import { Runtime } from './plugin.js' */
/** @import { Call, Change } from './trimming.js' */

/** With room for an id that had to be lengthened. */
export const ID_LINE_CHARS = idLine('0'.repeat(12)).length

/** @type {(runtime: Runtime, call: Call) => boolean} */
function canTakeIdLine(runtime, { exec, blocks, text, settings }) {
  if (!blocks.every(isText) || isBypassed(exec.arguments) || whyReadOnly(exec.agent.session)) return false
  if (settings.structuredOutput.mode !== 'off' && jsonOf(readOutput(text)) !== undefined) return false
  // A spill policy that starts after us sits outside our listeners, and would cut what the line pushed over.
  return exec.name === 'read' || runtime.overflow(' '.repeat(ID_LINE_CHARS) + text) <= 1
}

/**
 * Returns the content with its id line, or undefined where it gets none.
 * @type {(runtime: Runtime, call: Call, change?: Change) => Promise<Block[] | undefined>}
 */
export async function tagAndRecord(runtime, call, change) {
  const { exec, blocks, text, settings } = call
  const { history, ledger } = await runtime.sessions.of(exec.agent.session)
  const tagged = wantsIdLine({ tool: exec.name, chars: text.length }, settings, history) && canTakeIdLine(runtime, call)
  if (!tagged && !change) return undefined
  const hash = change?.hash ?? digest(text)
  const id = change?.id ?? history.idFor(hash)
  const delivered = tagged ? withIdLine(id, text) : text
  const written = ledger.append({
    type: 'result',
    delivered: digest(delivered).slice(0, DELIVERED_CHARS),
    id,
    digest: hash.slice(0, id.length + DELIVERED_CHARS),
    saved: change?.id !== undefined,
    tagged,
    family: change?.family ?? 'none',
    treatment: change?.treatment,
    reason: change?.reason,
    hidden: change?.hidden,
    layout: change?.layout,
    sources: change?.sources,
    time: change && Date.now(),
    originalChars: change?.originalChars ?? text.length,
    stockChars: change?.stockChars ?? text.length,
    outputChars: delivered.length,
  })
  // An id line can be checked against its own text, so only a change waits for the disk.
  if (change) await written
  return tagged ? withText(blocks, delivered) : undefined
}
