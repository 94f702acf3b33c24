// A second plugin for the real host, with tools that reach what a scripted model cannot.
import { engine } from '../../../js/index.js'

export const inject = ['tools']

const IMAGE = {
  type: 'image',
  attachment: { attachmentId: 'a1', mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
}

export function apply(ctx) {
  const register = (name, execute, render = (_, text) => [{ type: 'text', text }]) =>
    ctx.tools.register({
      name,
      description: name,
      parameters: { type: 'object' },
      output: { schema: {}, render },
      execute,
    })

  register('engine_name', async () => engine)
  register('say', async ({ text }) => text)
  register(
    'picture',
    async ({ text }) => text,
    (_, text) => [{ type: 'text', text }, IMAGE],
  )
  // The scripted model's route takes no images, so it is shown the blocks of that tool's result instead.
  register('picture_blocks', async (args, { agent, signal }) => {
    const { content } = await ctx.tools.execute({
      name: 'picture',
      arguments: args,
      callId: 'picture-1',
      agent,
      signal,
    })
    return JSON.stringify(content.map((block) => (block.type === 'text' ? block.text.length : block)))
  })

  // Makes the engine's first look at a marked text throw.
  const { includes } = String.prototype
  String.prototype.includes = function (...args) {
    if (args[0] === '\x1b' && this.startsWith('BREAK THE ENGINE')) throw new Error('the engine broke')
    return includes.apply(this, args)
  }
}
