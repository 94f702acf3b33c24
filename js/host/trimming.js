// The two `tools/post-execute` listeners. The inner one shortens, inside the host's spill policy, where the text is
// still whole. The outer one sees the final text, and repairs and tags it: an id line added inside would stop `grep`
// and `glob` from saving their overflow. A listener that throws turns a successful call into an error, so neither does.
import { isText, mapText, textOf } from './blocks.js'
import { shorten } from './shortening.js'
import { tagAndRecord } from './tagging.js'

/** Up to this size a result costs so little that even looking at the settings file would show. */
const SHORT_CHARS = 2000

/** @import { Settings } from '../config/index.js' */
/** @import { Block } from './blocks.js' */
/** @typedef {{ exec: any, result: any, decision: any, blocks: Block[], text: string, settings: Settings }} Call */
/**
 * @typedef {object} Change what the inner listener did
 * @property {Block[]} content
 * @property {string} family
 * @property {number} originalChars
 * @property {number} stockChars
 * @property {string} [id] of the original, where it was saved
 * @property {string} [hash] the whole digest that `id` abbreviates
 */
/** @typedef {(exec: any, result: any, next: () => Promise<any>) => Promise<any>} Listener */

/** A program reads a nested call's value, not its content. @type {(exec: any, decision: any) => boolean} */
const reachesModel = (exec, decision) =>
  decision.kind === 'accept' && !('value' in decision) && exec.parent === undefined

/** @param {Block} block */
const hasLoneSurrogate = (block) => isText(block) && !block.text.isWellFormed()

/**
 * @param {any} ctx
 * @param {import('./plugin.js').Runtime} runtime
 */
export function mountTrimming(ctx, runtime) {
  /** @type {WeakMap<object, Change>} */
  const changes = new WeakMap()

  /** @type {(exec: any, result: any, decision: any) => Call} */
  function callOf(exec, result, decision) {
    const blocks = decision.content ?? result.content
    const text = textOf(blocks)
    const settings = text.length <= SHORT_CHARS ? runtime.recentSettings() : runtime.settings()
    return { exec, result, decision, blocks, text, settings }
  }

  /** @type {Listener} */
  async function inner(exec, result, next) {
    const decision = await next()
    if (!reachesModel(exec, decision)) return decision
    try {
      const outcome = shorten(ctx, runtime, callOf(exec, result, decision))
      const change = outcome && (await outcome)
      if (!change) return decision
      changes.set(exec, change)
      return { ...decision, content: change.content }
    } catch (error) {
      runtime.diagnostics.fault('trim', error)
      return decision
    }
  }

  /** @type {Listener} */
  async function outer(exec, result, next) {
    let decision = await next()
    if (!reachesModel(exec, decision)) return decision
    try {
      const blocks = decision.content ?? result.content
      // The provider refuses every later request that holds one.
      if (blocks.some(hasLoneSurrogate))
        decision = { ...decision, content: mapText(blocks, (text) => text.toWellFormed()) }
      if (!exec.agent?.session) return decision
      const call = callOf(exec, result, decision)
      const change = changes.get(exec)
      if (!change && call.text.length < call.settings.archive.minChars) return decision
      const content = await tagAndRecord(runtime, call, change)
      return content ? { ...decision, content } : decision
    } catch (error) {
      runtime.diagnostics.fault('tag', error)
      return decision
    }
  }

  ctx.on('tools/post-execute', inner)
  ctx.on('tools/post-execute', outer, { prepend: true })
}
