// Runs stored logs through the same fold as live sessions, with a stand-in for the host that serves only headers.
import { readLedger } from '../store/ledger.js'
import { createLineage } from './lineage.js'
import { createSessions } from './sessions.js'
import { missingSupport, readLog } from './stored-logs.js'

/** @import { StoredLog } from './stored-logs.js' */

const HEADER_BYTES = 16 * 1024

/**
 * Gives a function that folds one log for an observer, and throws where the log cannot be read. Nothing is written.
 * @param {string} home
 * @param {StoredLog[]} logs all of them, since a fork needs its ancestors' ledgers
 */
export function createLogFolder(home, logs) {
  const byId = new Map(logs.map((log) => [log.id, log]))
  /** @param {string} id */
  function get(id) {
    const log = byId.get(id)
    return log && readLog(log, HEADER_BYTES)
  }
  const list = () => logs
  /** Each fork with no named parent looks through all of them. @type {Map<string, ReturnType<typeof readLedger>>} */
  const ledgers = new Map()
  /** @param {string} id */
  function ledgerOf(id) {
    const records = ledgers.get(id) ?? readLedger(home, id)
    ledgers.set(id, records)
    return records
  }
  const host = { on() {}, get: (/** @type {string} */ service) => (service === 'sessions' ? { get, list } : undefined) }
  // As in a live session, an event that cannot be folded is passed over.
  const fault = () => {}
  const runtime = { home, lineage: createLineage(host, ledgerOf, fault), diagnostics: { fault } }

  /** @type {(log: StoredLog, observer: import('./sessions.js').Observer) => Promise<import('./sessions.js').SessionState>} */
  return async (log, observer) => {
    const problem = missingSupport(log)
    if (problem) throw new Error(problem)
    const sessions = createSessions(host, runtime)
    sessions.observe(observer)
    return sessions.of(readLog(log))
  }
}
