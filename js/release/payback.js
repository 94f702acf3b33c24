// When rewriting history is worth the prompt cache that it breaks. Pure arithmetic, in tokens.

/** A tail this short costs next to nothing to read again. */
const TRIVIAL_TAIL_TOKENS = 8000

/**
 * After how many requests a rewrite has paid for itself.
 * @param {{ savedTokens: number, tailTokens: number }} cut what it removes, and what is left after its first edit
 * @param {number} missToHitPrice
 * @param {number} [extraCost] anything else that it causes, in tokens at the hit price
 */
export const requestsToPayBack = ({ savedTokens, tailTokens }, missToHitPrice, extraCost = 0) =>
  savedTokens > 0 ? ((missToHitPrice - 1) * tailTokens + extraCost) / savedTokens : Infinity

/**
 * Why a batch that starts at one point should be applied now; undefined where it should wait.
 * @param {{ savedTokens: number, tailTokens: number, requested: boolean, cacheLost: boolean, fullness: number }} cut
 *   `fullness` is the share of the window in use
 * @param {import('../config/index.js').Settings['release']} settings
 */
export function reasonToRelease(cut, { when, missToHitPrice, paybackRequests, pressure }) {
  if (when === 'now') return 'configured'
  if (cut.requested) return 'requested'
  if (cut.fullness > pressure) return 'pressure'
  if (cut.cacheLost) return 'cache-lost'
  if (requestsToPayBack(cut, missToHitPrice) <= paybackRequests) return 'payback'
  if (cut.tailTokens < TRIVIAL_TAIL_TOKENS) return 'short-tail'
}
