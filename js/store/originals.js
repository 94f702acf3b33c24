// The local store: one flat folder of `<id>-<session tag>.txt`. The name alone says whose a file is and what it must
// hash to, so there is no index to lose, and the path that the model reads in every banner stays short.
import { join } from 'node:path'
import { digest } from '../engine/index.js'
import { readPrivate, readSound, storagePath, writePrivate } from './files.js'
import { sweepAfterWrite } from './sweep.js'

const ID_PATTERN = /^[0-9a-f]{8,64}$/
const REFERENCE_VERSION = 1
const MAX_UNWRITTEN = 1000

/** @typedef {import('../../lib.js').Settings} Settings */
/** @typedef {{ locator: string, hint?: string }} Reference where the host's store put an original */
/** @typedef {ReturnType<typeof createStore>} Store */

/** @type {(home: string, settings: Settings) => string} */
export const originalsDirectory = (home, settings) => settings.spillover.directory ?? storagePath(home, 'originals')

/**
 * @param {string} home
 * @param {() => Settings} settings
 * @param {(where: string, error: unknown) => void} onFault
 */
export function createStore(home, settings, onFault) {
  /** References that could not be written, by path. @type {Map<string, Reference>} */
  const unwritten = new Map()

  /** @type {(sessionId: string, id: string, extension?: string) => string} */
  const pathOf = (sessionId, id, extension = 'txt') =>
    join(originalsDirectory(home, settings()), `${id}-${digest(sessionId).slice(0, 8)}.${extension}`)

  /** @type {(path: string, bytes: Buffer) => ReturnType<typeof sweepAfterWrite>} */
  async function write(path, bytes) {
    const limits = settings().spillover
    if (limits.maxFiles === 0 || bytes.length > limits.maxTotalBytes)
      throw new Error('it would not fit the local store')
    await writePrivate(path, bytes)
    return sweepAfterWrite(join(path, '..'), limits, { path, bytes: bytes.length }).catch((error) => {
      onFault('sweep', error)
      return { cleanup: false, cleanupDeleted: 0 }
    })
  }

  return {
    pathOf,
    /** @type {(sessionId: string, id: string, bytes: Buffer) => ReturnType<typeof write>} */
    save: (sessionId, id, bytes) => write(pathOf(sessionId, id), bytes),

    /**
     * The first copy that hashes to the id.
     * @type {(sessionIds: readonly string[], id: string) => Promise<Buffer | undefined>}
     */
    async read(sessionIds, id) {
      for (const sessionId of ID_PATTERN.test(id) ? sessionIds : []) {
        const bytes = await readSound(pathOf(sessionId, id), id).catch((error) => onFault('read', error))
        if (bytes) return bytes
      }
    },

    /** @type {(sessionId: string, id: string, reference: Reference) => Promise<void>} */
    async saveReference(sessionId, id, reference) {
      const path = pathOf(sessionId, id, 'ref')
      // The host's store is also the way out when this folder fails.
      await write(path, Buffer.from(JSON.stringify({ v: REFERENCE_VERSION, ...reference }))).catch(() => {
        unwritten.set(path, reference)
        if (unwritten.size > MAX_UNWRITTEN) unwritten.delete(String(unwritten.keys().next().value))
      })
    },

    /** @type {(sessionIds: readonly string[], id: string) => Promise<Reference | undefined>} */
    async readReference(sessionIds, id) {
      for (const path of sessionIds.map((sessionId) => pathOf(sessionId, id, 'ref'))) {
        if (unwritten.has(path)) return unwritten.get(path)
        const stored = await readPrivate(path)
          .then((bytes) => JSON.parse(String(bytes)))
          .catch(() => undefined)
        if (stored?.v === REFERENCE_VERSION) return { locator: stored.locator, hint: stored.hint }
      }
    },
  }
}
