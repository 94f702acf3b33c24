// Makes a script report usage as a provider with a prompt cache would, at four characters a token.
import { messagesOf } from '../support/host.js'

const tokensOf = (text) => Math.ceil(text.length / 4)
const textOf = ({ text = '', calls = [] }) => text + calls.map(({ args }) => JSON.stringify(args)).join('')

/** Gives the script, to which turns may still be added, and the running totals of what it reported. */
export function metered(turns) {
  const totals = { requests: 0, tokens: 0, cachedTokens: 0, cost: 0 }
  let cached = []
  function script(request, requests) {
    const step = turns[requests.length - 1] ?? 'done'
    const answer = typeof step === 'function' ? step(request) : step
    const turn = typeof answer === 'string' ? { text: answer } : answer
    const parts = [JSON.stringify(request.tools), ...messagesOf(request).map(textOf)]
    const differs = parts.findIndex((part, index) => part !== cached[index])
    const [tokens, hits] = [parts, parts.slice(0, differs)].map((some) => tokensOf(some.join('')))
    const written = tokensOf(textOf(turn))
    cached = [...parts, textOf(turn)]
    totals.requests++
    totals.tokens += tokens
    totals.cachedTokens += hits
    totals.cost += hits + 50 * (tokens - hits) + 200 * written
    return { ...turn, usage: { prompt_tokens: tokens, prompt_cache_hit_tokens: hits, completion_tokens: written } }
  }
  return { script, totals }
}
