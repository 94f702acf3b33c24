// Stands in for the headless runner, which cannot resume: gives a stored session one more prompt, then exits.
export const inject = ['agents', 'sessions', 'agentDefaultModel']

const eventsOf = (session) => session.snapshotEvents?.() ?? session.events

async function forkOf(ctx, { session }, agentOptions) {
  const events = eventsOf(session)
  const end = { type: 'session/end-seed', seq: events.length, time: Date.now(), data: { inherited: true } }
  const { agent } = await ctx.agents.create({
    sessionId: `fork-${crypto.randomUUID()}`,
    seed: [...events, end],
    inheritedEventCount: events.length,
    meta: { cwd: session.header.cwd, isSeeded: true },
    agentOptions,
  })
  return agent
}

async function prompt(ctx, { sessionId, task, asOrphan }) {
  await ctx.get('loader').await()
  const { provider, model } = ctx.agentDefaultModel.currentSelection()
  const agentOptions = { provider, model }
  const resumed = await ctx.agents.resume({ resumeSessionId: sessionId, agentOptions })
  const agent = asOrphan ? await forkOf(ctx, resumed.agent, agentOptions) : resumed.agent
  const content = [{ type: 'text', text: task }]
  agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
  do await agent.whenIdle()
  while (await ctx.get('subagents')?.waitForChildren?.(agent))
  await ctx.sessions.flush(agent.session)
  const { reason } = eventsOf(agent.session).findLast(({ type }) => type === 'turn/end').data
  if (reason.kind !== 'completed') throw new Error(`the turn ended with ${JSON.stringify(reason)}`)
}

export function apply(ctx, config) {
  const exit = ctx.get('appExit')
  prompt(ctx, config).then(
    () => exit(0),
    (error) => {
      console.error(error)
      exit(1)
    },
  )
}
