// Keeps a history and a ledger for each live session: one backfill from its log, then one fold per event.
import { dirname, join } from 'node:path'
import { setImmediate as nextTick } from 'node:timers/promises'
import { History } from '../history/index.js'
import { safeName, storagePath } from '../store/files.js'
import { openLedger, readLedger } from '../store/ledger.js'
import { inheritedCount, loggedEvents, readEvent, whyUnreadable } from './events.js'

/** @typedef {{ id: string, history: History, ledger: import('../store/ledger.js').Ledger }} SessionState */
/** @typedef {(state: SessionState, change: import('../history/types.js').Change) => void} Observer */

const BACKFILL_SLICE_MS = 10

/**
 * @param {any} ctx
 * @param {{ home: string, lineage(session: any): Promise<string[]>, onSession?(session: any): void, diagnostics: { fault(where: string, error: unknown): void } }} runtime
 */
export function createSessions(ctx, runtime) {
  /** @type {WeakMap<object, Promise<SessionState>>} */
  const opened = new WeakMap()
  /** Those whose backfill is done. @type {WeakMap<object, SessionState>} */
  const current = new WeakMap()
  /** @type {Set<Observer>} */
  const observers = new Set()

  /** @param {SessionState} state @param {unknown} logged */
  function fold(state, logged) {
    try {
      const event = readEvent(logged)
      if (!event) return
      for (const change of state.history.apply(event)) for (const observer of observers) observer(state, change)
    } catch (error) {
      runtime.diagnostics.fault('history', error)
    }
  }

  /** Inherited results were recorded by the sessions that this one was forked from. @param {any} session */
  async function inheritedRecords(session) {
    if (inheritedCount(session) === 0) return []
    try {
      const ancestors = (await runtime.lineage(session)).slice(1)
      return (await Promise.all(ancestors.map((id) => readLedger(runtime.home, id)))).flat()
    } catch (error) {
      runtime.diagnostics.fault('ledger', error)
      return []
    }
  }

  /** @param {any} session */
  async function open(session) {
    const { id } = session.header
    runtime.onSession?.(session)
    const ledger = await openLedger(runtime.home, id, (error) => runtime.diagnostics.fault('ledger', error))
    const history = new History(inheritedCount(session))
    for (const record of [...(await inheritedRecords(session)), ...ledger.records]) history.record(record)
    ledger.onAppend((record) => history.record(record))
    const state = { id, history, ledger }
    // Half a history would be counted and acted on as the whole.
    if (whyUnreadable(session)) return state
    let events = loggedEvents(session)
    let sliceStart = performance.now()
    for (let seq = 0; seq < events.length; seq++) {
      fold(state, events[seq])
      if (performance.now() - sliceStart < BACKFILL_SLICE_MS) continue
      await nextTick()
      // The log may have grown meanwhile.
      events = loggedEvents(session)
      sliceStart = performance.now()
    }
    current.set(session, state)
    return state
  }

  /** @param {any} session @returns {Promise<SessionState>} up to date with the log */
  function of(session) {
    const state = opened.get(session) ?? open(session)
    opened.set(session, state)
    return state
  }

  ctx.on('session/event', (/** @type {any} */ session, /** @type {unknown} */ logged) => {
    const state = current.get(session)
    if (state) fold(state, logged)
    else if (!opened.has(session)) of(session).catch((error) => runtime.diagnostics.fault('history', error))
  })

  return {
    of,
    /** Beside the session's log, where that has a folder to itself. @param {any} header @returns {string} */
    archiveDirectory(header) {
      const log = ctx.get('sessionPersistence')?.locate?.(header)
      if (log?.kind === 'jsonl') return join(dirname(log.path), 'archives')
      return storagePath(runtime.home, 'archives', safeName(header.id))
    },
    /** Sees each change once, those of a backfill included. @param {Observer} observer */
    observe: (observer) => void observers.add(observer),
  }
}
