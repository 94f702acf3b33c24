// Plain Cordis with the host's real tool registry and nothing else, in this process.
import { importHost } from './install.js'
import { scratch } from './scratch.js'

// Windows cannot delete a scratch folder while a mounted plugin still watches it.
const running = new Set()
process.once('beforeExit', () => Promise.all([...running].map((stop) => stop())))

export const textOf = ({ content }) => content.map((block) => block.text ?? '').join('')

/**
 * Boots the registry, runs `before(ctx)`, and mounts the plugin with `config` unless `plugin` is false.
 * - `emit(name, output, args, extra)` runs a tool of that name that returns `output`: text, blocks, or
 *   `{ content, value }`. `run(name, args, extra)` runs a registered tool. Both give the registry's result;
 *   `extra` joins the call, as in `{ agent }`.
 * - `mount(config)` mounts the plugin (again) and gives its fiber.
 */
export async function startCordis({ config, home = scratch(), plugin = true, before } = {}) {
  const [{ Context }, prompt, tools] = await Promise.all(['cordis', 'dsh-system-prompt', 'dsh-tools'].map(importHost))
  const ctx = new Context()
  ctx.provide('dshHomePath', (...parts) => [home, ...parts].join('/'))
  await ctx.plugin(prompt.default)
  await ctx.plugin(tools.default)
  await before?.(ctx)

  async function mount(row) {
    const fiber = ctx.plugin(await import('../../js/index.js'), row)
    await fiber
    return { dispose: () => fiber.dispose() }
  }

  let calls = 0
  const { signal } = new AbortController()
  const run = (name, args = {}, extra) =>
    ctx.tools.execute({ name, arguments: args, callId: `call-${++calls}`, signal, ...extra })

  const outputs = new Map()
  function emit(name, output, args, extra) {
    if (!ctx.tools.get(name)) {
      ctx.tools.register({
        name,
        description: 'Returns what the test gave it.',
        parameters: { type: 'object' },
        output: { schema: {}, render: (_, { key }) => outputs.get(key).content },
        execute: async (_, { callId }) => ({ ...outputs.get(callId).value, key: callId }),
      })
    }
    const key = `call-${calls + 1}`
    const content = typeof output === 'string' ? [{ type: 'text', text: output }] : output
    outputs.set(key, Array.isArray(content) ? { content } : content)
    return run(name, args, extra).finally(() => outputs.delete(key))
  }

  const fiber = plugin ? await mount(config) : undefined
  function stop() {
    running.delete(stop)
    return ctx.fiber.dispose()
  }
  running.add(stop)
  return { ctx, home, fiber, mount, run, emit, stop }
}

/** Stands in for an agent, which plain Cordis does not have: `emit(name, output, args, agentOf('a'))`. */
export const agentOf = (id, header) => ({
  agent: { session: { id, header: { id, version: 0, ...header }, events: [] } },
})
