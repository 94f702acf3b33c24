// Records faults and release decisions in a size-bounded file. An error's message can quote a path or
// output, so it goes to the logger alone; the file keeps the error's name, its code and our line that met it.
import { lstat, rename } from 'node:fs/promises'
import { appendPrivate, storagePath } from '../store/files.js'

const VERSION = 1
const MAX_FILE_BYTES = 256 * 1024
const REPEAT_AFTER_MS = 60_000
const WORD = /^[\w-]{1,64}$/
const OUR_CODE = new URL('../', import.meta.url).href

/** @typedef {{ time: string, where: string, name?: string, code?: string, place?: string }} Failure */
/** @typedef {ReturnType<typeof createDiagnostics>} Diagnostics */

/** @param {string} home */
export const diagnosticsPath = (home) => storagePath(home, 'diagnostics.jsonl')

/** Keeps numbers, flags and single words, which cannot be output, a command or a path. @param {object} record */
const withoutContent = (record) =>
  Object.fromEntries(
    Object.entries(record).filter(([, value]) =>
      typeof value === 'string' ? WORD.test(value) : typeof value === 'number' || typeof value === 'boolean',
    ),
  )

/** The innermost frame in this package, as `store/files.js:12`. @param {unknown} stack */
const placeIn = (stack) =>
  String(stack)
    .split(OUR_CODE)[1]
    ?.match(/^[\w/-]+\.js:\d+/)?.[0]

/**
 * Nothing here throws or rejects: it is what the other parts call when they have failed.
 * @param {string} home
 * @param {{ warn(message: string): void }} logger
 */
export function createDiagnostics(home, logger) {
  const path = diagnosticsPath(home)
  /** @type {Map<string, { reportedAt: number, repeats: number }>} */
  const faults = new Map()
  let written = Promise.resolve()

  /** @param {object} record */
  function write(record) {
    const line = `${JSON.stringify({ v: VERSION, ...record })}\n`
    const append = async () => {
      const size = await lstat(path).then(
        (stats) => stats.size,
        () => 0,
      )
      // Another host may have rotated it first.
      if (size + line.length > MAX_FILE_BYTES) await rename(path, `${path}.1`).catch(() => {})
      await appendPrivate(path, line)
    }
    written = written.then(append).catch(() => {})
  }

  const diagnostics = {
    /** @type {Failure | undefined} */
    lastFailure: undefined,
    /**
     * @param {string} where a fixed label for the failing step
     * @param {any} error
     */
    fault(where, error) {
      const kind = { where, ...withoutContent({ name: error?.name, code: error?.code }), place: placeIn(error?.stack) }
      const failure = { time: new Date().toISOString(), ...kind }
      // A mistake in the settings is the user's to mend, and status tells of it for as long as it stands.
      if (where !== 'settings') diagnostics.lastFailure = failure
      const key = JSON.stringify(kind)
      const earlier = faults.get(key)
      // The settings file is reported once an edit, and whoever is editing it needs each answer.
      if (earlier && where !== 'settings' && Date.now() - earlier.reportedAt < REPEAT_AFTER_MS)
        return void earlier.repeats++
      faults.set(key, { reportedAt: Date.now(), repeats: 0 })
      write({ type: 'fault', ...failure, repeats: earlier?.repeats ?? 0 })
      logger.warn(`dsh-pith: ${where}: ${error?.message ?? error}`)
    },
    /** @param {object} record */
    note: (record) => write({ time: new Date().toISOString(), ...withoutContent(record) }),
    flush: () => written,
  }
  return diagnostics
}
