// Builds what the plugin's parts share, and mounts them on the host.
import { resolve } from 'node:path'
import { dshHome, followSettings, settingsAt } from '../config/file.js'
import { createDiagnostics } from '../stats/diagnostics.js'
import { readLedger } from '../store/ledger.js'
import { createStore } from '../store/originals.js'
import { createAvailability } from './availability.js'
import { createOverflow } from './caps.js'
import { createLineage } from './lineage.js'
import { mountRecall } from './recall-tool.js'
import { mountRelease } from './release.js'
import { createSessions } from './sessions.js'
import { createSources } from './sources.js'
import { mountStats } from './stats.js'
import { mountTrimming } from './trimming.js'

/** @typedef {import('../config/index.js').Settings} Settings */
/**
 * @typedef {object} Runtime
 * @property {string} home
 * @property {Settings} profile the profile's row over the defaults, without pith.json
 * @property {() => Settings} settings those in force now
 * @property {() => Settings} recentSettings the same with no I/O; it may lag an edit by a moment
 * @property {import('../store/originals.js').Store} store
 * @property {import('../stats/diagnostics.js').Diagnostics} diagnostics
 * @property {ReturnType<typeof createOverflow>} overflow above 1, the host would cut the text
 * @property {(session: any) => Promise<string[]>} lineage
 * @property {ReturnType<typeof createSessions>} sessions
 * @property {ReturnType<typeof createSources>} sourceOf whose output a result carries
 * @property {() => import('./availability.js').Unavailable[]} unavailable the features that this host cannot support
 * @property {(session: any) => void} onSession
 * @property {any} [stats] set by `mountStats`
 */

/**
 * Throws on a bad profile, as the host's own plugins do; nothing after that does.
 * @param {any} ctx
 * @param {unknown} config
 */
export function start(ctx, config) {
  const home = resolve(ctx.get('dshHomePath')?.() ?? dshHome())
  const profile = settingsAt(home, config)
  const diagnostics = createDiagnostics(home, ctx.logger)
  const file = followSettings(home, profile, (error) => diagnostics.fault('settings', error))
  ctx.effect(() => () => {
    file.close()
    return diagnostics.flush()
  })
  const runtime = /** @type {Runtime} */ ({
    home,
    profile,
    settings: file.current,
    recentSettings: file.recent,
    diagnostics,
    store: createStore(home, file.current, diagnostics.fault),
    overflow: createOverflow(ctx),
    lineage: createLineage(ctx, (id) => readLedger(home, id), diagnostics.fault),
    sourceOf: createSources(ctx),
    ...createAvailability(ctx, home, diagnostics.fault),
  })
  runtime.sessions = createSessions(ctx, runtime)
  mountTrimming(ctx, runtime)
  mountRecall(ctx, runtime)
  for (const [where, mount] of Object.entries({ release: mountRelease, stats: mountStats })) {
    try {
      mount(ctx, runtime)
    } catch (error) {
      diagnostics.fault(where, error)
    }
  }
  return runtime
}
