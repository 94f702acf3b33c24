// Chooses the files that a sweep deletes.

/** The share of each limit that a sweep frees, and that writes may use before the next. */
export const SLACK = 0.1
const ABANDONED_DRAFT_MS = 600_000

/** @import { Limits, StoredFile } from './sweep.js' */

/** @param {StoredFile[]} files */
export const bytesOf = (files) => files.reduce((sum, { bytes }) => sum + bytes, 0)

/**
 * Files are grouped by the order of magnitude of their size, and the group that holds the most gives up its oldest.
 * So huge files push out each other, and small ones go only where small ones fill the store.
 * @param {StoredFile[]} files newest first
 * @param {number} maxBytes
 */
function withinBytes(files, maxBytes) {
  /** @type {Record<number, { files: StoredFile[], bytes: number }>} */
  const byDigits = {}
  for (const file of files) {
    const digits = String(file.bytes).length
    byDigits[digits] ??= { files: [], bytes: 0 }
    byDigits[digits].files.push(file)
    byDigits[digits].bytes += file.bytes
  }
  const groups = Object.values(byDigits)
  for (let total = bytesOf(files); total > maxBytes; ) {
    const heaviest = groups.reduce((a, b) => (b.bytes > a.bytes ? b : a))
    const { bytes } = /** @type {StoredFile} */ (heaviest.files.pop())
    heaviest.bytes -= bytes
    total -= bytes
  }
  return groups.flatMap((group) => group.files)
}

/**
 * The file just saved always stays, and the others share what it leaves.
 * @param {StoredFile[]} files newest first
 * @param {Limits} limits
 * @param {string} justSaved
 * @returns {{ doomed: StoredFile[], kept: StoredFile[] }} the doomed oldest first; drafts are never among the kept
 */
export function surplus(files, { maxFiles, maxTotalBytes, ttlMs }, justSaved) {
  const now = Date.now()
  const spared = files.filter(({ path }) => path === justSaved)
  const others = files
    .filter((file) => !file.isDraft && file.path !== justSaved && now - file.time <= ttlMs)
    .slice(0, Math.ceil(maxFiles * (1 - SLACK)) - spared.length)
  const kept = new Set([...spared, ...withinBytes(others, Math.max(0, maxTotalBytes - bytesOf(spared)) * (1 - SLACK))])
  const doomed = files.filter((file) => (file.isDraft ? now - file.time > ABANDONED_DRAFT_MS : !kept.has(file)))
  return { doomed: doomed.reverse(), kept: [...kept] }
}
