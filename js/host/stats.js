// Joins js/stats/ to the host: counts live sessions, writes their counters, and offers `/pith` and the endpoints.
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { OWN_TOOLS } from '../history/marks.js'
import { counterFileOf, counterPath, rootTag } from '../stats/counter-files.js'
import { buildReport } from '../stats/report.js'
import { tallyOf } from '../stats/tally.js'
import { createTotals } from '../stats/totals.js'
import { ignoreMissing, writePrivate } from '../store/files.js'

/** @import { Runtime } from './plugin.js' */
/** @import { SessionState } from './sessions.js' */
/** @typedef {ReturnType<typeof createStats>} Stats */

const QUIET_MS = 1500
/** A host that is never quiet must not hold on to every session that it has seen. */
const MAX_UNSAVED_SESSIONS = 16
const SWEEP_EVERY_MS = 24 * 3600_000

/** What our tools add to each of an agent's requests. @param {any} ctx @param {any} agent */
export function schemaChars(ctx, agent) {
  const tools = OWN_TOOLS.flatMap((name) => ctx.tools.get(name, agent) ?? [])
  return JSON.stringify(tools.map(({ name, description, parameters }) => ({ name, description, parameters }))).length
}

/** @param {any} ctx @param {Runtime} runtime */
function createStats(ctx, { home, sessions, diagnostics, settings }) {
  const unloading = new AbortController()
  /** Undefined where the host keeps its logs in something other than files. @returns {string | undefined} */
  const logRoot = () => ctx.get('sessionPersistence')?.root

  /** @type {typeof import('./log-worker.js').inWorker} */
  async function* readLogs(job, input) {
    const { inWorker } = await import('./log-worker.js')
    yield* inWorker(job, { home, root: logRoot() ?? join(home, 'sessions'), ...input }, unloading.signal)
  }

  const totals = createTotals(home, (everything) => readLogs('recount', { everything }))
  /** @type {Set<SessionState>} */
  const unsaved = new Set()
  /** @type {NodeJS.Timeout | undefined} */
  let quietTimer
  let saved = Promise.resolve()

  function save() {
    const root = logRoot()
    saved = saved.then(async () => {
      for (const state of [...unsaved]) {
        unsaved.delete(state)
        const asOf = Date.now()
        const snapshot = { asOf, activeAt: asOf, root: root && rootTag(root), counts: tallyOf(state).counts() }
        await totals.save(counterFileOf(state.id), snapshot).catch((error) => diagnostics.fault('stats', error))
      }
    })
    return saved
  }

  async function sweepIfDue() {
    const stamp = counterPath(home, 'swept')
    const last = await stat(stamp).catch(ignoreMissing)
    if (!logRoot() || (last && Date.now() - last.mtimeMs < SWEEP_EVERY_MS)) return
    await writePrivate(stamp, '')
    if (last) await readLogs('sweep', {}).next()
  }

  const whenQuiet = () =>
    save()
      .then(sweepIfDue)
      .catch((error) => unloading.signal.aborted || diagnostics.fault('stats', error))

  sessions.observe((state, change) => {
    tallyOf(state).add(change)
    if (!unsaved.has(state) && unsaved.add(state).size >= MAX_UNSAVED_SESSIONS) save()
    quietTimer = quietTimer?.refresh() ?? setTimeout(whenQuiet, QUIET_MS).unref()
  })
  // The host logs a header before a session's first request in each run, and whenever its tools change.
  ctx.on('session/event', (/** @type {any} */ session, /** @type {any} */ { type }) => {
    if (type !== 'request/header') return
    sessions
      .of(session)
      .then((state) => tallyOf(state).offer(schemaChars(ctx, ctx.get('agents')?.get(session.header.id))))
      .catch((error) => diagnostics.fault('stats', error))
  })
  ctx.effect(() => () => {
    clearTimeout(quietTimer)
    unloading.abort()
    return save()
  })

  /** @type {typeof buildReport} */
  const report = (counts, unreadable) => buildReport(counts, unreadable, settings().release)
  /** @param {boolean} [rebuild] */
  const readTotals = (rebuild) => save().then(() => totals.read(rebuild))

  return {
    report,
    readLogs,
    /** @param {any} session */
    of: async (session) => report(tallyOf(await sessions.of(session)).counts()),
    /** Every session of every host on this home. @param {boolean} [rebuild] */
    all: (rebuild) => readTotals(rebuild).then(({ counts, problems }) => report(counts, problems.length)),
    /** The same, one by one. */
    snapshots: () => readTotals().then(() => [...totals.parts]),
  }
}

/** @param {any} ctx @param {Runtime} runtime */
export function mountStats(ctx, runtime) {
  runtime.stats = createStats(ctx, runtime)
  const setCommandLocale = offerCommand(ctx, runtime)
  // Imported here, since a headless host has no page to serve.
  ctx.inject(['connection'], async (/** @type {any} */ scope) => {
    try {
      const { serveEndpoints } = await import('./endpoints.js')
      serveEndpoints(scope, runtime, setCommandLocale)
    } catch (error) {
      runtime.diagnostics.fault('endpoint', error)
    }
  })
}

/** The host tells a command nothing of the browser's language, so the page's script does. @param {any} ctx @param {Runtime} runtime */
function offerCommand(ctx, runtime) {
  let locale = process.env.LC_ALL || process.env.LANG
  ctx.inject(['commands'], (/** @type {any} */ scope) => {
    scope.commands.register({
      name: 'pith',
      description: 'What Pith saved here, or an original · 节省统计或原文',
      input: { hint: '[ID [LINES]]' },
      handler: async (/** @type {any} */ { agent, rawInput }) =>
        (await import('./pith-command.js')).answerCommand(runtime, agent.session, rawInput, locale),
    })
  })
  return (/** @type {string} */ spoken) => {
    locale = spoken
  }
}
