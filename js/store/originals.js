// The local store: one flat folder of `<id>-<session tag>.txt`. The name alone says whose a file is and what it must
// hash to, so there is no index to lose, and the path that the model reads in every banner stays short.
import { basename, join } from 'node:path'
import { digest } from '../engine/index.js'
import { isOffDisk, namesIn, readPrivate, readSound, storagePath, writePrivate } from './files.js'
import { recordsOf } from './records.js'
import { sweepAfterWrite } from './sweep.js'

const ID_PATTERN = /^[0-9a-f]{8,64}$/
const REFERENCE_VERSION = 1
const MAX_UNWRITTEN = 1000
const NOT_SWEPT = { cleanup: false, cleanupDeleted: 0 }

/** @typedef {import('../../lib.js').Settings} Settings */
/** @typedef {{ locator: string, hint?: string }} Reference where the host's store put an original */
/** @typedef {ReturnType<typeof createStore>} Store */
/**
 * - `found`: the bytes hash to the id.
 * - `elsewhere`: it went to the host's store.
 * - `expired`: a ledger says that it was saved, and its file is gone or damaged.
 * - `unsaved`: the id names a result of which no original was saved, so the session's log holds all there is.
 * - `unknown`: nothing has this id.
 * @typedef {{ state: 'found', bytes: Buffer } | { state: 'elsewhere' } & Reference
 *   | { state: 'expired' } | { state: 'unsaved' } | { state: 'unknown' }} Lookup
 */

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
    if (isOffDisk()) return NOT_SWEPT
    return sweepAfterWrite(join(path, '..'), limits, { path, bytes: bytes.length }).catch((error) => {
      onFault('sweep', error)
      return NOT_SWEPT
    })
  }

  /** @type {(sessionIds: readonly string[] | undefined, id: string, extension: string) => Promise<string[]>} */
  async function candidates(sessionIds, id, extension) {
    if (sessionIds) return sessionIds.map((sessionId) => pathOf(sessionId, id, extension))
    const directory = originalsDirectory(home, settings())
    return [...(await namesIn(directory)), ...[...unwritten.keys()].map((path) => basename(path))]
      .filter((name) => name.startsWith(`${id}-`) && name.endsWith(`.${extension}`))
      .map((name) => join(directory, name))
  }

  /**
   * The first copy that hashes to the id.
   * @type {(sessionIds: readonly string[] | undefined, id: string) => Promise<Buffer | undefined>}
   */
  async function read(sessionIds, id) {
    for (const path of ID_PATTERN.test(id) ? await candidates(sessionIds, id, 'txt') : []) {
      const bytes = await readSound(path, id).catch((error) => onFault('read', error))
      if (bytes) return bytes
    }
  }

  /** @type {(sessionIds: readonly string[] | undefined, id: string) => Promise<Reference | undefined>} */
  async function readReference(sessionIds, id) {
    for (const path of await candidates(sessionIds, id, 'ref')) {
      if (unwritten.has(path)) return unwritten.get(path)
      const stored = await readPrivate(path)
        .then((bytes) => JSON.parse(String(bytes)))
        .catch(() => undefined)
      if (stored?.v === REFERENCE_VERSION) return { locator: stored.locator, hint: stored.hint }
    }
  }

  return {
    pathOf,
    read,
    readReference,
    /** @type {(sessionId: string, id: string, bytes: Buffer) => ReturnType<typeof write>} */
    save: (sessionId, id, bytes) => write(pathOf(sessionId, id), bytes),

    /** @type {(sessionId: string, id: string, reference: Reference) => Promise<void>} */
    async saveReference(sessionId, id, reference) {
      const path = pathOf(sessionId, id, 'ref')
      // The host's store is also the way out when this folder fails.
      await write(path, Buffer.from(JSON.stringify({ v: REFERENCE_VERSION, ...reference }))).catch(() => {
        unwritten.set(path, reference)
        if (unwritten.size > MAX_UNWRITTEN) unwritten.delete(String(unwritten.keys().next().value))
      })
    },

    /**
     * An original, or why there is none.
     * @param {string} id any text; one that is not an id is unknown
     * @param {readonly string[]} [sessionIds] whose originals to look among; by default, everyone's
     * @returns {Promise<Lookup>}
     */
    async find(id, sessionIds) {
      if (!ID_PATTERN.test(id)) return { state: 'unknown' }
      const bytes = await read(sessionIds, id)
      if (bytes) return { state: 'found', bytes }
      const reference = await readReference(sessionIds, id)
      if (reference) return { state: 'elsewhere', ...reference }
      const records = await recordsOf(home, id, sessionIds)
      if (records.some(({ saved }) => saved)) return { state: 'expired' }
      return { state: records.length > 0 ? 'unsaved' : 'unknown' }
    },
  }
}
