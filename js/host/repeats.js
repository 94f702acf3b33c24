// Joins js/repeats/ to the host: shortens a result that repeats the context, and restores one whose source has left.
import { digest } from '../engine/index.js'
import { READ_TOOL } from '../history/calls.js'
import { withIdLine } from '../history/marks.js'
import { hasBanner, Memory, MIN_TEXT_CHARS, orphans, sayOnce } from '../repeats/index.js'
import { isBypassed, plan, untouched } from '../trim/index.js'
import { NOT_SAVED, saveOriginal } from '../trim/reduce.js'
import { isText, textOf, withText } from './blocks.js'
import { destinationFor } from './destination.js'
import { dialectFor } from './dialect.js'
import { replaceResult, whyReadOnly } from './edits.js'
import { readEvent } from './events.js'
import { readOutput } from './output.js'
import { sparedCharsOf } from './sources.js'
import { isHandled, originOf } from './tools.js'

/** @import { Runtime } from './plugin.js' */
/** @import { Call, Change, Measures } from './trimming.js' */

/** @type {WeakMap<object, Memory>} */
const memories = new WeakMap()

/** @type {(runtime: Runtime, session: any) => Promise<Memory>} */
async function memoryOf(runtime, session) {
  const { history } = await runtime.sessions.of(session)
  const memory = memories.get(history) ?? new Memory(history, dialectFor(session.header))
  memories.set(history, memory)
  return memory
}

/** Whether a result is worth the wait for its session's history. @param {Call} call */
export function mayRepeat({ exec: { name }, text, settings }) {
  const isLong = settings.repeats.enabled && text.length >= MIN_TEXT_CHARS
  if (name !== READ_TOOL) return isLong && isHandled(name, settings)
  return settings.enabled && settings.overrides[name]?.enabled !== false && (isLong || settings.readNumberEvery > 1)
}

/**
 * The change that takes the place of trimming's, or undefined where the result stays as trimming left it.
 * @type {(ctx: any, runtime: Runtime, call: Call, measures: Measures, trim?: Change & { received: string }) => Promise<Change | undefined>}
 */
export async function shortenRepeats(ctx, runtime, { exec, result, blocks, text, settings }, measures, trim) {
  const { name: tool, arguments: args, agent } = exec
  const source = runtime.sourceOf(exec, result)
  if (!blocks.every(isText) || source.bypassed || isBypassed(args) || sparedCharsOf(source, settings) > 0) return
  // A listener between our two may have redacted the text, and recall of the original would undo that.
  if (trim && textOf(trim.content) !== text) return
  const original = trim?.received ?? text
  // Its banner says that nothing was saved, and there is only one banner.
  if (trim && !trim.id && settings.spillover.enabled && hasBanner(text)) return

  const output = readOutput(text)
  const judge = () => trim ?? plan(output, { tool, origin: originOf(tool), command: source.command, settings })
  const repeat = sayOnce(
    await memoryOf(runtime, agent.session),
    {
      tool,
      args: args ?? {},
      text,
      failed: result.isError || output.failed,
      // Where the shell's files were read, the original is more than was received.
      original: !trim || trim.originalChars === original.length ? original : undefined,
      judge,
    },
    // A marker is sent only where it could be taken back.
    whyReadOnly(agent.session) ? { ...settings, repeats: { ...settings.repeats, enabled: false } } : settings,
  )
  if (!repeat) return

  let { id, hash } = trim ?? {}
  let saved
  if (!id && settings.spillover.enabled) {
    const bytes = Buffer.from(original)
    hash = digest(bytes)
    saved = await saveOriginal(destinationFor(ctx, runtime, exec), { text: original, bytes, hash }, settings.spillover)
    if (!saved) return
    id = saved.id
  }
  const { family, treatment, reason, layout, sources } = repeat
  const shortened = repeat.textFor(id)
  if (settings.metrics.enabled) {
    const before = measures.get(exec) ?? { ...untouched(text), ...NOT_SAVED, originalChars: text.length }
    measures.set(exec, {
      ...before,
      ...saved?.saving,
      treatment,
      reason,
      reducer: family,
      semanticReduced: true,
      outputChars: shortened.length,
      omittedChars: before.omittedChars + repeat.omittedChars,
      omittedLines: layout.gaps.reduce((sum, { count }) => sum + count, before.omittedLines),
    })
  }
  const isInside = (/** @type {number[]} */ [first]) => repeat.hidden.some(([from, to]) => from <= first && first <= to)
  return {
    content: withText(blocks, shortened),
    family,
    treatment,
    reason,
    hidden: [...repeat.hidden, ...(trim?.hidden.filter((gap) => !isInside(gap)) ?? [])].sort(([a], [b]) => a - b),
    id,
    hash,
    originalChars: trim?.originalChars ?? text.length,
    stockChars: trim?.stockChars ?? text.length,
    layout,
    sources,
  }
}

/**
 * @param {any} ctx
 * @param {Runtime} runtime
 */
export function mountRestoring(ctx, runtime) {
  /** @type {(payload: any, next: () => Promise<any>) => Promise<any>} */
  async function restore({ agent }, next) {
    const decision = await next()
    try {
      const { session } = agent
      for (const { entry, markers, whole } of orphans(await memoryOf(runtime, session))) {
        const current = readEvent(entry.message.logged)
        if (current?.type !== 'result' || !markers.some((marker) => current.text.includes(marker))) continue
        replaceResult(ctx, session, entry.message, entry.tagged ? withIdLine(entry.id, whole) : whole)
      }
    } catch (error) {
      runtime.diagnostics.fault('restore', error)
    }
    return decision
  }

  // Mounted after the rest of the plugin, and prepended, so that whatever prunes or releases is done by the time
  // `next` returns. The host also compacts when the provider refuses a request as too long, and tries again.
  ctx.inject(['tools'], (/** @type {any} */ late) => {
    for (const event of ['agent/pre-step', 'agent/request-error']) late.on(event, restore, { prepend: true })
  })
}
