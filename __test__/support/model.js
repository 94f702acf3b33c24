// A scripted model on loopback that streams chat completions to DSH 0.1, and Anthropic-style messages to 0.2.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A turn that calls one tool. Join several with `together`. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] })
export const bash = (command, args) => call('bash', { command, description: 'Run a command', ...args })
export const together = (...turns) => ({ calls: turns.flatMap((turn) => turn.calls) })

const textIn = (content) => (typeof content === 'string' ? content : content.map((block) => block.text ?? '').join(''))

/**
 * A request's messages, the same in either wire format: `{ role, text, calls }`, where a result has the role `tool`,
 * and each text block of a user's message stands alone.
 */
export function messagesOf({ system, messages }) {
  return [...(system ? [{ role: 'system', content: system }] : []), ...messages].flatMap(
    ({ role, content, tool_calls: calls = [] }) => {
      const blocks = Array.isArray(content) ? content : [{ text: content ?? '' }]
      if (role === 'user') {
        return blocks.map((block) =>
          block.type === 'tool_result'
            ? { role: 'tool', text: textIn(block.content) }
            : { role, text: textIn([block]) },
        )
      }
      if (role !== 'assistant') return { role, text: textIn(blocks) }
      const uses = blocks.filter(({ type }) => type === 'tool_use').map(({ name, input }) => ({ name, args: input }))
      const functions = calls.map((one) => ({ name: one.function.name, args: JSON.parse(one.function.arguments) }))
      return { role, text: textIn(blocks), calls: [...uses, ...functions] }
    },
  )
}

/** The tool results that a request holds, oldest first. */
export const toolResults = (request) => messagesOf(request).flatMap(({ role, text }) => (role === 'tool' ? text : []))

/** The names of the tools that a request offers. */
export const toolNames = ({ tools = [] }) => tools.map((tool) => (tool.function ?? tool).name)

/**
 * Makes a script of a generator, which yields turns and gets back `{ results, last, request }` of the request that
 * follows each. What it returns goes to `onEnd`.
 */
export function conversation(turns, onEnd) {
  return (request) => {
    const results = toolResults(request)
    const { value, done } = turns.next({ results, last: results.at(-1), request })
    if (!done) return value
    onEnd?.(value)
  }
}

const newCallId = () => `call_${randomUUID().slice(0, 13)}`

function messageStream({ text, calls = [], usage }) {
  const blocks = calls.map(({ name, args }) => [
    { type: 'tool_use', id: newCallId(), name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(args) },
  ])
  if (text)
    blocks.unshift([
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ])
  const hits = usage.prompt_cache_hit_tokens
  const input = { input_tokens: usage.prompt_tokens - (hits ?? 0), cache_read_input_tokens: hits, output_tokens: 0 }
  const events = [
    {
      type: 'message_start',
      message: { id: randomUUID(), type: 'message', role: 'assistant', content: [], usage: input },
    },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: usage.completion_tokens },
    },
    { type: 'message_stop' },
  ]
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}

function completionStream({ text = '', calls = [], usage }) {
  const toolCalls = calls.map(({ name, args }, index) => ({
    index,
    id: newCallId(),
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }))
  const delta = { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) }
  const last = {
    choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
    usage,
  }
  const events = [JSON.stringify({ choices: [{ index: 0, delta }] }), JSON.stringify(last), '[DONE]']
  return events.map((data) => `data: ${data}\n\n`).join('')
}

/**
 * Each request takes the script's next turn: a final answer as a string, `{ text, calls, usage }`, or a function
 * `(request, requests)` that returns either. A script that is itself such a function answers every request.
 * `usage` is `{ prompt_tokens, prompt_cache_hit_tokens, completion_tokens }` in either wire format.
 */
export async function startModel(script) {
  const requests = []
  const errors = []
  async function answer(incoming) {
    const request = await json(incoming)
    requests.push(request)
    const step = typeof script === 'function' ? script : script[requests.length - 1]
    const turn = (typeof step === 'function' ? await step(request, requests) : step) ?? 'done'
    const reply = typeof turn === 'string' ? { text: turn } : turn
    const stream = incoming.url.includes('/messages') ? messageStream : completionStream
    return stream({ ...reply, usage: { prompt_tokens: 100, completion_tokens: 10, ...reply.usage } })
  }
  const server = createServer((incoming, response) =>
    incoming.method !== 'POST'
      ? response.writeHead(404).end('{}')
      : answer(incoming).then(
          (body) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(body),
          (error) => {
            errors.push(error)
            // The host retries a 500, but not a 400.
            response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }))
          },
        ),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => server.close().closeAllConnections()
  return { url: `http://127.0.0.1:${server.address().port}`, requests, errors, close }
}
