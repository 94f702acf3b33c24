// A DSH plugin that plays recordings: its tools return the recorded results, and it sends the user's prompts.
import { randomUUID } from 'node:crypto'
import { readPacked } from '../data.js'

export const inject = ['tools', 'agents', 'sessions', 'agentDefaultModel']

export const RECORDED_TOOL = 'Recorded.'
export const PROMPT = 'Go on.'

/** One token and four characters a word, which is also what the host estimates. */
export const filler = (tokens) => ' the'.repeat(tokens)
export const startsTurn = (steps, index) => index === 0 || steps[index - 1].calls.length === 0

/** The host's clock jumps over the recorded pauses. */
let skippedMs = 0

/** Registers the recordings' tools, and gives the function that loads one recording's results into them. */
function registerTools(ctx, names) {
  let waiting = []
  const byCallId = new Map()
  ctx.on('session/event', (_, { type, data }) => {
    if (type === 'tool/call') byCallId.set(data.callId, waiting.shift())
  })
  function execute(_, { callId }) {
    const { result, isError, pauseMs } = byCallId.get(callId)
    byCallId.delete(callId)
    skippedMs += pauseMs
    if (isError) throw new Error(result)
    return result
  }
  const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
  for (const name of names)
    ctx.tools.register({ name, description: RECORDED_TOOL, parameters: { type: 'object' }, output, execute })
  return (steps) => {
    waiting = steps.flatMap(({ calls }, step) =>
      calls.map((call, index) => ({ ...call, pauseMs: index === 0 ? (steps[step + 1]?.idleMs ?? 0) : 0 })),
    )
  }
}

async function play(ctx, paths) {
  const toolsOf = (path) => readPacked(path).steps.flatMap(({ calls }) => calls.map(({ tool }) => tool))
  const load = registerTools(ctx, new Set(paths.flatMap(toolsOf)))
  await ctx.get('loader').await()
  const { provider, model } = ctx.agentDefaultModel.currentSelection()
  for (const path of paths) {
    const { steps } = readPacked(path)
    load(steps)
    const handle = await ctx.agents.create({
      sessionId: `session-${randomUUID()}`,
      meta: { cwd: process.cwd() },
      agentOptions: { provider, model },
    })
    const { agent } = handle
    for (const [index, { idleMs, userTokens }] of steps.entries()) {
      if (!startsTurn(steps, index)) continue
      skippedMs += idleMs
      const content = [{ type: 'text', text: PROMPT + filler(userTokens) }]
      agent.followup({ id: randomUUID(), role: 'user', content, source: { kind: 'user' } })
      await agent.whenIdle()
      const { reason } = agent.session.events.findLast(({ type }) => type === 'turn/end').data
      if (reason.kind !== 'completed') throw new Error(`${path}, step ${index}: ${JSON.stringify(reason)}`)
    }
    await ctx.sessions.flush(agent.session)
    await handle.dispose()
  }
}

export function apply(ctx, { paths }) {
  const { now } = Date
  Date.now = () => now() + skippedMs
  const exit = ctx.get('appExit')
  play(ctx, paths).then(
    () => exit(0),
    (error) => {
      console.error(error)
      exit(1)
    },
  )
}
