// The size above which the host's spill policy cuts a result: bytes on DSH 0.1, estimated tokens on 0.2.
// It is read from the running policy, since a profile can change or remove it.
import { CHARS_PER_TOKEN } from '../history/context.js'

const ACTIVE = 2
const BLOCK_TOKENS = 4

/** @typedef {{ state: number, config?: { maxInlineBytes?: number, maxInlineTokens?: number } }} Fiber */

/**
 * Returns the function that gives a text's size as a share of the tightest cap: above 1 it does not fit, and with
 * no policy it is 0. The byte cap leaves a text beside images alone.
 * @param {any} ctx
 * @returns {(text: string, besideImages?: boolean) => number}
 */
export function createOverflow(ctx) {
  /** Looked up again after any plugin comes or goes. @type {Fiber[] | undefined} */
  let policies
  const forget = () => {
    policies = undefined
  }
  ctx.on('internal/plugin', forget, { global: true })

  return (text, besideImages = false) => {
    policies ??= [...ctx.registry.values()].flatMap(({ name, fibers }) => (name === 'spill-policy' ? [...fibers] : []))
    let share = 0
    for (const { state, config } of policies) {
      if (state !== ACTIVE) continue
      if (typeof config?.maxInlineBytes === 'number' && !besideImages) {
        share = Math.max(share, Buffer.byteLength(text) / Math.max(1, config.maxInlineBytes))
      }
      if (typeof config?.maxInlineTokens === 'number') {
        const tokens = Math.ceil(text.length / CHARS_PER_TOKEN) + BLOCK_TOKENS
        share = Math.max(share, tokens / Math.max(1, config.maxInlineTokens))
      }
    }
    return share
  }
}
