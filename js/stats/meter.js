// Weighs each model request against the one that stock DSH would have sent. What we took out or put in is counted
// in every request that carries it, and as a cache miss in the first.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { count } from './counts.js'

/** @import { Message, Usage } from '../history/types.js' */
/** @import { Counts } from './counts.js' */
/** @typedef {(typeof ITEMS)[number]} Item */
/** @typedef {Partial<Record<Item, number>>} Shares characters spared, or added where negative */
/** @typedef {[ours: number, stock: number]} Point the tokens of one request */

const SAVINGS = /** @type {const} */ (['trimmed', 'released'])
const OVERHEADS = /** @type {const} */ (['schemas', 'idLines', 'banners', 'reminders', 'recalls', 'releaseCalls'])
/** Only a replay, which has stock DSH's requests to compare with, can tell the last. */
export const ITEMS = /** @type {const} */ ([...SAVINGS, ...OVERHEADS, 'brokenCache', 'compaction'])

/** @type {(total: Shares, shares: Shares, sign?: number) => Shares} */
function addShares(total, shares, sign = 1) {
  for (const item of /** @type {Item[]} */ (Object.keys(shares)))
    total[item] = (total[item] ?? 0) + sign * Number(shares[item])
  return total
}

/** A request's tokens, as they are priced. @param {Usage} usage */
export function sizesOf({ inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 }) {
  const uncachedTokens = inputTokens + cacheWriteTokens
  return { tokens: uncachedTokens + cacheReadTokens, uncachedTokens, outputTokens }
}

/** @param {import('../history/index.js').History} history @param {Counts} counts */
export function createMeter(history, counts) {
  const { context } = history
  /** @type {Map<Message, Shares>} */
  const byMessage = new Map()
  /** The sum of `byMessage`. @type {Shares} */
  const carried = {}
  /** @type {Point[]} */
  const points = []
  /** The latest response, and the size of the context up to it. @type {{ message: Message, tokens: number } | undefined} */
  let last
  /** Since that response. @type {{ arrived: Shares, causes: Set<Item | undefined>, firstReleased?: Message }} */
  let since = { arrived: {}, causes: new Set() }

  /** @type {(message: Message, shares: Shares) => void} */
  function carry(message, shares) {
    byMessage.set(message, addShares(byMessage.get(message) ?? {}, shares))
    addShares(carried, shares)
  }

  /** What the host has pruned or summarised, it would have without us too. */
  function dropRewritten() {
    for (const [message, shares] of byMessage) {
      if (message.entry ? message.entry.state !== 'altered' : history.reminders.has(message)) continue
      addShares(carried, shares, -1)
      byMessage.delete(message)
    }
  }

  /** @type {(usage: Usage, schemaChars: number, brokenTokens: number) => void} */
  function weigh(usage, schemaChars, brokenTokens) {
    const { tokens, uncachedTokens, outputTokens } = sizesOf(usage)
    count(counts, 'sent', { requests: 1, tokens, uncachedTokens, outputTokens })

    const shares = { ...carried, schemas: -schemaChars }
    // Stock DSH could not have sent more than the window holds.
    const roomChars = Math.max(0, history.windowTokens - tokens) * CHARS_PER_TOKEN
    const savedChars = SAVINGS.reduce((sum, item) => sum + (shares[item] ?? 0), 0)
    if (savedChars > roomChars)
      for (const item of SAVINGS) shares[item] = Math.round(((shares[item] ?? 0) * roomChars) / savedChars)
    const netChars = Object.values(shares).reduce((sum, chars) => sum + chars)
    points.push([tokens, Math.max(0, tokens + Math.round(netChars / CHARS_PER_TOKEN))])

    // A request that follows only calls to our tools is one that stock DSH would not have made.
    const [cause] = since.causes.has(undefined) ? [] : since.causes
    const weighed = cause ? { [cause]: -tokens * CHARS_PER_TOKEN } : shares
    const brokenCache = -Math.min(brokenTokens, uncachedTokens) * CHARS_PER_TOKEN
    const uncached = tokens > uncachedTokens ? { ...since.arrived, brokenCache } : weighed
    for (const [item, chars] of Object.entries(weighed)) count(counts, `net.${item}`, { chars })
    for (const [item, uncachedChars] of Object.entries(uncached)) count(counts, `net.${item}`, { uncachedChars })
  }

  return {
    points,
    /** @type {(message: Message, shares: Shares) => void} */
    arrived(message, shares) {
      if (Object.values(shares).some(Boolean)) carry(message, shares)
      addShares(since.arrived, shares)
    },
    /** Notes a tool call: one of the model's own work, or one that we caused. @param {Item} [cause] */
    called: (cause) => void since.causes.add(cause),
    /** @type {(message: Message, savedChars: number) => void} */
    released(message, savedChars) {
      carry(message, { released: savedChars })
      if (message.index < (since.firstReleased?.index ?? Infinity)) since.firstReleased = message
    },
    /**
     * @param {Usage} usage of the response that now ends the context
     * @param {number | undefined} schemaChars undefined where the request is not this session's, or was made without us
     */
    responded(usage, schemaChars) {
      const tokensFrom = (/** @type {number} */ index) => context.sentTokensFrom([Math.max(0, index)])[0]
      const newTokens = tokensFrom((last?.message.index ?? -1) + 1)
      if (context.tokens - newTokens !== last?.tokens) dropRewritten()
      const brokenTokens = since.firstReleased ? Math.max(0, tokensFrom(since.firstReleased.index) - newTokens) : 0
      if (schemaChars !== undefined) weigh(usage, schemaChars, brokenTokens)
      last = { message: context.messages[context.messages.length - 1], tokens: context.tokens }
      since = { arrived: {}, causes: new Set() }
    },
  }
}
