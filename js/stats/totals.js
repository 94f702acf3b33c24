// The sum of every session's counters, kept up to date by differences, so that reading it costs the same
// however many results and sessions there have been.
import { followJournal, readCounters, writeCounters } from './counter-files.js'
import { replacePart } from './counts.js'

/** @typedef {import('./counter-files.js').Snapshot} Snapshot */
/** @typedef {{ file: string, snapshot?: Snapshot, problem?: string }} Recounted a session, and why its log was not read */

/**
 * @param {string} home
 * @param {(everything: boolean) => AsyncIterable<Recounted>} recount yields every stored session
 */
export function createTotals(home, recount) {
  /** @type {Map<string, Snapshot>} */
  const parts = new Map()
  /** @type {import('./counts.js').Counts} */
  const counts = {}
  const changedFiles = followJournal(home)
  /** @type {string[]} */
  let problems = []
  let isLoaded = false
  /** @type {Promise<unknown>} */
  let lastRead = Promise.resolve()

  /** @type {(file: string, snapshot?: Snapshot) => void} */
  function set(file, snapshot) {
    replacePart(counts, parts.get(file)?.counts ?? {}, snapshot?.counts ?? {})
    if (snapshot) parts.set(file, snapshot)
    else parts.delete(file)
  }

  /** @type {(file: string, snapshot: Snapshot) => void} */
  function setIfNewer(file, snapshot) {
    if (snapshot.asOf >= (parts.get(file)?.asOf ?? 0)) set(file, snapshot)
  }

  /** Takes in what other hosts wrote; false where only a recount can tell. */
  async function catchUp() {
    const files = await changedFiles()
    for (const file of files ?? []) {
      const snapshot = await readCounters(home, file)
      if (!snapshot) return false
      setIfNewer(file, snapshot)
    }
    return files !== undefined
  }

  /** @param {boolean} everything */
  async function load(everything) {
    const gone = new Set(parts.keys())
    isLoaded = false
    problems = []
    for await (const { file, snapshot, problem } of recount(everything)) {
      if (problem) problems.push(problem)
      if (!snapshot) continue
      gone.delete(file)
      setIfNewer(file, snapshot)
    }
    for (const file of gone) set(file)
    isLoaded = true
  }

  return {
    /** @type {(file: string, snapshot: Snapshot) => Promise<void>} */
    save(file, snapshot) {
      set(file, snapshot)
      return writeCounters(home, file, snapshot)
    },
    /** As of the last read, by counter file. @type {ReadonlyMap<string, Snapshot>} */
    parts,
    /** @param {boolean} [rebuild] count every stored log again, whether or not it has changed */
    read(rebuild = false) {
      const read = lastRead.then(async () => {
        if (!(await catchUp()) || !isLoaded || rebuild) await load(rebuild)
        return { counts, problems }
      })
      lastRead = read.catch(() => {})
      return read
    },
  }
}
