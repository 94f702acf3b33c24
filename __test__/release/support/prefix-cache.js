// A provider's prompt cache: a request hits for as many leading messages as it shares with an earlier one.
import { createHash } from 'node:crypto'

const roughTokens = (text) => Math.ceil(text.length / 4)

/** Returns `usageOf(request)`, in the provider's own fields. */
export function prefixCache(countTokens = roughTokens) {
  const cached = new Set()
  const sizes = new Map()
  return ({ tools = [], messages }) => {
    const usage = { prompt_tokens: 0, prompt_cache_hit_tokens: 0 }
    let prefix = ''
    for (const part of [tools, ...messages]) {
      const json = JSON.stringify(part)
      if (!sizes.has(json)) sizes.set(json, countTokens(part.role === 'tool' ? part.content : json))
      prefix = createHash('sha256').update(prefix).update(json).digest('hex')
      usage.prompt_tokens += sizes.get(json)
      if (cached.has(prefix)) usage.prompt_cache_hit_tokens += sizes.get(json)
      cached.add(prefix)
    }
    return usage
  }
}
