// Each session's counters in a file of its own, so that hosts never write over each other's counts, and a
// small journal of the files that changed, so that a host can follow the others without reading them all.
import { randomUUID } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { isRecord } from '../config/index.js'
import { digest } from '../engine/index.js'
import { appendPrivate, namesIn, readPrivate, safeName, storagePath, writePrivate } from '../store/files.js'

/** Version 1 did not weigh requests, and has neither `activeAt` nor `root`. */
const VERSION = 2
const MAX_COUNTER_BYTES = 1_000_000
const MAX_JOURNAL_BYTES = 64 * 1024
const COUNTER_FILE = /^[\w%-]+\.json$/

/**
 * @typedef {object} Snapshot
 * @property {number} asOf when the log stood as it was counted
 * @property {import('./counts.js').Counts} counts
 * @property {number} [activeAt] when the log last grew
 * @property {string} [root] a digest of the folder of sessions in which the log was seen
 * @property {string[]} [absorbed] in a sum of retired sessions, the counter files that were last added to it
 */

/** Counters hold no path. @param {string} root */
export const rootTag = (root) => digest(root).slice(0, 16)

/** @param {string} sessionId */
export const counterFileOf = (sessionId) => `${safeName(sessionId)}.json`
/** @type {(home: string, file: string) => string} */
export const counterPath = (home, file) => storagePath(home, 'stats', file)
/** @param {string} home */
const journalPath = (home) => storagePath(home, 'stats', 'journal')

/** @param {string} home */
export const listCounterFiles = async (home) =>
  (await namesIn(storagePath(home, 'stats'))).filter((name) => COUNTER_FILE.test(name))

/**
 * Undefined where the file is missing, damaged, dated in the future or of a later version.
 * @param {string} home
 * @param {string} file
 * @returns {Promise<Snapshot | undefined>}
 */
export async function readCounters(home, file) {
  try {
    const { v, ...snapshot } = JSON.parse(String(await readPrivate(counterPath(home, file), MAX_COUNTER_BYTES)))
    const { asOf, counts } = snapshot
    const isWhole = (v === 1 || v === VERSION) && asOf <= Date.now() && isRecord(counts)
    const isCounter = (/** @type {string} */ name) => name.includes('.') && Number.isSafeInteger(counts[name])
    return isWhole && Object.keys(counts).every(isCounter) ? snapshot : undefined
  } catch {
    return undefined
  }
}

/** @param {Snapshot} snapshot */
export const serialise = (snapshot) => JSON.stringify({ v: VERSION, ...snapshot })

/** Makes every follower read all the files again: the random line differs from whatever it last read. @param {string} home */
export const restartJournal = (home) => writePrivate(journalPath(home), `restart v${VERSION} ${randomUUID()}\n`)

/**
 * @param {string} home
 * @param {string} file
 * @param {Snapshot} snapshot
 */
export async function writeCounters(home, file, snapshot) {
  await writePrivate(counterPath(home, file), serialise(snapshot))
  const journal = journalPath(home)
  await appendPrivate(journal, `${file}\n`)
  if ((await stat(journal)).size > MAX_JOURNAL_BYTES) await restartJournal(home)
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
