// A provider's prompt cache: a request hits for as many leading messages as it shares with an earlier one.
import { createHash } from 'node:crypto'
import { messagesOf } from '../../support/model.js'

/** Returns `usageOf(request)`, in the provider's own fields. */
export function prefixCache() {
  const cached = new Set()
  return (request) => {
    const usage = { prompt_tokens: 0, prompt_cache_hit_tokens: 0 }
    let prefix = ''
    for (const part of [request.tools ?? [], ...messagesOf(request)]) {
      const json = JSON.stringify(part)
      const tokens = Math.ceil(json.length / 4)
      prefix = createHash('sha256').update(prefix).update(json).digest('hex')
      usage.prompt_tokens += tokens
      if (cached.has(prefix)) usage.prompt_cache_hit_tokens += tokens
      cached.add(prefix)
    }
    return usage
  }
}
