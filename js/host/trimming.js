// The two `tools/post-execute` listeners. The inner one shortens, inside the host's spill policy, where the text is
// still whole. The outer one sees the final text: it repairs it, adds the id line and writes the ledger. An id line
// added inside would stop `grep` and `glob` from saving their overflow.
import { digest } from '../engine/index.js'
import { idLine } from '../history/marks.js'
import { wantsIdLine } from '../release/id-line.js'
import { emitMetrics } from '../stats/metrics.js'
import { ID_CHARS } from '../store/originals.js'
import { cleanOnly, isBypassed, isHandled, jsonOf } from '../trim/index.js'
import { whyReadOnly } from './edits.js'
import { sessionIdOf } from './lineage.js'
import { reduce } from './reduce.js'
import { cutStreams, restoreStreams } from './shell.js'

/** Up to this size a result costs so little that even looking at the settings file would show. */
const SHORT_CHARS = 2000
const ID_LINE_CHARS = idLine('0'.repeat(12)).length
const LEDGER_DIGEST_CHARS = 16

/** @typedef {{ type: string, text: string }} Block only a text block has `text` */
/** @typedef {import('./plugin.js').Runtime} Runtime */
/** @typedef {{ family: string, id?: string, hash?: string, originalChars: number, stockChars: number }} Change */

/** @param {Block} block */
const isText = (block) => block.type === 'text'
/** @param {Block[]} blocks */
const textOf = (blocks) => blocks.reduce((text, block) => (isText(block) ? text + block.text : text), '')
/** @type {(blocks: Block[], change: (text: string) => string) => Block[]} */
const mapText = (blocks, change) =>
  blocks.map((block) => (isText(block) ? { ...block, text: change(block.text) } : block))

/** The text takes the first text block's place. @type {(blocks: Block[], text: string) => Block[]} */
function withText(blocks, text) {
  const first = blocks.findIndex(isText)
  return blocks.flatMap((block, index) => (index === first ? { ...block, text } : isText(block) ? [] : block))
}

/**
 * @param {any} ctx
 * @param {Runtime} runtime
 */
