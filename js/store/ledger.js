// A session's ledger: what the host's log cannot tell, as append-only JSON Lines with no output, command or path.
import { appendPrivate, readPrivate, safeName, storagePath } from './files.js'

const VERSION = 1

/**
 * @typedef {object} ResultRecord a result that the plugin changed or tagged
 * @property {'result'} type
 * @property {string} delivered 16 hex digits of the digest of the logged text, id line included
 * @property {string} id
 * @property {string} digest 16 hex digits or more of the digest that `id` abbreviates
 * @property {boolean} saved whether `id` names a saved original rather than the delivered text
 * @property {boolean} tagged whether the text starts with our id line
 * @property {string} family
 * @property {string} [treatment] this and the next three are absent where the result was only tagged
 * @property {string} [reason]
 * @property {[number, number][]} [hidden] the first and last line of each gap, in the original's numbers
 * @property {number} [time] of its arrival, in milliseconds since 1970
 * @property {string[]} [sources] the ids of the earlier results that its markers point to
 * @property {import('../repeats/types.js').Layout} [layout] where its markers are, and what they stand for
 * @property {number} originalChars
 * @property {number} stockChars what DSH would have sent without the plugin
 * @property {number} outputChars
 */
/** @typedef {{ type: string, [field: string]: any }} LedgerRecord */
/** @typedef {Awaited<ReturnType<typeof openLedger>>} Ledger */

/** @type {(home: string, sessionId: string) => string} */
export const ledgerPath = (home, sessionId) => storagePath(home, 'ledgers', `${safeName(sessionId)}.jsonl`)

/**
 * The stored records. A torn line, or one of another version, is skipped.
 * @param {string} home
 * @param {string} sessionId
 * @returns {Promise<LedgerRecord[]>}
 */
export async function readLedger(home, sessionId) {
  const lines = (await readPrivate(ledgerPath(home, sessionId)))?.toString().split('\n') ?? []
  return lines.filter(Boolean).flatMap((line) => {
    try {
      const { v, ...record } = JSON.parse(line)
      return v === VERSION && typeof record.type === 'string' ? [record] : []
    } catch {
      return []
    }
  })
}

/**
 * Never rejects: where the disk fails, the ledger goes on in memory and tells `onError`.
 * @param {string} home
 * @param {string} sessionId
 * @param {(error: unknown) => void} [onError]
 */
export async function openLedger(home, sessionId, onError = () => {}) {
  const path = ledgerPath(home, sessionId)
  const records = (await readLedger(home, sessionId).catch(onError)) ?? []
  /** @type {Set<(record: LedgerRecord) => void>} */
  const listeners = new Set()
  let written = Promise.resolve()
  return {
    records,
    /**
     * `records` and the listeners see it at once; the promise settles when the write has.
     * @param {LedgerRecord} record
     */
    append(record) {
      records.push(record)
      // The line break comes first, so that a record never continues a torn one.
      const line = `\n${JSON.stringify({ v: VERSION, ...record })}`
      written = written.then(() => appendPrivate(path, line)).catch(onError)
      for (const listener of listeners) listener(record)
      return written
    },
    /** @param {(record: LedgerRecord) => void} listener */
    onAppend(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
