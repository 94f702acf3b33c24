// DSH 0.1's own session class beside its tool registry, in this process, with no agent loop: the test logs the calls.
import { randomUUID } from 'node:crypto'
import { startCordis, textOf } from '../support/cordis.js'
import { importHost } from '../support/install.js'

export async function startSession(config) {
  const { default: sessions } = await importHost('dsh-session')
  const host = await startCordis({ config, before: (ctx) => ctx.plugin(sessions) })
  const session = host.ctx.get('sessions').create()
  const agent = { agent: { session } }
  const at = { turn: 1, step: 1 }
  const recall = async (args) => textOf(await host.run('context_recall', args, agent))

  /** Logs a call that returns `output`, and gives what the model sees and the event that holds it. */
  async function result(name, args, output) {
    const callId = randomUUID()
    session.append('tool/call', { ...at, callId, name, arguments: JSON.stringify(args) })
    const { content } = await host.emit(name, output, args, agent)
    const block = { type: 'tool-result', toolCallId: callId, content, isError: false }
    const message = { id: randomUUID(), role: 'user', source: { kind: 'tool', callId }, content: [block] }
    const { seq } = session.append('tool/result', { ...at, message }, { surfaceOp: 'append' })
    return { text: textOf({ content }), seq }
  }

  /** Replaces a result's text, as the host's pruner does. */
  function prune(seq, text) {
    const data = structuredClone(session.events[seq].data)
    data.message.content[0].content = [{ type: 'text', text }]
    session.append('tool/result', data, { surfaceOp: { op: 'replace', start: seq, end: seq }, sourceEventSeqs: [seq] })
  }

  /** Puts a summary in place of all that is in the context, as the host's compaction does. */
  function compact() {
    const nodes = [...session.surface.nodes]
    const summary = { id: randomUUID(), role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: '.' }] }
    const surfaceOp = { op: 'replace', start: nodes[0], end: nodes.at(-1) }
    session.append('user/message', summary, { surfaceOp, sourceEventSeqs: nodes })
  }

  return { ...host, recall, result, prune, compact }
}

/** A page of a file as `read` gives it. */
export const readResult = (path, lines, first = 1) =>
  `<path>${path}</path>\n<type>file</type>\n<content>\n${lines.map((line, n) => `${first + n}: ${line}`).join('\n')}\n\n(End of file - total ${first + lines.length - 1} lines)\n</content>`
