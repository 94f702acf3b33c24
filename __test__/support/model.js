// A scripted model on loopback that speaks streamed chat completions, as DSH 0.1 expects.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A turn that calls one tool. Join several with `together`. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] })
export const bash = (command, args) => call('bash', { command, description: 'Run a command', ...args })
export const together = (...turns) => ({ calls: turns.flatMap((turn) => turn.calls) })

/** The tool results that a request holds, oldest first. */
export const toolResults = ({ messages }) =>
  messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

function eventStream({ text = '', calls = [], usage }) {
  const toolCalls = calls.map(({ name, args }, index) => ({
    index,
    id: `call_${randomUUID().slice(0, 13)}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }))
  const delta = { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) }
  const last = {
    choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 10, ...usage },
  }
  const events = [JSON.stringify({ choices: [{ index: 0, delta }] }), JSON.stringify(last), '[DONE]']
  return events.map((data) => `data: ${data}\n\n`).join('')
}

/**
 * Each request takes the script's next turn: a final answer as a string, `{ text, calls, usage }`, or a function
 * `(request, requests)` that returns either. A script that is itself such a function answers every request.
 */
export async function startModel(script) {
  const requests = []
  const errors = []
  async function answer(incoming) {
    const request = await json(incoming)
    requests.push(request)
    const step = typeof script === 'function' ? script : script[requests.length - 1]
    const turn = (typeof step === 'function' ? await step(request, requests) : step) ?? 'done'
    return eventStream(typeof turn === 'string' ? { text: turn } : turn)
  }
  const server = createServer((incoming, response) =>
    answer(incoming).then(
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
