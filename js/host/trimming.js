// The two `tools/post-execute` listeners. The inner one shortens, inside the host's spill policy, where the text is
// still whole. The outer one sees the final text, repairs it, leaves out what it repeats and tags it: an id line
// added inside would stop `grep` and `glob` from saving their overflow. A listener that throws turns a successful call
// into an error, so neither does.
import { emitMetrics } from '../stats/metrics.js'
import { SHORT_CHARS } from '../trim/index.js'
import { isText, mapText, textOf } from './blocks.js'
import { mayRepeat, mountRestoring, shortenRepeats } from './repeats.js'
import { tagAndRecord } from './tagging.js'
import { trimResult } from './trim-result.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Block } from './blocks.js' */
/** @typedef {{ exec: any, result: any, decision: any, blocks: Block[], text: string, settings: Settings }} Call */
/**
 * @typedef {object} Change what was done to a result
 * @property {Block[]} content
 * @property {string} family
 * @property {import('../../lib.js').Treatment} treatment
 * @property {import('../../lib.js').Reason} reason
 * @property {[number, number][]} hidden the first and last line of each gap, in the original's numbers
 * @property {number} originalChars
 * @property {number} stockChars
 * @property {string} [id] of the original, where it was saved
 * @property {string} [hash] the whole digest that `id` abbreviates
 * @property {import('../repeats/types.js').Layout} [layout] this and the next where it points to earlier text
 * @property {string[]} [sources]
 */
/** @typedef {WeakMap<object, import('../../lib.js').MetricsEvent>} Measures by call, while metrics are on */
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
  /** @type {WeakMap<object, Change & { received: string }>} */
  const changes = new WeakMap()
  /** @type {Measures} */
  const measures = new WeakMap()

  /** As the inner listener last found them, so the outer one need not look again. */
  let settings = runtime.profile

  const onRepeatFault = (/** @type {unknown} */ error) => void runtime.diagnostics.fault('repeats', error)

  /** @type {Listener} */
  async function inner(exec, result, next) {
    const decision = await next()
    if (!reachesModel(exec, decision)) return decision
    try {
      const blocks = decision.content ?? result.content
      const text = textOf(blocks)
      // A short result costs so little that even looking at the settings file would show.
      settings = text.length <= SHORT_CHARS ? runtime.recentSettings() : runtime.settings()
      const outcome = trimResult(ctx, runtime, { exec, result, decision, blocks, text, settings }, measures)
      const change = outcome && (await outcome)
      if (!change) return decision
      changes.set(exec, { ...change, received: text })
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
      let blocks = decision.content ?? result.content
      // The provider refuses every later request that holds one.
      if (blocks.some(hasLoneSurrogate)) {
        blocks = mapText(blocks, (text) => text.toWellFormed())
        decision = { ...decision, content: blocks }
      }
      if (!exec.agent?.session) return decision
      let call = { exec, result, decision, blocks, text: textOf(blocks), settings }
      const trim = changes.get(exec)
      const repeat = mayRepeat(call)
        ? await shortenRepeats(ctx, runtime, call, measures, trim).catch(onRepeatFault)
        : undefined
      if (repeat) call = { ...call, blocks: repeat.content, text: textOf(repeat.content) }
      const change = repeat ?? trim
      if (!change && call.text.length < call.settings.archive.minChars) return decision
      const content = (await tagAndRecord(runtime, call, change)) ?? repeat?.content
      return content ? { ...decision, content } : decision
    } catch (error) {
      runtime.diagnostics.fault('tag', error)
      return decision
    } finally {
      const measured = measures.get(exec)
      if (measured) emitMetrics(settings, ctx.logger, measured)
    }
  }

  ctx.on('tools/post-execute', inner)
  ctx.on('tools/post-execute', outer, { prepend: true })
  mountRestoring(ctx, runtime)
}
