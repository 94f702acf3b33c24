// Stands in for the headless runner, which cannot resume: gives a stored session one more prompt, then exits.
export const inject = ['agents', 'sessions', 'agentDefaultModel']

async function prompt(ctx, { sessionId, task }) {
  await ctx.get('loader').await()
  const { provider, model } = ctx.agentDefaultModel.currentSelection()
  const { agent } = await ctx.agents.resume({ resumeSessionId: sessionId, agentOptions: { provider, model } })
  const content = [{ type: 'text', text: task }]
  agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
  await agent.whenIdle()
  await ctx.sessions.flush(agent.session)
  const { reason } = (agent.session.snapshotEvents?.() ?? agent.session.events).findLast(
    ({ type }) => type === 'turn/end',
  ).data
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
