// In a replay the provider's usage is that of stock DSH's requests. This works out what ours would have been.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { count } from './counts.js'
import { ITEMS, sizesOf } from './meter.js'

/** @import { Usage } from '../history/types.js' */
/** @typedef {{ tokens: number, cachedTokens: number }} Size of a context, and of the part that a warm cache holds */

/**
 * The logged usage, moved by how the two contexts differ. A cache that was cold for stock DSH is cold for us.
 * @param {Usage} usage
 * @param {{ stock: Size, ours: Size, schemaChars: number }} request
 * @returns {Usage}
 */
export function usageWithPlugin(usage, { stock, ours, schemaChars }) {
  const logged = sizesOf(usage)
  const schemaTokens = Math.round(schemaChars / CHARS_PER_TOKEN)
  const tokens = Math.max(0, logged.tokens + schemaTokens + ours.tokens - stock.tokens)
  const loggedHits = logged.tokens - logged.uncachedTokens
  // The system prompt and the host's tools come first, and are the same in both.
  const sharedHits = Math.max(0, Math.min(loggedHits, logged.tokens - stock.tokens))
  const movedHits = loggedHits + schemaTokens + ours.cachedTokens - stock.cachedTokens
  const hits = loggedHits > 0 ? Math.min(tokens, Math.max(sharedHits, movedHits)) : 0
  return { inputTokens: tokens - hits, cacheReadTokens: hits, outputTokens: usage.outputTokens }
}

/**
 * The meter takes stock DSH's context for ours with the savings put back, which fails once only one of the two has been
 * compacted. What then separates its figures from the logged ones, in the group `stock`, is the effect of that.
 * @param {import('./counts.js').Counts} counts of one session
 */
export function countCompaction(counts) {
  /** @type {(sent: string, field: string) => number} */
  const rest = (sent, field) =>
    ITEMS.reduce(
      (chars, item) => chars - (counts[`net.${item}.${field}`] ?? 0),
      ((counts[`stock.${sent}`] ?? 0) - (counts[`sent.${sent}`] ?? 0)) * CHARS_PER_TOKEN,
    )
  count(counts, 'net.compaction', {
    chars: rest('tokens', 'chars'),
    uncachedChars: rest('uncachedTokens', 'uncachedChars'),
    writtenChars: rest('outputTokens', 'writtenChars'),
  })
}
