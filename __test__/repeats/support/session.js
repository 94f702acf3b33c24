// The host's agent loop in miniature, in this process, over its real tool registry and session log. The tools' texts
// are given by the test, in the host's wording.
import { randomUUID } from 'node:crypto'
import { startCordis, textOf } from '../../support/cordis.js'
import { importHost } from '../../support/install.js'
import { scratch } from '../../support/scratch.js'

export const sourceLines = (count, name = 'entry') =>
  Array.from({ length: count }, (_, n) => `export const ${name}${n + 1} = lookUp('${name}', ${n + 1}, options)`)

/** Each of these is a call: `{ name, args, output }`. An `output` that is an error is thrown. */
export function read(path, lines, { offset = 1, limit = 2000, ...more } = {}) {
  const page = lines.slice(offset - 1, offset - 1 + limit).map((line, n) => `${offset + n}: ${line}`)
  const last = offset + page.length - 1
  const footer =
    last < lines.length
      ? `(Showing lines ${offset}-${last} of ${lines.length}. Use offset=${last + 1} to continue.)`
      : `(End of file - total ${lines.length} lines)`
  const output = `<path>/work/${path}</path>\n<type>file</type>\n<content>\n${page.join('\n')}\n\n${footer}\n</content>`
  return { name: 'read', args: { file_path: path, offset, limit, ...more }, output }
}
export const shell = (command, lines, { name = 'bash', end = '\n', status = '' } = {}) => ({
  name,
  args: { command },
  output: lines.map((line) => line + end).join('') + status,
})
export const write = (path, lines) => ({
  name: 'write',
  args: { file_path: path, content: `${lines.join('\n')}\n` },
  output: 'Created file',
})
export const edit = (path, before, after, output = `The file ${path} has been updated successfully.`) => ({
  name: 'edit',
  args: { file_path: path, old_string: before.join('\n'), new_string: after.join('\n') },
  output,
})
export const idle = shell('true', ['(no output)'])

export async function startSession({ config, home = scratch() } = {}) {
  /** Every session so far, as `{ header, events }`. */
  const stored = new Map()
  let host
  let session
  let steps = 0
  /** The milliseconds from each call's start until its result was in the log. */
  const times = []

  async function boot(id, seed, meta) {
    await host?.stop()
    async function before(ctx) {
      await ctx.plugin((await importHost('dsh-session')).default)
      ctx.provide('sessionPersistence', { list: async () => [...stored.values()].map(({ header }) => header) })
    }
    host = await startCordis({ config, home, before })
    session = host.ctx.get('sessions').create(id, { seed, meta })
    stored.set(id, session)
  }
  await boot(randomUUID(), undefined, { cwd: '/work' })

  const append = (type, data) => session.append(type, data, { surfaceOp: 'append' })
  const resultEvents = () =>
    session.surface.nodes.map((seq) => session.events[seq]).filter(({ type }) => type === 'tool/result')

  /** Runs what comes before a request. `meanwhile` stands where the host's pruner does. */
  const prepare = (meanwhile, event = 'agent/pre-step') =>
    host.ctx.waterfall(event, { agent: { session }, messages: [], turn: 1, step: 2 }, async () => {
      meanwhile?.()
      return { kind: 'enter', messages: [] }
    })

  /** The model's answer to a request, and its calls. Returns their results. */
  async function answer(...calls) {
    const at = { turn: 1, step: ++steps }
    const asked = calls.map(({ name, args }) => ({ id: randomUUID(), name, arguments: JSON.stringify(args) }))
    const content = asked.map((block) => ({ type: 'tool-call', ...block }))
    const source = { kind: 'model', provider: 'scripted', model: 'scripted' }
    append('assistant/message', { ...at, message: { id: randomUUID(), role: 'assistant', content, source } })
    for (const { id, ...called } of asked) session.append('tool/call', { ...at, callId: id, ...called })
    const texts = []
    for (const [index, { name, args, output }] of calls.entries()) {
      const start = performance.now()
      const extra = { agent: { session } }
      const given =
        output instanceof Error
          ? {
              get value() {
                throw output
              },
            }
          : output
      const result = await (output === undefined ? host.run(name, args, extra) : host.emit(name, given, args, extra))
      const callId = asked[index].id
      const block = { type: 'tool-result', toolCallId: callId, content: result.content, isError: result.isError }
      const message = { id: randomUUID(), role: 'user', source: { kind: 'tool', callId }, content: [block] }
      append('tool/result', { ...at, message })
      times.push(performance.now() - start)
      texts.push(textOf(result))
    }
    return texts
  }

  return {
    home,
    times,
    prepare,
    answer,
    id: () => session.header.id,
    /** One request. Returns the last result. */
    async step(...calls) {
      await prepare()
      return (await answer(...calls)).at(-1)
    },
    /** The results as the next request would carry them. */
    results: () => resultEvents().map(({ data }) => textOf(data.message.content[0])),
    /** Cuts the middle out of a result, as the host's pruner does. */
    prune(index) {
      const { seq, data } = resultEvents().at(index)
      const [block] = data.message.content
      const text = textOf(block)
      const cut = `${text.slice(0, 400)}\n[pruned]\n${text.slice(400).slice(-100)}`
      const message = { ...data.message, content: [{ ...block, content: [{ type: 'text', text: cut }] }] }
      const surfaceOp = { op: 'replace', start: seq, end: seq }
      session.append('tool/result', { ...data, message }, { surfaceOp, sourceEventSeqs: [seq] })
    },
    /** Starts an empty session in the same host. */
    renew() {
      session = host.ctx.get('sessions').create(randomUUID(), { meta: { cwd: '/work' } })
    },
    restart: () => boot(session.header.id, session.events, session.header),
    fork: () =>
      boot(randomUUID(), session.events, {
        cwd: '/work',
        parentSession: session.header.id,
        seedLength: session.events.length,
      }),
    stop: () => host.stop(),
  }
}
