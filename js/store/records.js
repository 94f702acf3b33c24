// Asks the ledgers about one id. They outlive the originals, and so tell an expired id from a mistyped one.
import { basename, dirname, join } from 'node:path'
import { inBatches, namesIn, readPrivate } from './files.js'
import { ledgerPath, readLedger } from './ledger.js'

/** @type {(name: string) => string} */
const sessionIdOf = (name) =>
  basename(name, '.jsonl').replace(/%([0-9a-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))

/** Looks at the bytes, so that few ledgers are parsed. @type {(home: string, id: string) => Promise<string[]>} */
async function sessionsMentioning(home, id) {
  const directory = dirname(ledgerPath(home, ''))
  const found = await inBatches(await namesIn(directory), async (name) =>
    (await readPrivate(join(directory, name)))?.includes(id) ? [sessionIdOf(name)] : [],
  )
  return found.flat()
}

/**
 * The records of the results that had this id.
 * @param {string} home
 * @param {string} id
 * @param {readonly string[]} [sessionIds] by default, all
 */
export async function recordsOf(home, id, sessionIds) {
  const ledgers = await inBatches(sessionIds ?? (await sessionsMentioning(home, id)), (each) => readLedger(home, each))
  return ledgers.flat().filter((record) => record.type === 'result' && record.id === id)
}
