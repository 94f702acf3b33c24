// Compiled by `npm run typecheck`, never run: lib.d.ts fits the real Cordis, and the JavaScript fits lib.d.ts.
import type { Context, Plugin } from '@deepseek-ai/cordis'
import * as pith from 'dsh-pith'
import * as implementation from '../../js/index.js'

implementation satisfies typeof pith
pith satisfies Plugin.Object<pith.Config>

export function mount(ctx: Context) {
  ctx.plugin(pith)
  ctx.plugin(pith, { thresholdChars: 8000, overrides: { bash: { tailChars: 2000 } }, release: { when: 'now' } })
  ctx.plugin(pith, { metrics: { enabled: true, onEvent: (event) => event.originalChars - event.outputChars } })
  // @ts-expect-error: not a number
  ctx.plugin(pith, { thresholdChars: '8000' })
  // @ts-expect-error: not one of the modes
  ctx.plugin(pith, { structuredOutput: { mode: 'short' } })
  // @ts-expect-error: belongs under `archive`
  ctx.plugin(pith, { keepTurns: 1 })
}

pith.trim('text', { command: 'npm test', config: { headChars: 0 } }) satisfies { text: string; changed: boolean }
pith.stripAnsi('text') satisfies string
pith.isJson('text') satisfies boolean
pith.engine satisfies 'native' | 'js'
// @ts-expect-error: takes text, not bytes
pith.trim(new Uint8Array())
