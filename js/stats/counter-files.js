// Each session's counters in a file of its own, so that hosts never write over each other's counts, and a
// small journal of the files that changed, so that a host can follow the others without reading them all.
import { randomUUID } from 'node:crypto'
import { readdir, stat } from 'node:fs/promises'
import { isRecord } from '../config/index.js'
import { appendPrivate, isMissing, readPrivate, safeName, storagePath, writePrivate } from '../store/files.js'

const VERSION = 1
const MAX_COUNTER_BYTES = 1_000_000
const MAX_JOURNAL_BYTES = 64 * 1024
const COUNTER_FILE = /^[\w%-]+\.json$/

/** @typedef {{ asOf: number, counts: import('./counts.js').Counts }} Snapshot the counts of a log as it stood at `asOf` */

/** @param {string} sessionId */
export const counterFileOf = (sessionId) => `${safeName(sessionId)}.json`
/** @type {(home: string, file: string) => string} */
export const counterPath = (home, file) => storagePath(home, 'stats', file)
/** @param {string} home */
const journalPath = (home) => storagePath(home, 'stats', 'journal')

/** @param {string} home */
export async function listCounterFiles(home) {
  const names = await readdir(storagePath(home, 'stats')).catch((error) =>
    isMissing(error) ? [] : Promise.reject(error),
  )
  return names.filter((name) => COUNTER_FILE.test(name))
}

/**
 * Undefined where the file is missing, damaged, dated in the future or of another version.
 * @param {string} home
 * @param {string} file
 * @returns {Promise<Snapshot | undefined>}
 */
export async function readCounters(home, file) {
  try {
    const { v, asOf, counts } = JSON.parse(String(await readPrivate(counterPath(home, file), MAX_COUNTER_BYTES)))
    const isWhole = v === VERSION && asOf <= Date.now() && isRecord(counts)
    const isCounter = (/** @type {string} */ name) => name.includes('.') && Number.isSafeInteger(counts[name])
    return isWhole && Object.keys(counts).every(isCounter) ? { asOf, counts } : undefined
  } catch {
    return undefined
  }
}

/**
 * @param {string} home
 * @param {string} file
 * @param {Snapshot} snapshot
 */
export async function writeCounters(home, file, snapshot) {
  await writePrivate(counterPath(home, file), JSON.stringify({ v: VERSION, ...snapshot }))
  const journal = journalPath(home)
  await appendPrivate(journal, `${file}\n`)
  // The random line makes the new journal differ from whatever a follower last read.
  if ((await stat(journal)).size > MAX_JOURNAL_BYTES)
    await writePrivate(journal, `restart v${VERSION} ${randomUUID()}\n`)
}

/**
 * Gives a function that lists the counter files written since it was last called. That gives undefined
 * where it cannot know: on its first call, and after the journal was restarted or deleted.
 * @param {string} home
 */
export function followJournal(home) {
  /** @type {Buffer | undefined} */
  let seen
  return async () => {
    const bytes = (await readPrivate(journalPath(home), 2 * MAX_JOURNAL_BYTES)) ?? Buffer.alloc(0)
    const before = seen
    seen = bytes.subarray(0, bytes.lastIndexOf('\n') + 1)
    if (!before?.equals(seen.subarray(0, before.length))) return undefined
    const files = seen.toString('utf8', before.length).split('\n').slice(0, -1)
    return files.every((file) => COUNTER_FILE.test(file)) ? new Set(files) : undefined
  }
}
