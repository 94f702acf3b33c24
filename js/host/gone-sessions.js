// Removes the ledgers and counters of sessions whose logs the user has deleted. It blocks, so it runs in the worker.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { ID_CHARS } from '../history/marks.js'
import { listCounterFiles, readCounters, rootTag } from '../stats/counter-files.js'
import { readRetired, retire } from '../stats/retired.js'
import { ledgerPath, readLedger } from '../store/ledger.js'
import { isFork } from './lineage.js'
import { listLogs, readLog } from './stored-logs.js'
import { createLogFolder } from './stored-sessions.js'

/** Long enough to take a folder back out of the bin. */
const MIN_IDLE_MS = 7 * 24 * 3600_000
const MAX_SESSIONS = 1000
const HEADER_BYTES = 16 * 1024

/** @param {string} file */
const sessionIdOf = (file) => basename(file, '.json')

/** Folders, not logs: one may hold a log in a form that we do not know. @param {string} root */
const sessionFolders = (root) =>
  readdirSync(root)
    .map((name) => join(root, name))
    .flatMap((workspace) => (statSync(workspace).isDirectory() ? readdirSync(workspace) : []))

/**
 * The ids of the results that forks copied. A fork need not name its parent, so its content has to tell.
 * Throws where a log cannot be read.
 * @param {string} home @param {string} root
 */
async function inheritedIds(home, root) {
  const logs = listLogs(root)
  const fold = createLogFolder(home, logs)
  /** @type {Set<string>} */
  const ids = new Set()
  for (const log of logs.filter((each) => isFork(readLog(each, HEADER_BYTES).header))) {
    const { entries } = (await fold(log, () => {})).history
    for (const { id, inherited } of entries) if (inherited) ids.add(id.slice(0, ID_CHARS))
  }
  return ids
}

/**
 * A log counts as deleted only if it was once seen under this same root, which is still there.
 * @param {{ home: string, root: string }} job
 */
export async function removeGoneSessions({ home, root }) {
  // A drive that is not mounted leaves a missing or an empty folder.
  if (!existsSync(root) || readdirSync(root).length === 0) return
  const present = new Set(sessionFolders(root))
  const retired = await readRetired(home)
  /** @type {Map<string, import('../stats/counter-files.js').Snapshot>} */
  const gone = new Map()
  /** @type {Set<string> | undefined} */
  let inherited
  for (const file of await listCounterFiles(home)) {
    // DSH escapes an odd id in its own way, so its folder would not be found.
    if (present.has(sessionIdOf(file)) || file.includes('%')) continue
    if (retired.snapshot?.absorbed?.includes(file)) {
      gone.set(file, { asOf: 0, counts: {} })
      continue
    }
    const snapshot = gone.size < MAX_SESSIONS ? await readCounters(home, file) : undefined
    if (snapshot?.root !== rootTag(root) || !(Date.now() - Number(snapshot.activeAt) > MIN_IDLE_MS)) continue
    inherited ??= await inheritedIds(home, root)
    // Without its record, a fork knows a result by the digest of the delivered text.
    const names = (await readLedger(home, sessionIdOf(file))).flatMap(({ type, id, delivered }) =>
      type === 'result' ? [id, delivered] : [],
    )
    if (!names.some((name) => inherited?.has(String(name).slice(0, ID_CHARS)))) gone.set(file, snapshot)
  }
  if (gone.size > 0) await retire(home, retired, gone, (file) => [ledgerPath(home, sessionIdOf(file))])
}
