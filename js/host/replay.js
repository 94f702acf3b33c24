// Plays a session that stock DSH stored through the plugin, on a stand-in for the host, and counts what it does. The
// model says and calls what it did then, so only what the plugin does unasked has an effect.
import { CHARS_PER_TOKEN, Context } from '../history/context.js'
import { RECALL_TOOL } from '../history/marks.js'
import { USUAL_LIMIT_SHARE } from '../release/queue.js'
import { countCompaction, usageWithPlugin } from '../stats/against-stock.js'
import { count, replacePart } from '../stats/counts.js'
import { sizesOf } from '../stats/meter.js'
import { offDisk } from '../store/files.js'
import { readLedger } from '../store/ledger.js'
import { compactionLimit } from './compaction.js'
import { readEvent, resultOf } from './events.js'
import { followCalls } from './logged-calls.js'
import { startStandIn } from './stand-in.js'
import { readLog } from './stored-logs.js'

/** @import { HistoryEvent, Message, Placed, Usage } from '../history/types.js' */
/** @import { Counts } from '../stats/counts.js' */
/** @typedef {{ event: HistoryEvent & Placed, range: { startSeq: number, endSeq: number }, usage?: Usage }} Rewrite */

/** What DSH 0.2, whose logs are of this format, keeps free unless its profile says otherwise. */
const HEADROOM = { format: 4, tokens: 65_536 }

/** A warm cache ends at the latest response, or at the first rewrite since. @param {Context} context */
function sizeOf({ messages, tokens, rewrittenFrom }) {
  const answered = messages.findLastIndex(({ logged }) => logged.type === 'assistant/message')
  const fresh = messages.slice(Math.min(rewrittenFrom, answered + 1))
  return { tokens, cachedTokens: fresh.reduce((rest, message) => rest - message.tokens, tokens) }
}