export function mountTrimming(ctx, runtime) {
  const { store, sessions, diagnostics } = runtime
  /** What the inner listener did, for the outer one. @type {WeakMap<object, Change>} */
  const changes = new WeakMap()
  /** @param {string} text */
  const settingsFor = (text) => (text.length <= SHORT_CHARS ? runtime.recentSettings() : runtime.settings())

  /** @type {(exec: any) => import('./reduce.js').Keeper} */
  function keeperFor(exec) {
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

  /** @type {(exec: any, result: any, decision: any) => any} */
  function shorten(exec, result, decision) {
    /** @type {Block[]} */
    const blocks = decision.content ?? result.content
    const received = textOf(blocks)
    const settings = settingsFor(received)
    if (!isHandled(exec.name, settings) || isBypassed(exec.arguments) || !blocks.some(isText)) return decision
    const streams = cutStreams(exec.name, result.value)
    const { command } = exec.arguments ?? {}
    const options = {
      tool: exec.name,
      command: typeof command === 'string' ? command : undefined,
      settings,
      failed: result.isError,
      forced: streams?.stdout.truncated,
      reserve: ID_LINE_CHARS,
      overflow: (/** @type {string} */ text) => runtime.overflow(text, !blocks.every(isText)),
    }

    /** @param {Parameters<typeof reduce>[0]} source */
    function run(source) {
      const reduced = reduce(source, options, keeperFor(exec))
      const originalChars = (source.whole?.text ?? received).length
      if (reduced instanceof Promise) return reduced.then((outcome) => deliver(outcome, originalChars))
      return deliver(reduced, originalChars)
    }

    /** @type {(reduced: import('./reduce.js').Reduced, originalChars: number) => any} */
    function deliver({ planned, saving, id, hash }, originalChars) {
      const { text, reducer } = planned
      // Restored streams can come out longer than what the shell kept, where the threshold is very high.
      if (text.length > received.length) return run({ received, partial: true })
      if (settings.metrics.enabled) {
        emitMetrics(settings, ctx.logger, { ...planned, ...saving, originalChars, outputChars: text.length })
      }
      if (text === received) return decision
      const stockChars = Math.round(received.length / Math.max(1, options.overflow(received)))
      changes.set(exec, { family: reducer, id, hash, originalChars, stockChars })
      // Captions stay beside their images, where cleaning them one by one comes to the same.
      const apart = reducer === 'clean' && blocks.length > 1 && mapText(blocks, (part) => cleanOnly(part, options))
      return { ...decision, content: apart && textOf(apart) === text ? apart : withText(blocks, text) }
    }

    // A listener that rewrote the content may have redacted it, and the shell's files would undo that.
    if (!streams || decision.content) return run({ received, partial: streams !== undefined })
    return restoreStreams(received, streams, settings.spillover.maxFileBytes).then((whole) =>
      run({ received, whole, partial: !whole }),
    )
  }

  /** @type {(exec: any, result: any, decision: any) => any} */
  function finish(exec, result, decision) {
    /** @type {Block[]} */
    const given = decision.content ?? result.content
    const isBroken = given.some((block) => isText(block) && !block.text.isWellFormed())
    const blocks = isBroken ? mapText(given, (text) => text.toWellFormed()) : given
    const repaired = isBroken ? { ...decision, content: blocks } : decision
    const session = exec.agent?.session
    if (!session) return repaired
    const text = textOf(blocks)
    const settings = settingsFor(text)
    const change = changes.get(exec)
    if (!change && text.length < settings.archive.minChars) return repaired

    function canTakeIdLine() {
      if (!blocks.every(isText) || isBypassed(exec.arguments) || whyReadOnly(session)) return false
      if (settings.structuredOutput.mode !== 'off' && jsonOf(text) !== undefined) return false
      // A spill policy that starts after us sits outside this listener, and would cut what the line pushed over.
      return exec.name === 'read' || runtime.overflow(' '.repeat(ID_LINE_CHARS) + text) <= 1
    }

    async function tagAndRecord() {
      const { history, ledger } = await sessions.of(session)
      const tagged = wantsIdLine({ tool: exec.name, chars: text.length }, settings, history) && canTakeIdLine()
      if (!tagged && !change) return repaired
      const hash = change?.hash ?? digest(text)
      const id = change?.id ?? history.idFor(hash)
      const delivered = tagged ? idLine(id) + text : text
      await ledger.append({
        type: 'result',
        delivered: digest(delivered).slice(0, LEDGER_DIGEST_CHARS),
        id,
        digest: hash.slice(0, id.length + LEDGER_DIGEST_CHARS),
        saved: change?.id !== undefined,
        tagged,
        family: change?.family ?? 'none',
        originalChars: change?.originalChars ?? text.length,
        stockChars: change?.stockChars ?? text.length,
        outputChars: delivered.length,
      })
      return tagged ? { ...decision, content: withText(blocks, delivered) } : repaired
    }
    return tagAndRecord().catch((error) => {
      diagnostics.fault('tag', error)
      return repaired
    })
  }

  /**
   * A listener that throws would turn a successful call into an error, so a fault keeps the decision as it was.
   * @param {string} where
   * @param {typeof shorten} step
   */
  const listener =
    (where, step) =>
    async (/** @type {any} */ exec, /** @type {any} */ result, /** @type {() => Promise<any>} */ next) => {
      const decision = await next()
      if (decision.kind !== 'accept' || 'value' in decision || exec.parent !== undefined) return decision
      try {
        const outcome = step(exec, result, decision)
        return outcome instanceof Promise ? await outcome : outcome
      } catch (error) {
        diagnostics.fault(where, error)
        return decision
      }
    }

  ctx.on('tools/post-execute', listener('trim', shorten))
  ctx.on('tools/post-execute', listener('finish', finish), { prepend: true })
}
