// The model's side of one recording: it answers each request with the next step, and scores what it was sent.
import { countTokens } from 'gpt-tokenizer'
import { readPacked } from '../data.js'
import { sum } from '../measure.js'
import { filler, PROMPT, RECORDED_TOOL, startsTurn } from './player.js'

/** DeepSeek Flash's prices, in cache hits. */
const PRICE = { miss: 50, output: 200 }
/** Its cache lasts "hours to days". */
const CACHE_MS = 6 * 3600_000
/** Stands for the system prompt and the host's own tool schemas, which the player leaves out. */
const BASE_TOKENS = 8000
const RECALL_TOKENS = { call: 100, answer: 1000 }
const LAST_ANSWER = { idleMs: 0, userTokens: 0, proseTokens: 0, calls: [], needs: [] }
const SUMMARY = { ...LAST_ANSWER, proseTokens: 2000 }

/** The tokenizer is quadratic in a word's length. */
const count = (text) => countTokens(text.replace(/\S{2000}/g, '$& '), { disallowedSpecial: new Set() })

const textOf = ({ content, tool_calls: calls = [] }) =>
  (typeof content === 'string' ? content : (content ?? []).map((block) => block.text).join('')) +
  calls.map((call) => call.function.arguments).join('')

const isHostsOrUsers = (text) =>
  text.startsWith(PROMPT) || text.startsWith('Current runtime context') || text.includes('<compacted-summary>')

export function modelFor(path) {
  const { steps, agent } = readPacked(path)
  if (steps.at(-1).calls.length > 0) steps.push(LAST_ANSWER)
  const score = { agent, requests: steps.length, carried: 0, peak: 0, cost: 0, lacking: 0, compactions: 0, rewrites: 0 }
  const counted = new Map()
  const tokensOf = (text) => counted.get(text) ?? counted.set(text, count(text)).get(text)
  let cached = []
  let next = 0

  /** @param {{ role?: string, text: string, tokens: number }[]} parts */
  function scoreRequest(parts, total) {
    const tokensIf = (test) => sum(parts.filter(test).map(({ tokens }) => tokens))
    // A plugin's notices count as results do.
    score.carried += tokensIf(({ role, text }) => role === 'tool' || (role === 'user' && !isHostsOrUsers(text)))
    score.overhead = tokensIf(({ role }) => role === 'system')
    score.peak = Math.max(score.peak, total)
    if (steps[next].needs.every((need) => parts.findLast(({ text }) => text.includes(need)))) return
    // What the model lacks costs it one more request, and the text that it gets back stays.
    score.lacking++
    score.cost += total + RECALL_TOKENS.call * PRICE.output + RECALL_TOKENS.answer * (PRICE.miss + steps.length - next)
  }

  function answer({ messages, tools = [] }) {
    const schemas = JSON.stringify(tools.filter((tool) => tool.function.description !== RECORDED_TOOL))
    const parts = [{ role: 'system', content: schemas }, ...messages].map((message) => {
      const text = textOf(message)
      return { role: message.role, text, tokens: tokensOf(text) }
    })
    const tokensUpTo = (end) => BASE_TOKENS + sum(parts.slice(0, end).map(({ tokens }) => tokens))
    const isCompaction = parts.at(-1).text.includes('acting as a compaction engine')
    const step = isCompaction ? SUMMARY : steps[next]
    const differs = cached.findIndex((text, at) => text !== parts[at]?.text)
    const total = tokensUpTo(parts.length)
    const hits = cached.length > 0 && step.idleMs < CACHE_MS ? tokensUpTo(differs < 0 ? cached.length : differs) : 0

    // A user's words within a turn ride on the model's, at no output price.
    const asides = startsTurn(steps, next) ? 0 : step.userTokens
    const text = `.${filler(step.proseTokens + asides)}`
    const said = text + step.calls.map(({ args }) => JSON.stringify(args)).join('')
    const written = tokensOf(said) - asides
    score.cost += hits + (total - hits) * PRICE.miss + written * PRICE.output

    if (isCompaction) score.compactions++
    else {
      scoreRequest(parts, total)
      score.rewrites += Number(differs >= 0)
      cached = [...parts.map((part) => part.text), said]
      next++
    }
    return {
      text,
      calls: step.calls.map(({ tool, args }) => ({ name: tool, args })),
      usage: { prompt_tokens: total, prompt_cache_hit_tokens: hits, completion_tokens: written },
    }
  }
  return { score, answer, isDone: () => next === steps.length }
}
