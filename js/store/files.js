// Private files: 0600 in 0700 folders, replaced atomically, never through a link, and off the event loop.
import { AsyncLocalStorage } from 'node:async_hooks'
import { constants } from 'node:fs'
import { lstat, mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'

const { O_APPEND, O_CREAT, O_RDONLY, O_TRUNC, O_WRONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants
// O_NONBLOCK: opening a named pipe would otherwise wait for ever.
const CAREFULLY = O_NOFOLLOW | O_NONBLOCK
const CHUNK_BYTES = 2 << 20
const BATCH = 64
const BUSY_RETRIES = process.platform === 'win32' ? 20 : 0

/** By path, in the pieces that were written. @type {AsyncLocalStorage<Map<string, (string | Uint8Array)[]>>} */
const filesInMemory = new AsyncLocalStorage()

/**
 * Runs work, and all that it starts, with private files of its own that begin empty and never reach the disk.
 * @template T
 * @param {() => T} work
 */
export const offDisk = (work) => filesInMemory.run(new Map(), work)
export const isOffDisk = () => filesInMemory.getStore() !== undefined

/**
 * Windows refuses to replace a file while another process has it open, and to touch one that is being deleted.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function whenFree(work) {
  for (let retry = 0; ; retry++) {
    try {
      return await work()
    } catch (error) {
      if (retry === BUSY_RETRIES || !['EPERM', 'EBUSY'].includes(/** @type {any} */ (error).code)) throw error
      await setTimeout(Math.random() * 5 * retry)
    }
  }
}

/** @param {unknown} error */
const isMissing = (error) => ['ENOENT', 'ENOTDIR'].includes(/** @type {any} */ (error)?.code)

/** @param {unknown} error */
export function ignoreMissing(error) {
  if (!isMissing(error)) throw error
  return undefined
}

/** A missing folder is empty. @param {string} directory */
export const namesIn = async (directory) => (await readdir(directory).catch(ignoreMissing)) ?? []

/**
 * A few at a time, so that the host's own file work is not queued behind thousands of ours.
 * @template Item, Result
 * @param {readonly Item[]} items
 * @param {(item: Item) => Promise<Result>} work
 */
export async function inBatches(items, work) {
  const results = []
  for (let at = 0; at < items.length; at += BATCH)
    results.push(...(await Promise.all(items.slice(at, at + BATCH).map(work))))
  return results
}

/**
 * A path in the plugin's own folder.
 * @param {string} home
 * @param {...string} parts
 */
export const storagePath = (home, ...parts) => join(home, 'storages', 'dsh-pith', ...parts)

/**
 * Any id as one harmless path segment; different ids stay different.
 * @param {string} id
 */
export const safeName = (id) => id.replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/**
 * Creates the folder if need be, and refuses a link or a folder that is someone else's. One that exists
 * keeps its mode, since the user may have chosen a folder that has other uses.
 * @param {string} directory
 */
export async function ensurePrivateDirectory(directory) {
  const stats = await lstat(directory).catch(async (error) => {
    if (!isMissing(error)) throw error
    await mkdir(directory, { recursive: true, mode: 0o700 })
    return lstat(directory)
  })
  if (!stats.isDirectory()) throw new Error(`${directory} is a link or a file, not a folder`)
  if (process.getuid && stats.uid !== process.getuid()) throw new Error(`${directory} belongs to another user`)
}

/**
 * Replaces a file atomically, and leaves its folder's mode alone. A link in its place is replaced, not followed.
 * @param {string} path
 * @param {string | Uint8Array} data
 */
export async function replaceFile(path, data) {
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`
  try {
    await writeFile(draft, data, { flag: 'wx', mode: 0o600 })
    await whenFree(() => rename(draft, path))
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {})
    throw error
  }
}

/**
 * @param {{ path: string, data: string | Uint8Array, appends?: boolean }} change
 * @param {() => Promise<void>} write makes it on the disk
 */
async function inPrivateDirectory({ path, data, appends }, write) {
  const memory = filesInMemory.getStore()
  if (memory) {
    const pieces = (appends && memory.get(path)) || []
    pieces.push(data)
    return void memory.set(path, pieces)
  }
  const attempt = () => ensurePrivateDirectory(dirname(path)).then(write)
  // The folder can be deleted between the check and the write.
  await attempt().catch((error) => (isMissing(error) ? attempt() : Promise.reject(error)))
}

/**
 * Replaces a file atomically, creating its folder if need be.
 * @param {string} path
 * @param {string | Uint8Array} data
 */
export const writePrivate = (path, data) => inPrivateDirectory({ path, data }, () => replaceFile(path, data))

/** @type {(flag: number) => (path: string, text: string) => Promise<void>} */
const writingInPlace = (flag) => (path, text) =>
  inPrivateDirectory({ path, data: text, appends: flag === O_APPEND }, async () => {
    const file = await open(path, O_WRONLY | O_CREAT | flag | CAREFULLY, 0o600)
    await file.writeFile(text).finally(() => file.close())
  })

export const appendPrivate = writingInPlace(O_APPEND)

/** Not atomic. For a file that other processes open so often that Windows would never let it be replaced. */
export const overwritePrivate = writingInPlace(O_TRUNC)

/**
 * A regular file's bytes, or undefined where it is missing, a link, or larger than `maxBytes`.
 * @param {string} path
 * @param {number} [maxBytes]
 * @param {(chunk: Buffer) => void} [onChunk] sees each part while the next is being read
 * @returns {Promise<Buffer | undefined>}
 */
export async function readPrivate(path, maxBytes = Number.POSITIVE_INFINITY, onChunk) {
  const memory = filesInMemory.getStore()
  if (memory) {
    const pieces = memory.get(path)
    const bytes = pieces && Buffer.concat(pieces.map((piece) => Buffer.from(piece)))
    if (!bytes || bytes.length > maxBytes) return undefined
    onChunk?.(bytes)
    return bytes
  }
  const file = await open(path, O_RDONLY | CAREFULLY).catch((error) => {
    if (!isMissing(error) && error.code !== 'ELOOP') throw error
  })
  if (!file) return undefined
  try {
    const stats = await file.stat()
    if (!stats.isFile() || stats.size > maxBytes) return undefined
    const bytes = Buffer.allocUnsafeSlow(stats.size)
    /** @param {number} at */
    const readFrom = async (at) =>
      at < bytes.length ? (await file.read(bytes, at, Math.min(CHUNK_BYTES, bytes.length - at), at)).bytesRead : 0
    let filled = 0
    for (let length = await readFrom(0); length > 0; ) {
      const next = readFrom(filled + length)
      onChunk?.(bytes.subarray(filled, filled + length))
      filled += length
      length = await next
    }
    return bytes.subarray(0, filled)
  } finally {
    await file.close()
  }
}

/**
 * A file's bytes, if they hash to the id. Hashing takes as long as reading, so the two overlap.
 * @type {(path: string, id: string) => Promise<Buffer | undefined>}
 */
export async function readSound(path, id) {
  const hash = (await import('node:crypto')).createHash('sha256')
  const bytes = await readPrivate(path, undefined, (chunk) => hash.update(chunk))
  return hash.digest('hex').startsWith(id) ? bytes : undefined
}
