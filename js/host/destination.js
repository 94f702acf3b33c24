// Where the originals of a call's session go.
import { ID_CHARS } from '../history/marks.js'
import { sessionIdOf } from './lineage.js'

/** @type {(ctx: any, runtime: import('./plugin.js').Runtime, exec: any) => import('../trim/reduce.js').Destination} */
export function destinationFor(ctx, { store, sessions, diagnostics }, exec) {
  const session = exec.agent?.session
  const sessionId = sessionIdOf(session)
  return {
    store,
    sessionId,
    onFault: diagnostics.fault,
    idFor: async (hash) => (session ? (await sessions.of(session)).history.idFor(hash) : hash.slice(0, ID_CHARS)),
    async saveToHost(content) {
      const source = { kind: 'tool', toolName: exec.name, callId: exec.callId, label: 'result' }
      const request = { owner: { sessionId }, source, suggestedName: `${exec.name}.txt`, content }
      const saved = await ctx.get('spillStore')?.saveText(request)
      return saved && { locator: saved.locator, hint: saved.retrievalHint }
    },
  }
}
