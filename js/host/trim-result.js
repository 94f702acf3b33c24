// Turns one tool call into a request to the planner, and the plan into new content.
import { cleanOnly, isBypassed, isPlain } from '../trim/index.js'
import { reduce } from '../trim/reduce.js'
import { isText, mapText, textOf, withText } from './blocks.js'
import { restoreCuts } from './cuts.js'
import { destinationFor } from './destination.js'
import { isClipped, readOutput } from './output.js'
import { sparedCharsOf } from './sources.js'
import { ID_LINE_CHARS } from './tagging.js'
import { isHandled, originOf, PROGRAM_TOOL } from './tools.js'

/** @import { Runtime } from './plugin.js' */
/** @import { PlanOptions, Reduced } from '../trim/reduce.js' */
/** @import { Call, Change, Measures } from './trimming.js' */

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
 * @type {(ctx: any, runtime: Runtime, call: Call, measures: Measures) => Change | undefined | Promise<Change | undefined>}
 */
export function trimResult(ctx, runtime, call, measures) {
  const { exec, result, decision, blocks, text: received, settings } = call
  if (!isHandled(exec.name, settings)) return undefined
  const source = runtime.sourceOf(exec, result)
  const { cuts } = source
  const isSettled = cuts.length === 0 && !settings.metrics.enabled && isPlain(received, exec.name, settings)
  if (isSettled && runtime.overflow(received) <= 1) return undefined
  if (source.bypassed || isBypassed(exec.arguments) || !blocks.some(isText)) return undefined

  /** @param {string} text */
  const overflow = (text) => runtime.overflow(text, !blocks.every(isText))
  // There is no telling which lines of a program's output came from such a tool, so all are spared while the host would.
  const sparedChars = sparedCharsOf(source, settings)
  if (sparedChars > 0 && (exec.name !== PROGRAM_TOOL || overflow(received) <= 1)) return undefined

  const output = readOutput(received)
  /** @type {PlanOptions} */
  const options = {
    tool: exec.name,
    origin: sparedChars > 0 ? 'file' : originOf(exec.name),
    command: source.command,
    settings: sparedChars > 0 ? { ...settings, fileReadChars: settings.fileReadChars + sparedChars } : settings,
    failed: result.isError || source.failed,
    forced: cuts.some((cut) => cut.holdsStdout),
    reserve: ID_LINE_CHARS,
    overflow,
  }
  const destination = destinationFor(ctx, runtime, exec)
  const reduceReceived = () =>
    reduce({ received: output, partial: cuts.length > 0 || source.clipped || isClipped(output) }, options, destination)

  async function reduceRestored() {
    // A listener that rewrote the content may have redacted it, and the shell's files would undo that.
    const whole = !decision.content && (await restoreCuts(received, cuts, settings.spillover.maxFileBytes))
    const restored = whole && (await reduce({ received: output, whole, partial: source.clipped }, options, destination))
    // Under a very high threshold, the whole streams can come out longer than what the shell kept.
    return restored && restored.planned.text.length <= received.length ? restored : reduceReceived()
  }

  /** @param {Reduced} reduced */
  function deliver(reduced) {
    const { planned, saving, originalChars } = reduced
    if (settings.metrics.enabled)
      measures.set(exec, { ...planned, ...saving, originalChars, outputChars: planned.text.length })
    return planned.text === received ? undefined : changeOf(call, options, reduced)
  }

  const reduced = cuts.length > 0 ? reduceRestored() : reduceReceived()
  return reduced instanceof Promise ? reduced.then(deliver) : deliver(reduced)
}
