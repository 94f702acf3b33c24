// Keeps the local store within its limits. Every process notes its writes in one shared tally; when they add up to
// a tenth of a limit, the writer sweeps down to nine tenths. So no timer runs, and few writes pay for a sweep.
import { lstat, rm, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import { tryLock } from '../engine/index.js'
import { bytesOf, SLACK, surplus } from './eviction.js'
import { appendPrivate, ignoreMissing, inBatches, namesIn, overwritePrivate, readPrivate, whenFree } from './files.js'

const OUR_NAME = /^[0-9a-f]{8,64}-[0-9a-f]{8}\.(?:txt|ref)(\.\d+-[a-z0-9]+\.tmp)?$/
const TALLY = '.pith-tally'
const LOCK = '.pith-lock'
const TALLY_HEADER = /^v1 (\d+)$/
const MAX_WRITES_BETWEEN = 1000
const MAX_MS_BETWEEN = 3_600_000
const MAX_DELETIONS = 2000
const MAX_ROUNDS = 4

/** @typedef {import('../../lib.js').Settings['spillover']} Limits */
/** @typedef {{ path: string, bytes: number, time: number, isDraft: boolean }} StoredFile */

/**
 * Our own files in the folder, newest first.
 * @param {string} directory
 * @param {number} [limit]
 * @returns {Promise<StoredFile[]>}
 */
export async function listStored(directory, limit) {
  const names = (await namesIn(directory)).filter((name) => OUR_NAME.test(name))
  const files = await inBatches(names.slice(0, limit), async (name) => {
    const path = join(directory, name)
    const stats = await whenFree(() => lstat(path)).catch(ignoreMissing)
    if (!stats || stats.isDirectory()) return []
    return [{ path, bytes: stats.size, time: stats.mtimeMs, isDraft: name.endsWith('.tmp') }]
  })
  return files.flat().sort((a, b) => b.time - a.time)
}

/**
 * Returns those that this call deleted; another process may get to some first.
 * @param {StoredFile[]} files
 */
export const deleteStored = async (files) =>
  (await inBatches(files, (file) => whenFree(() => unlink(file.path)).then(() => file, ignoreMissing))).filter(
    (file) => file !== undefined,
  )

/**
 * The tally is a header with the last sweep's time, then the size of each write since. A damaged one is due.
 * @param {string} directory
 * @param {Limits} limits
 */
async function isDue(directory, { maxFiles, maxTotalBytes, ttlMs }) {
  const [header, ...sizes] = String((await readPrivate(join(directory, TALLY), 1e6)) ?? '').split('\n')
  const sinceSweepMs = Date.now() - Number(TALLY_HEADER.exec(header)?.[1] ?? 0)
  const bytes = sizes.reduce((sum, size) => sum + Number(size), 0)
  const isWithinSlack = sizes.length <= Math.min(maxFiles * SLACK, MAX_WRITES_BETWEEN) && bytes <= maxTotalBytes * SLACK
  return !isWithinSlack || sinceSweepMs > (sizes.length > 0 ? Math.min(ttlMs, MAX_MS_BETWEEN) : MAX_MS_BETWEEN)
}

/** @type {(directory: string, limits: Limits, justSaved: string) => Promise<number>} */
async function sweep(directory, limits, justSaved) {
  const tally = join(directory, TALLY)
  // Reset first: a write is then in the listing, or in the new tally.
  await overwritePrivate(tally, `v1 ${Date.now()}`)
  const files = await listStored(directory, 2 * limits.maxFiles + 10_000)
  const { doomed, kept } = surplus(files, limits, justSaved)
  const deleted = await deleteStored(doomed.slice(0, MAX_DELETIONS))
  const slackUsed = Math.ceil(bytesOf(kept) - limits.maxTotalBytes * (1 - SLACK))
  if (doomed.length > MAX_DELETIONS) await rm(tally, { force: true })
  else if (slackUsed > 0) await appendPrivate(tally, `\n${slackUsed}`)
  return deleted.length
}

/** @param {string} directory */
async function takeLock(directory) {
  const path = join(directory, LOCK)
  // The lock's library would follow a link, and write to its target.
  if ((await lstat(path).catch(ignoreMissing))?.isFile() === false) await unlink(path)
  return tryLock(path)
}

/**
 * Notes one write, and sweeps if that is due.
 * @param {string} directory
 * @param {Limits} limits
 * @param {{ path: string, bytes: number }} saved
 */
export async function sweepAfterWrite(directory, limits, saved) {
  const outcome = { cleanup: false, cleanupDeleted: 0 }
  const tally = join(directory, TALLY)
  await appendPrivate(tally, `\n${saved.bytes}`).catch(() => rm(tally, { force: true }))
  // A writer that finds the lock busy moves on, so its holder looks again afterwards.
  for (let round = 0; round < MAX_ROUNDS && (await isDue(directory, limits)); round++) {
    const release = await takeLock(directory)
    if (!release) break
    outcome.cleanup = true
    outcome.cleanupDeleted += await sweep(directory, limits, saved.path).finally(release)
  }
  return outcome
}
