// Which features this host cannot support, and why. They are also left in a file, for `doctor` to read with no host.
import { rm } from 'node:fs/promises'
import { readPrivate, storagePath, writePrivate } from '../store/files.js'
import { whyReadOnly } from './edits.js'
import { whyUnreadable } from './events.js'
import { missingSupport } from './stored-logs.js'

const VERSION = 1

/** @typedef {{ feature: 'release' | 'history' | 'totals', cause: string }} Unavailable */

/** @param {string} home */
const pathIn = (home) => storagePath(home, 'unavailable.json')

/** What the plugin found when it last ran. @param {string} home @returns {Promise<Unavailable[]>} */
export async function readUnavailable(home) {
  const stored = JSON.parse(String((await readPrivate(pathIn(home))) ?? '{}'))
  return stored.v === VERSION ? stored.unavailable : []
}

/** @param {any} persistence @param {any} header @returns {string | undefined} */
function whyNotStored(persistence, header) {
  if (!persistence) return undefined
  const log = persistence.locate?.(header)
  return log?.kind === 'jsonl' ? missingSupport(log) : 'this DSH does not keep its sessions as JSON Lines files'
}

/**
 * @param {any} ctx
 * @param {string} home
 * @param {(where: string, error: unknown) => void} onFault
 */
export function createAvailability(ctx, home, onFault) {
  /** @type {Map<Unavailable['feature'], string>} */
  const causes = new Map()
  let recordedCount = -1
  let recorded = Promise.resolve()
  ctx.effect(() => () => recorded)

  const unavailable = () => [...causes].map(([feature, cause]) => ({ feature, cause }))

  const record = () =>
    causes.size > 0
      ? writePrivate(pathIn(home), JSON.stringify({ v: VERSION, unavailable: unavailable() }))
      : rm(pathIn(home), { force: true })

  /** Only a session shows what its host offers. @param {any} session */
  function onSession(session) {
    const found = /** @type {const} */ ([
      ['release', whyReadOnly(session)],
      ['history', whyUnreadable(session)],
      ['totals', whyNotStored(ctx.get('sessionPersistence'), session.header)],
    ])
    for (const [feature, cause] of found) if (cause) causes.set(feature, cause)
    if (causes.size === recordedCount) return
    recordedCount = causes.size
    for (const [feature, cause] of causes) ctx.logger.warn(`dsh-pith: ${feature} is off: ${cause}`)
    recorded = recorded.then(record).catch((error) => onFault('availability', error))
  }

  return {
    onSession,
    unavailable() {
      for (const session of ctx.get('sessions')?.list() ?? []) onSession(session)
      return unavailable()
    },
  }
}
