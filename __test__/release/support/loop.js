// The host's agent loop in miniature, in this process, over DSH 0.1's real tool registry and session class.
// It is for what takes many requests or many sessions.
import { randomUUID } from 'node:crypto'
import { startCordis, textOf } from '../../support/cordis.js'
import { importHost } from '../../support/install.js'

/** `step(name, args, output)` is one request that calls one tool: ours, or with `output` one that returns it. */
export async function startLoop({ config, contextWindow = 1e6, hits = true } = {}) {
  const host = await startCordis({
    config,
    before: async (ctx) => ctx.plugin((await importHost('dsh-session')).default),
  })
  const { ctx } = host
  const session = ctx.get('sessions').create()
  const agent = { session }
  const surface = (type, data) => session.append(type, data, { surfaceOp: 'append' })
  session.append('request/context', { provider: 'deepseek-official', model: 'scripted', contextWindow })
  const notices = []
  let steps = 0

  const preStep = (more) =>
    ctx.waterfall('agent/pre-step', { agent, messages: [], turn: 1, step: 2, ...more }, async () => ({
      kind: 'enter',
      messages: [],
    }))

  async function step(name, args = {}, output = undefined) {
    const at = { turn: 1, step: ++steps }
    for (const message of (await preStep()).messages) {
      notices.push({ step: steps, text: textOf(message) })
      surface('user/message', message)
    }
    const callId = `c${steps}`
    const called = { name, arguments: JSON.stringify(args) }
    surface('assistant/message', {
      ...at,
      message: { id: randomUUID(), role: 'assistant', content: [{ type: 'tool-call', id: callId, ...called }] },
      usage: { inputTokens: 1, outputTokens: 1, cacheReadTokens: hits ? 1 : 0 },
    })
    session.append('tool/call', { ...at, callId, ...called })
    const { content, isError } = await (output === undefined
      ? host.run(name, args, { agent })
      : host.emit(name, output, args, { agent }))
    const result = { type: 'tool-result', toolCallId: callId, content, isError }
    const message = { id: randomUUID(), role: 'user', source: { kind: 'tool', callId }, content: [result] }
    surface('tool/result', { ...at, message })
    return textOf(result)
  }

  async function wait(count) {
    for (let i = 0; i < count; i++) await step('read', {}, 'ok')
  }

  const results = () =>
    session
      .deriveMessages()
      .filter(({ source }) => source?.kind === 'tool')
      .map((message) => textOf(message.content[0]))

  return { ...host, session, step, wait, preStep, notices, results }
}
