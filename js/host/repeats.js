// Joins js/repeats/ to the host: shortens a result that repeats the context, and restores one whose source has left.
import { digest } from '../engine/index.js'
import { withIdLine } from '../history/marks.js'
import { Memory, MIN_TEXT_CHARS, orphans, sayOnce } from '../repeats/index.js'
import { isBypassed, plan } from '../trim/index.js'
import { saveOriginal } from '../trim/reduce.js'
import { isText, withText } from './blocks.js'
import { dialectFor, READ_TOOL } from './dialect.js'
import { replaceResult, whyReadOnly } from './edits.js'
import { readEvent } from './events.js'
import { keeperFor } from './keeper.js'
import { readOutput } from './output.js'
import { sparedCharsOf } from './sources.js'
import { isHandled, originOf } from './tools.js'

/** @import { Runtime } from './plugin.js' */
/** @import { Call, Change } from './trimming.js' */

const BANNER = /^\[\.\.\. tool output trimmed: /m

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
 * @type {(ctx: any, runtime: Runtime, call: Call, trim?: Change & { received: string }) => Promise<Change | undefined>}
 */
export async function shortenRepeats(ctx, runtime, { exec, result, blocks, text, settings }, trim) {
  const { name: tool, arguments: args, agent } = exec
  const source = runtime.sourceOf(exec, result)
  if (!blocks.every(isText) || source.bypassed || isBypassed(args) || sparedCharsOf(source, settings) > 0) return
  const original = trim?.received ?? text
  const isTrimmed = trim && (trim.id !== undefined || trim.family !== 'clean')
  const hasBanner = Boolean(isTrimmed) && BANNER.test(text)
  // Its banner says that nothing was saved, and there is only one banner.
  if (hasBanner && !trim?.id && settings.spillover.enabled) return

  const output = readOutput(text)
  /** @type {Pick<Change, 'treatment' | 'reason'> | undefined} */
  let judged = trim ?? (tool === READ_TOOL ? { treatment: 'view', reason: 'file' } : undefined)
  const judge = () => (judged ??= plan(output, { tool, origin: originOf(tool), command: source.command, settings }))
  const repeat = sayOnce(
    await memoryOf(runtime, agent.session),
    {
      tool,
      args: args ?? {},
      text,
      failed: result.isError || output.failed,
      // Where the shell's files were read, the original is more than was received.
      trimmed: isTrimmed
        ? { original: trim.originalChars === original.length ? original : undefined, hasBanner }
        : undefined,
      judge,
    },
    // A marker is sent only where it could be taken back.
    whyReadOnly(agent.session) ? { ...settings, repeats: { ...settings.repeats, enabled: false } } : settings,
  )
  if (!repeat) return

  let { id, hash } = trim ?? {}
  if (!id && settings.spillover.enabled) {
    const bytes = Buffer.from(original)
    hash = digest(bytes)
    id = (await saveOriginal(keeperFor(ctx, runtime, exec), { text: original, bytes, hash }, settings.spillover))?.id
    if (!id) return
  }
  const { family, layout, sources } = repeat
  const { treatment, reason } = judge()
  const isInside = (/** @type {number[]} */ [first]) => repeat.hidden.some(([from, to]) => from <= first && first <= to)
  return {
    content: withText(blocks, repeat.textFor(id)),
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
  async function restore({ agent: { session } }, next) {
    const decision = await next()
    try {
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
