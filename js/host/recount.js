// Brings the counter files into line with the stored logs and ledgers. It blocks: the command line does it in
// place, and the plugin in the worker.
import { counterFileOf, listCounterFiles, readCounters, rootTag, writeCounters } from '../stats/counter-files.js'
import { readRetired } from '../stats/retired.js'
import { tallyOf } from '../stats/tally.js'
import { listLogs } from './stored-logs.js'
import { createLogFolder } from './stored-sessions.js'

/** @import { Recounted } from '../stats/totals.js' */
/** @typedef {{ home: string, root: string, everything: boolean }} Job `root` holds the logs */

/** A running host writes its log in batches, so a log is sure to hold only events at least this old. */
const LOG_LAG_MS = 1000

/**
 * Yields every session. Its log is read only where its counter file is missing, damaged, of version 1 or older,
 * unless `everything` is set. Counters whose log is gone or unreadable are all that is left of it, and stay.
 * @param {Job} job
 * @returns {AsyncGenerator<Recounted>}
 */
export async function* recount({ home, root, everything }) {
  const logs = listLogs(root)
  const fold = createLogFolder(home, logs)
  const logsByFile = new Map(logs.map((log) => [counterFileOf(log.id), log]))

  /** @type {(file: string, log: import('./stored-logs.js').StoredLog) => Promise<Recounted>} */
  async function fromLog(file, log) {
    const asOf = Date.now() - LOG_LAG_MS
    const state = await fold(log, (state, change) => tallyOf(state).add(change))
    const snapshot = { asOf, activeAt: Math.round(log.changedAt), root: rootTag(root), counts: tallyOf(state).counts() }
    const stored = await readCounters(home, file)
    if (stored && stored.asOf > asOf) return { file, snapshot: stored }
    // The figures are right even where they cannot be kept for next time.
    await writeCounters(home, file, snapshot).catch(() => {})
    return { file, snapshot }
  }

  const retired = (await readRetired(home)).snapshot
  yield { file: 'retired', snapshot: retired }
  for (const file of new Set([...logsByFile.keys(), ...(await listCounterFiles(home))])) {
    const log = logsByFile.get(file)
    if (!log && retired?.absorbed?.includes(file)) continue
    const snapshot = await readCounters(home, file)
    if (!log || (!everything && snapshot?.activeAt && snapshot.asOf >= log.changedAt)) yield { file, snapshot }
    else yield await fromLog(file, log).catch((error) => ({ file, snapshot, problem: `${log.path}: ${error.message}` }))
  }
}
