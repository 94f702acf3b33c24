// The outlines of the sessions that were last at work, each made again only when its counters have changed.
import { setTimeout } from 'node:timers/promises'
import { counterFileOf } from '../stats/counter-files.js'
import { loggedEvents } from './events.js'
import { outlineOf } from './outlines.js'

/** @import { Outline } from './outlines.js' */
/** @typedef {Outline & { activeAt: number, report: import('../stats/report.js').Report }} RecentSession */
/** @typedef {{ sessions: RecentSession[], isLoading: boolean }} RecentSessions newest first */
/** @typedef {{ asOf: number, outline?: Outline }} Slot */

const MAX_SESSIONS = 20
/** Long logs take seconds to read. The newest come first, so an answer need not wait for the rest. */
const PATIENCE_MS = 250

/**
 * @param {any} ctx
 * @param {import('./plugin.js').Runtime} runtime
 * @returns {() => Promise<RecentSessions>}
 */
export function followRecentSessions(ctx, runtime) {
  /** @type {import('./stats.js').Stats} */
  const stats = runtime.stats
  /** By counter file. @type {Map<string, Slot>} */
  let slots = new Map()
  /** @type {Set<Promise<unknown>>} */
  const loading = new Set()

  /** @param {Map<string, Slot>} stale */
  async function fill(stale) {
    for (const session of ctx.get('sessions')?.list() ?? []) {
      const file = counterFileOf(session.header.id)
      const slot = stale.get(file)
      if (slot) slot.outline = outlineOf(await runtime.sessions.of(session), loggedEvents(session))
      stale.delete(file)
    }
    if (stale.size === 0) return
    for await (const outline of stats.readLogs('outline', { files: [...stale.keys()] }))
      Object.assign(stale.get(counterFileOf(outline.id)) ?? {}, { outline })
  }

  return async () => {
    const latest = (await stats.snapshots())
      .filter(([, { activeAt, counts }]) => activeAt && counts['session.count'])
      .sort(([, a], [, b]) => Number(b.activeAt) - Number(a.activeAt))
      .slice(0, MAX_SESSIONS)
    const before = slots
    slots = new Map()
    /** @type {Map<string, Slot>} */
    const stale = new Map()
    for (const [file, { asOf }] of latest) {
      const slot = before.get(file) ?? { asOf: 0 }
      if (slot.asOf !== asOf) stale.set(file, Object.assign(slot, { asOf }))
      slots.set(file, slot)
    }
    if (stale.size > 0) {
      /** @type {Promise<unknown>} */
      const filling = fill(stale)
        .catch((error) => runtime.diagnostics.fault('stats', error))
        .then(() => loading.delete(filling))
      loading.add(filling)
    }
    if (loading.size > 0) await Promise.race([Promise.all(loading), setTimeout(PATIENCE_MS, undefined, { ref: false })])
    const sessions = latest.flatMap(([file, { activeAt = 0, counts }]) => {
      const outline = slots.get(file)?.outline
      return outline ? { ...outline, activeAt, report: stats.report(counts) } : []
    })
    return { sessions, isLoading: loading.size > 0 }
  }
}