/** @param {import('./stand-in.js').StandIn} host */
function createPlayer(host) {
  const { ctx, agent, history, compaction, tally, schemaChars } = host
  const { session } = agent
  const calls = followCalls(host)
  const stock = new Context()
  /** By the seq of a logged message, the one that stands for it in our context. @type {Map<number, Message>} */
  const twins = new Map()
  /** The host's pruning and summaries, which wait until our context is as full. @type {Rewrite[]} */
  const putOff = []
  /** @type {Counts} */
  const counts = {}
  if (session.header.version >= HEADROOM.format) compaction.headroomTokens = HEADROOM.tokens

  /** @type {(logged: any, data?: unknown) => void} */
  function append({ seq, type, data: loggedData, surfaceOp }, data = loggedData) {
    session.append(type, data, { surfaceOp })
    if (surfaceOp) twins.set(seq, history.context.messages[history.context.messages.length - 1])
  }

  /** @param {Rewrite} rewrite */
  function apply({ event, range, usage }) {
    const [first, last] = [range.startSeq, range.endSeq].map((seq) => /** @type {Message} */ (twins.get(seq)))
    twins.set(event.seq, first)
    if (event.type === 'result' && event.tokens >= first.tokens) return
    if (usage) count(counts, 'sent', sizesOf(usage))
    const surfaceOp = { op: 'replace', startSeq: first.seq, endSeq: last.seq }
    session.append(event.logged.type, event.logged.data, { surfaceOp })
  }

  /** @type {(rewrite: Rewrite, before: any) => void} */
  function rewritten(rewrite, before) {
    const { event, range } = rewrite
    const summary = before?.type === 'compaction/summary' ? before.data : undefined
    if (summary?.usage) count(counts, 'stock', sizesOf(summary.usage))
    if (event.type === 'result' || (summary && summary.sourceCommandId === undefined)) {
      // The log does not give the host's threshold, but the context has just reached it.
      const tokens = history.contextTokens - history.context.tokens + stock.tokens - schemaChars / CHARS_PER_TOKEN
      if (stock.rewrittenFrom === Infinity)
        compaction.thresholdRatio = Math.min(USUAL_LIMIT_SHARE, tokens / history.windowTokens)
      count(counts, 'stock', { compactions: 1 })
      putOff.push({ ...rewrite, usage: summary?.usage })
    } else {
      if (summary) putOff.splice(0).forEach(apply)
      apply({ ...rewrite, usage: summary?.usage })
    }
    stock.replace(event, range)
  }

  async function compactIfFull() {
    if (history.contextTokens >= compactionLimit(ctx, agent, history)) putOff.splice(0).forEach(apply)
    return { kind: 'enter', messages: [] }
  }

  /** @param {any} logged */
  async function respond(logged) {
    const step = { agent, step: history.requests + 1, messages: [] }
    const { messages } = await ctx.waterfall('agent/pre-step', [step], compactIfFull)
    for (const message of messages) session.append('user/message', message, { surfaceOp: 'append' })
    const { usage } = logged.data
    if (usage) count(counts, 'stock', sizesOf(usage))
    const request = { stock: sizeOf(stock), ours: sizeOf(history.context), schemaChars }
    append(logged, { ...logged.data, usage: usage && usageWithPlugin(usage, request) })
  }

  /** @param {any} logged */
  async function deliver(logged) {
    const { message } = logged.data
    const result = { ...resultOf(message), content: await calls.returned(logged.data) }
    append(logged, { ...logged.data, message: message.role === 'tool' ? result : { ...message, content: [result] } })
  }

  return {
    /** @type {(logged: any, before: any) => Promise<void>} */
    async play(logged, before) {
      const event = readEvent(logged)
      if (event && 'replaces' in event && event.replaces) return rewritten({ event, range: event.replaces }, before)
      if (event?.type === 'call') calls.called(logged.data)
      if (event?.type === 'nested') calls.dispatched(logged.data)
      if (event?.type === 'response') await respond(logged)
      else if (event?.type === 'result') await deliver(logged)
      else append(logged)
      if (event && 'tokens' in event) stock.append(event)
      if (event?.type === 'response') stock.markSent()
    },
    counts() {
      const all = tally.counts()
      replacePart(all, {}, counts)
      return all
    },
  }
}

/** @param {any} logged */
const offersOurTools = ({ type, data }) =>
  type === 'request/header' && data.header?.tools?.some((/** @type {any} */ { name }) => name === RECALL_TOOL)

/**
 * One session's counters. Where it ran with the plugin, its log does not hold what stock DSH would have sent, and all
 * that is counted is how many results are left out.
 * @param {import('./stored-logs.js').StoredLog} log
 * @param {Omit<Parameters<typeof startStandIn>[0], 'header'>} options
 * @returns {Promise<Counts>}
 */
export async function replayLog(log, options) {
  const { header, events, inheritedEventCount } = readLog(log)
  if (events.some(offersOurTools) || (await readLedger(options.home, log.id)).length > 0) {
    const results = events.filter(
      ({ type, seq, surfaceOp }) => type === 'tool/result' && surfaceOp === 'append' && seq >= inheritedEventCount,
    )
    return { 'handled.sessions': 1, 'handled.results': results.length }
  }
  return offDisk(async () => {
    const player = createPlayer(await startStandIn({ ...options, header }))
    /** What a fork copied counts in its parent. @type {Counts | undefined} */
    let inherited
    for (const [index, logged] of events.entries()) {
      if (logged.seq >= inheritedEventCount) inherited ??= player.counts()
      await player.play(logged, events[index - 1])
    }
    const counts = player.counts()
    const hasCompacted = 'stock.compactions' in counts
    replacePart(counts, inherited ?? { ...counts }, {})
    if (hasCompacted) countCompaction(counts)
    return { ...counts, 'session.count': 1, 'sent.sessions': Number('sent.requests' in counts) }
  })
}
