// A second plugin for the real host, with tools that reach what a scripted model cannot.
export const inject = ['tools', 'sessions']

/** Lets the log take one replacement and the price of the next, then kills the host. */
function dieInNextBatch(ctx, session) {
  const append = session.append.bind(session)
  let prices = 0
  session.append = (type, ...rest) => {
    if (prices === 2) throw new Error('the host is dying')
    const event = append(type, ...rest)
    if (type === 'compaction/prune' && ++prices === 2) {
      ctx.sessions.flush(session).then(() => process.kill(process.pid, 'SIGKILL'))
    }
    return event
  }
}

export function apply(ctx) {
  const register = (name, execute, more = []) =>
    ctx.tools.register({
      name,
      description: name,
      parameters: { type: 'object' },
      output: { schema: {}, render: (_, value) => [{ type: 'text', text: String(value ?? 'ok') }, ...more] },
      execute: async (args, exec) => (await execute(args, exec)) ?? null,
    })

  register('echo', ({ text }) => text)
  register('pressure', (_, { agent }) => {
    return ctx.get('sessionProjections').snapshot(agent.session).values.contextPressure.projectedTokens
  })
  // The scripted model's route takes no images; this block is not text either.
  register('mixed', () => 'a caption of some length\n'.repeat(200), [{ type: 'reasoning', text: 'not text' }])
  register('prune', (_, { agent }) => ctx.get('toolResultPruner').pruneSession(agent.session).pruned.length)
  register('die_in_next_batch', (_, { agent }) => dieInNextBatch(ctx, agent.session))
}
