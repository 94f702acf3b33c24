// The host's agent loop in miniature, in this process, over the real tool registry. DSH 0.2 cannot run here, so
// its session is a stand-in that keeps the rules of its source; DSH 0.1's is the real class.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { startCordis, textOf } from '../../support/cordis.js'
import { importHost } from '../../support/install.js'

const messageOf = ({ data }) => data.message ?? data

/** Log format 4: no `events`, `startSeq` and `endSeq`, no `plugin` source, and edits only inside a turn. */
function standInSession(ctx, version) {
  const log = []
  const nodes = []
  const session = {
    header: { id: randomUUID(), version },
    inheritedEventCount: 0,
    surface: { nodes },
    snapshotEvents: () => [...log],
    deriveMessages: () => nodes.map((seq) => messageOf(log[seq])),
    append(type, data, { surfaceOp, sourceEventSeqs } = {}) {
      const event = { type, seq: log.length, data: JSON.parse(JSON.stringify(data)), ...(surfaceOp && { surfaceOp }) }
      assert.notEqual(data.source?.kind, 'plugin')
      if (surfaceOp === 'append') nodes.push(event.seq)
      else if (surfaceOp) {
        const [seq] = sourceEventSeqs
        assert.deepEqual(surfaceOp, { op: 'replace', startSeq: seq, endSeq: seq })
        assert.deepEqual(log.at(-1).data.shadowedRange, { start: seq, end: seq })
        const bare = ({ message, ...rest }) => ({ ...rest, ...message, content: null })
        if (type === 'tool/result') assert.deepEqual(bare(event.data), bare(log[seq].data))
        nodes[nodes.indexOf(seq)] = event.seq
      }
      log.push(event)
      ctx.emit('session/event', session, event)
      return event
    },
  }
  return session
}

function resultMessage(version, callId, { content, isError }) {
  const common = { id: randomUUID(), source: { kind: 'tool', callId } }
  const result = { toolCallId: callId, content, isError }
  return version === 0
    ? { ...common, role: 'user', content: [{ type: 'tool-result', ...result }] }
    : { ...common, role: 'tool', ...result }
}

/** `step(name, args, output)` is one request that calls one tool: ours, or with `output` one that returns it. */
export async function startLoop({
  version = 0,
  config,
  provider = 'deepseek-official',
  contextWindow = 1e6,
  hits = true,
} = {}) {
  const before = async (ctx) => version === 0 && ctx.plugin((await importHost('dsh-session')).default)
  const host = await startCordis({ config, before })
  const { ctx } = host
  const session = version === 0 ? ctx.get('sessions').create() : standInSession(ctx, version)
  const agent = { session }
  const surface = (type, data) => session.append(type, data, { surfaceOp: 'append' })
  session.append('request/context', { provider, model: 'scripted', contextWindow })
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
      notices.push({ step: steps, text: textOf(message), source: message.source })
      surface('user/message', message)
    }
    const callId = `c${steps}`
    const called = { name, arguments: JSON.stringify(args) }
    const message = { id: randomUUID(), role: 'assistant', content: [{ type: 'tool-call', id: callId, ...called }] }
    surface('assistant/message', {
      ...at,
      message,
      usage: { inputTokens: 1, outputTokens: 1, cacheReadTokens: hits ? 1 : 0 },
    })
    session.append('tool/call', { ...at, callId, ...called })
    const result = await (output === undefined
      ? host.run(name, args, { agent })
      : host.emit(name, output, args, { agent }))
    surface('tool/result', { ...at, message: resultMessage(version, callId, result) })
    return textOf(result)
  }

  async function wait(count) {
    for (let i = 0; i < count; i++) await step('read', {}, 'ok')
  }

  const results = () =>
    session
      .deriveMessages()
      .filter(({ source }) => source?.kind === 'tool')
      .map((message) => textOf(version === 0 ? message.content[0] : message))

  return { ...host, session, step, wait, preStep, notices, results }
}
