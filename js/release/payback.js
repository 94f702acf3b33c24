// When rewriting history is worth the prompt cache that it breaks. Pure arithmetic, in tokens.
import { CHARS_PER_TOKEN } from '../history/context.js'

/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */
/** @typedef {import('../config/index.js').Settings['release']} ReleaseSettings */
/** @typedef {{ savedTokens: number, tailTokens: number }} Cut what a batch removes, and what must be read again for it */

/** A tail this short costs next to nothing to read again. */
const TRIVIAL_TAIL_TOKENS = 8000
/** What a token of output costs, in uncached tokens of input, at DeepSeek Flash's prices. */
export const OUTPUT_TO_MISS_PRICE = 4

/** How many more requests a session can count on. @param {History} history @param {ReleaseSettings} settings */
export const horizonOf = ({ requests }, { paybackRequests }) => Math.min(paybackRequests, requests / 2)

/** One request without hits only shows a cache that was cold, and is warm now. @param {History} history */
export const hasNoCache = (history) => history.requestsWithoutHits >= 2

/**
 * For each result, the batch that starts with it and takes all those after it.
 * @param {History} history @param {Entry[]} entries in order of arrival
 * @param {(entry: Entry, index: number) => number} savedCharsOf
 * @returns {Cut[]}
 */
export function cutsOf(history, entries, savedCharsOf) {
  const { context } = history
  const sent = context.sentTokensFrom(entries.map(({ message }) => message.index))
  const cuts = new Array(entries.length)
  let savedTokens = 0
  for (let i = entries.length - 1; i >= 0; i--) {
    savedTokens += Math.round(savedCharsOf(entries[i], i) / CHARS_PER_TOKEN)
    const isCacheLost = hasNoCache(history) || entries[i].message.index >= context.rewrittenFrom
    cuts[i] = { savedTokens, tailTokens: isCacheLost ? 0 : Math.max(0, sent[i] - savedTokens) }
  }
  return cuts
}

/**
 * After how many requests a rewrite has paid for itself.
 * @param {Cut} cut @param {number} missToHitPrice
 * @param {number} [extraCost] anything else that it causes, in tokens at the hit price
 */
export const requestsToPayBack = ({ savedTokens, tailTokens }, missToHitPrice, extraCost = 0) =>
  savedTokens > 0 ? ((missToHitPrice - 1) * tailTokens + extraCost) / savedTokens : Infinity

/**
 * Why a batch that the model asked for should be applied now; undefined where it should wait.
 * @param {Cut} cut
 * @param {{ requested: boolean, crowded: boolean, horizon: number }} circumstances
 * @param {ReleaseSettings} settings
 */
export function reasonToRelease(cut, { requested, crowded, horizon }, { when, missToHitPrice }) {
  if (when === 'now') return 'configured'
  if (requested) return 'requested'
  if (crowded) return 'pressure'
  if (cut.tailTokens === 0) return 'cache-lost'
  if (requestsToPayBack(cut, missToHitPrice) <= horizon) return 'payback'
  if (cut.tailTokens < TRIVIAL_TAIL_TOKENS) return 'short-tail'
}

/**
 * The same for a batch of our own choosing. One comes up at nearly every request, so here no loss counts as trivial.
 * @param {Cut} cut
 * @param {{ usedTokens: number, limitTokens: number, horizon: number }} circumstances
 * @param {ReleaseSettings} settings
 */
export function reasonToReleaseUnasked(cut, { usedTokens, limitTokens, horizon }, { missToHitPrice }) {
  if (usedTokens >= limitTokens) return 'pressure'
  if (requestsToPayBack(cut, missToHitPrice) <= horizon) return 'payback'
}
