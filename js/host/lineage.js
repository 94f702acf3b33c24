// Whose saved output a session may read: its own, and that of the sessions it was forked from.
import { digest } from '../engine/index.js'
import { DELIVERED_CHARS } from '../history/marks.js'
import { inheritedCount, loggedEvents, readEvent, whyUnreadable } from './events.js'

/** @typedef {(sessionId: string) => Promise<import('../store/ledger.js').LedgerRecord[]>} LedgerReader */

/** Calls that come with no agent, as in plain Cordis, share one session. */
const NO_SESSION = 'none'

/** @param {any} session */
export const sessionIdOf = (session) => /** @type {string} */ (session?.header.id ?? NO_SESSION)

/** 0.1 lists stored sessions as headers, 0.2 as snapshots that hold them. @param {any} listed */
const headerOf = (listed) => listed.header ?? listed

/** A plain subagent has a parent too, but starts empty. Format 0 marks a fork with `seedLength`, later ones with `isSeeded`. */
export const isFork = (/** @type {any} */ header) => header.isSeeded || header.seedLength > 0

/**
 * The sessions that saved the originals of a fork's inherited results, by what their ledgers say they delivered.
 * @param {any} session
 * @param {Set<string>} candidates
 * @param {LedgerReader} ledgerOf
 */
async function saversOfInherited(session, candidates, ledgerOf) {
  const inherited = whyUnreadable(session) ? [] : loggedEvents(session).slice(0, inheritedCount(session))
  /** @type {Map<string, { loggedAt: number, saver?: string, gap: number }>} */
  const results = new Map()
  for (const logged of inherited) {
    const event = logged.type === 'tool/result' ? readEvent(logged) : undefined
    if (event?.type !== 'result') continue
    results.set(digest(event.text).slice(0, DELIVERED_CHARS), { loggedAt: logged.time, gap: Infinity })
  }
  for (const sessionId of candidates) {
    for (const { saved, delivered, time = 0 } of await ledgerOf(sessionId)) {
      const result = saved && results.get(delivered)
      // A stranger may have delivered the same text, but not at the same moment.
      const gap = result && Math.abs(result.loggedAt - time)
      if (result && gap < result.gap) Object.assign(result, { saver: sessionId, gap })
    }
  }
  return [...results.values()].flatMap(({ saver }) => saver ?? []).reverse()
}

/**
 * @param {any} ctx
 * @param {LedgerReader} ledgerOf
 * @param {(where: string, error: unknown) => void} onFault
 * @returns {(session: any) => Promise<string[]>} the session's id, then its ancestors', nearest first
 */
export function createLineage(ctx, ledgerOf, onFault) {
  /** @type {WeakMap<object, Promise<string[]>>} */
  const known = new WeakMap()

  /** @returns {Promise<any[]>} */
  const storedHeaders = async () => ((await ctx.get('sessionPersistence')?.list()) ?? []).map(headerOf)

  /** @param {any} session */
  async function trace(session) {
    const ids = new Set([sessionIdOf(session)])
    try {
      /** @type {any[] | undefined} */
      let stored
      let { header } = session
      while (header && isFork(header) && header.parentSession && !ids.has(header.parentSession)) {
        const parent = header.parentSession
        ids.add(parent)
        const live = ctx.get('sessions')?.get(parent)?.header
        if (!live) stored ??= await storedHeaders()
        header = live ?? stored?.find(({ id }) => id === parent)
      }
      // The trail ends early at a user's fork, whose parent newer hosts do not name.
      if (header && isFork(header)) {
        const headers = [...(stored ?? (await storedHeaders())), ...(ctx.get('sessions')?.list() ?? []).map(headerOf)]
        const candidates = new Set(headers.map(({ id }) => id))
        for (const id of await saversOfInherited(session, candidates, ledgerOf)) ids.add(id)
      }
    } catch (error) {
      known.delete(session)
      onFault('lineage', error)
    }
    return [...ids]
  }

  return async (session) => {
    if (!session) return [NO_SESSION]
    const ids = known.get(session) ?? trace(session)
    known.set(session, ids)
    return ids
  }
}
