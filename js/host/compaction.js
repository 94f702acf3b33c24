// When the host would start to prune and summarise a session, worked out as its compaction plugin does.
import { USUAL_LIMIT_SHARE } from '../release/queue.js'

/** @import { History } from '../history/index.js' */

/** Our estimate can miss the tools' schemas and images. The meter copies the whole context, so it is asked only this near. */
const ESTIMATE_DOUBT_TOKENS = 32_000

/** The size at which the host compacts. @param {any} ctx @param {any} agent @param {History} history */
export function compactionLimit(ctx, agent, { windowTokens }) {
  // A web preset has a compaction service of its own.
  const { config } = ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction') ?? {}
  const { provider, model, maxTokens = 0 } = agent.session.requestHeader?.()?.config ?? {}
  const policy = config?.modelPolicies?.find((/** @type {any} */ it) => it.provider === provider && it.model === model)
  const share = Math.floor(windowTokens * (policy?.thresholdRatio ?? config?.thresholdRatio ?? USUAL_LIMIT_SHARE))
  // Only DSH 0.2 keeps headroom, and it does not compact at all where that leaves nothing.
  const budget = windowTokens - maxTokens - (policy?.headroomTokens ?? config?.headroomTokens ?? Infinity)
  return budget > 0 ? Math.min(share, budget) : share
}

/**
 * The context's size by the host's own meter, if that has reached the limit.
 * @param {any} ctx @param {any} session @param {{ history: History, limitTokens: number }} state
 * @returns {number | undefined}
 */
export function tokensOverLimit(ctx, session, { history, limitTokens }) {
  if (history.contextTokens + ESTIMATE_DOUBT_TOKENS < limitTokens) return undefined
  const tokens = ctx.get('tokenMeter')?.measure(session).totalTokens ?? history.contextTokens
  return tokens >= limitTokens ? tokens : undefined
}
