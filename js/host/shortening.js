// Turns one tool call into a request to the planner, and the plan into new content.
import { commandOf } from '../history/calls.js'
import { ID_CHARS } from '../history/marks.js'
import { emitMetrics } from '../stats/metrics.js'
import { cleanOnly, isBypassed, isPlain } from '../trim/index.js'
import { reduce } from '../trim/reduce.js'
import { isText, mapText, textOf, withText } from './blocks.js'
import { sessionIdOf } from './lineage.js'
import { readOutput } from './output.js'
import { cutStreams, restoreStreams } from './shell.js'
import { ID_LINE_CHARS } from './tagging.js'
import { isHandled, originOf } from './tools.js'

/** @import { Runtime } from './plugin.js' */
/** @import { Keeper, PlanOptions, Reduced } from '../trim/reduce.js' */
/** @import { Call, Change } from './trimming.js' */

/** @type {(ctx: any, runtime: Runtime, exec: any) => Keeper} */
function keeperFor(ctx, { store, sessions, diagnostics }, exec) {
  const session = exec.agent?.session
  const sessionId = sessionIdOf(session)
  return {
    store,
    sessionId,
    onFault: diagnostics.fault,
    idFor: async (hash) => (session ? (await sessions.of(session)).history.idFor(hash) : hash.slice(0, ID_CHARS)),
    async saveToHost(content) {
      const source = { kind: 'tool', toolName: exec.name, callId: exec.callId, label: 'result' }
      const request = { owner: { sessionId }, source, suggestedName: `${exec.name}.txt`, content }
      const saved = await ctx.get('spillStore')?.saveText(request)
      return saved && { locator: saved.locator, hint: saved.retrievalHint }
    },
  }
}

/** @type {(call: Call, options: PlanOptions, reduced: Reduced) => Change} */
function changeOf({ blocks, text: received }, options, { planned, id, hash, originalChars }) {
  const { text, reducer, treatment, reason, hidden } = planned
  // Captions stay beside their images, where cleaning them one by one comes to the same.
  const apart =
    reducer === 'clean' && blocks.length > 1 && mapText(blocks, (part) => cleanOnly(readOutput(part), options))
  const content = apart && textOf(apart) === text ? apart : withText(blocks, text)
  const stockChars = Math.round(received.length / Math.max(1, options.overflow?.(received) ?? 0))
  return { content, family: reducer, treatment, reason, hidden, id, hash, originalChars, stockChars }
}

/**
 * Undefined where the result stays as it is. A promise only where there is a file to read or write.
 * @type {(ctx: any, runtime: Runtime, call: Call) => Change | undefined | Promise<Change | undefined>}
 */
export function shorten(ctx, runtime, call) {
  const { exec, result, decision, blocks, text: received, settings } = call
  if (!isHandled(exec.name, settings)) return undefined
  const streams = cutStreams(exec.name, result.value)
  const isSettled = !streams && !settings.metrics.enabled && isPlain(received, exec.name, settings)
  if (isSettled && runtime.overflow(received) <= 1) return undefined
  if (isBypassed(exec.arguments) || !blocks.some(isText)) return undefined

  /** @type {PlanOptions} */
  const options = {
    tool: exec.name,
    origin: originOf(exec.name),
    command: commandOf(exec.arguments),
    settings,
    failed: result.isError,
    forced: streams?.stdout.truncated,
    reserve: ID_LINE_CHARS,
    overflow: (text) => runtime.overflow(text, !blocks.every(isText)),
  }
  const keeper = keeperFor(ctx, runtime, exec)
  const output = readOutput(received)

  async function reduceCutStreams() {
    // A listener that rewrote the content may have redacted it, and the shell's files would undo that.
    const whole =
      streams && !decision.content && (await restoreStreams(received, streams, settings.spillover.maxFileBytes))
    const restored = whole && (await reduce({ received: output, whole }, options, keeper))
    // Under a very high threshold, the whole streams can come out longer than what the shell kept.
    if (restored && restored.planned.text.length <= received.length) return restored
    return reduce({ received: output, partial: true }, options, keeper)
  }

  /** @param {Reduced} reduced */
  function deliver(reduced) {
    const { planned, saving, originalChars } = reduced
    if (settings.metrics.enabled) {
      emitMetrics(settings, ctx.logger, { ...planned, ...saving, originalChars, outputChars: planned.text.length })
    }
    return planned.text === received ? undefined : changeOf(call, options, reduced)
  }

  const reduced = streams ? reduceCutStreams() : reduce({ received: output }, options, keeper)
  return reduced instanceof Promise ? reduced.then(deliver) : deliver(reduced)
}
