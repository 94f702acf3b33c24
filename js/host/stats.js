// Joins js/stats/ to the host: counts live sessions, writes their counters, and offers `/pith` and the endpoints.
import { join } from 'node:path'
import { counterFileOf } from '../stats/counter-files.js'
import { buildReport } from '../stats/report.js'
import { tallyOf } from '../stats/tally.js'
import { createTotals } from '../stats/totals.js'
import { whyReadOnly } from './edits.js'

/** @import { Runtime } from './plugin.js' */
/** @import { SessionState } from './sessions.js' */

const QUIET_MS = 1500
/** A host that is never quiet must not hold on to every session that it has seen. */
const MAX_UNSAVED_SESSIONS = 16

/** @param {any} ctx @param {Runtime} runtime */
function createStats(ctx, { home, sessions, diagnostics }) {
  const unloading = new AbortController()
  const totals = createTotals(home, async function* (everything) {
    const { recountInWorker } = await import('./recount.js')
    const root = ctx.get('sessionPersistence')?.root ?? join(home, 'sessions')
    yield* recountInWorker({ home, root, everything }, unloading.signal)
  })
  /** @type {Set<SessionState>} */
  const unsaved = new Set()
  /** @type {NodeJS.Timeout | undefined} */
  let quietTimer
  let saved = Promise.resolve()

  function save() {
    saved = saved.then(async () => {
      for (const state of [...unsaved]) {
        unsaved.delete(state)
        const snapshot = { asOf: Date.now(), counts: tallyOf(state).counts() }
        await totals.save(counterFileOf(state.id), snapshot).catch((error) => diagnostics.fault('stats', error))
      }
    })
    return saved
  }

  sessions.observe((state, change) => {
    tallyOf(state).add(change)
    if (!unsaved.has(state) && unsaved.add(state).size >= MAX_UNSAVED_SESSIONS) save()
    quietTimer = quietTimer?.refresh() ?? setTimeout(save, QUIET_MS).unref()
  })
  ctx.effect(() => () => {
    clearTimeout(quietTimer)
    unloading.abort()
    return save()
  })

  return {
    /** @param {any} session */
    of: async (session) => buildReport(tallyOf(await sessions.of(session)).counts()),
    /** Every session of every host on this home. @param {boolean} [rebuild] */
    async all(rebuild) {
      await save()
      const { counts, problems } = await totals.read(rebuild)
      return buildReport(counts, problems.length)
    },
  }
}

/** @param {Runtime} runtime @param {any} session */
async function describeSession({ stats }, session) {
  const [{ present }, { toText }, { WORDS }] = await Promise.all([
    import('../stats/present.js'),
    import('../stats/text.js'),
    import('../stats/words.js'),
  ])
  const readOnly = whyReadOnly(session)
  return (
    toText(present(await stats.of(session), WORDS.en)) + (readOnly ? `\n\nNothing can be released: ${readOnly}.` : '')
  )
}

/** @param {any} ctx @param {Runtime} runtime */
export function mountStats(ctx, runtime) {
  runtime.stats = createStats(ctx, runtime)
  ctx.inject(['commands'], (/** @type {any} */ scope) => {
    scope.commands.register({
      name: 'pith',
      description: 'Show what was kept out of this session’s context',
      handler: async (/** @type {any} */ { agent }) => ({
        kind: 'success',
        text: await describeSession(runtime, agent.session),
      }),
    })
  })
  // Imported here, since a headless host has no page to serve.
  ctx.inject(['connection'], async (/** @type {any} */ scope) => {
    try {
      const { serveEndpoints } = await import('./endpoints.js')
      serveEndpoints(scope, runtime)
    } catch (error) {
      runtime.diagnostics.fault('endpoint', error)
    }
  })
}
