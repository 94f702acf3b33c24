// Carries out what the queue decides: files first, then the context, then the record of it.
import { addToIndex, writeArchive } from './archive-files.js'
import { planRelease } from './queue.js'
import { stubOf } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry, Message, Order } from '../history/types.js' */
/** @import { Item } from './queue.js' */

/**
 * A running session: what is known of it, and what the host lets us do to it.
 * @typedef {object} LiveSession
 * @property {string} id
 * @property {History} history
 * @property {Settings} settings
 * @property {number} limitTokens the size at which the host compacts
 * @property {() => string} directory for its archive files
 * @property {(entry: Entry) => Promise<Buffer | undefined>} original a trimmed result's untrimmed bytes
 * @property {(message: Message, stub: string) => void} replaceResult
 * @property {(message: Message) => void} retireReminder
 * @property {(record: { reason?: string } & Record<string, unknown>) => void} record
 * @property {(error: unknown) => void} fault
 * @property {() => Promise<string>} statistics
 */

/** Enough to keep the disk busy, and far from any limit on open files. */
const FILES_AT_ONCE = 32

/** How many items were last recorded as waiting: a wait is one decision, not one per request. @type {WeakMap<History, number>} */
const recordedWaiting = new WeakMap()

/** @param {LiveSession} session @param {Entry} entry */
async function writeFileOf(session, entry) {
  const bytes = (await session.original(entry)) ?? Buffer.from(entry.body)
  return { path: await writeArchive(session.directory(), entry.id, bytes), bytes, text: bytes.toString() }
}

/**
 * Writes one file for each id, and words the stubs.
 * @param {LiveSession} session @param {Item[]} items @param {Map<Entry, unknown>} failures
 */
async function stage(session, items, failures) {
  /** @type {Map<string, ReturnType<typeof writeFileOf>>} */
  const files = new Map()
  /** @param {Item} item */
  async function stageOne({ entry, order }) {
    try {
      const writing = files.get(entry.id) ?? writeFileOf(session, entry)
      files.set(entry.id, writing)
      const file = await writing
      const row = {
        session: session.id,
        seq: entry.seq,
        tool: entry.tool,
        chars: file.text.length,
        note: order.note ?? order.checkpoint?.covered.get(entry) ?? null,
        time: new Date().toISOString(),
      }
      return [{ entry, stub: stubOf(entry, order, file, session.settings.checkpoint), row }]
    } catch (error) {
      failures.set(entry, error)
      return []
    }
  }
  const staged = []
  for (let at = 0; at < items.length; at += FILES_AT_ONCE) {
    staged.push(...(await Promise.all(items.slice(at, at + FILES_AT_ONCE).map(stageOne))).flat())
    files.clear()
  }
  return staged
}

/** Not atomic: an item that fails stays as it was. @param {LiveSession} session @param {Item[]} items */
async function applyBatch(session, items) {
  /** @type {Map<Entry, unknown>} */
  const failures = new Map()
  const staged = await stage(session, items, failures)
  try {
    if (staged.length > 0)
      await addToIndex(session.directory(), Object.fromEntries(staged.map(({ entry, row }) => [entry.id, row])))
  } catch (error) {
    for (const { entry } of staged.splice(0)) failures.set(entry, error)
  }
  for (const { entry, stub } of staged) {
    try {
      if (!session.history.holds(entry)) throw new Error('it left the context meanwhile')
      if (stub.length >= entry.currentChars) throw new Error('a stub would be no shorter')
      session.replaceResult(entry.message, stub)
    } catch (error) {
      failures.set(entry, error)
    }
  }
  return failures
}

/** Retires the reminders that have been read and lie where the cache is lost anyway. @param {LiveSession} session */
export function retireSpentReminders({ history, retireReminder }) {
  for (const { message, request } of [...history.reminders.values()]) {
    if (request < history.requests && message.index >= history.context.rewrittenFrom) retireReminder(message)
  }
}

/**
 * Releases what is due.
 * @param {LiveSession} session
 * @param {{ asked?: Map<Entry, Order>, usedTokens?: number }} [known] as for `planRelease`
 */
export async function releaseDue(session, known) {
  const { history, settings, limitTokens } = session
  const plan = planRelease(history, settings, { ...known, limitTokens })
  const { batch, dropped, waiting, paybackRequests } = plan
  for (const [entry, reason] of dropped) {
    history.queue.delete(entry)
    session.record({ reason, id: entry.id, request: history.requests })
  }
  const failures = await applyBatch(session, batch?.items ?? [])
  for (const [entry, error] of failures) {
    history.queue.delete(entry)
    history.unreleasable.add(entry)
    session.record({ reason: 'failed', failed: 1, id: entry.id, request: history.requests })
    session.fault(error)
  }
  if (batch && batch.items.length > failures.size) {
    const { items, ...decision } = batch
    session.record({ ...decision, ids: items.filter(({ entry }) => !failures.has(entry)).map(({ entry }) => entry.id) })
  }
  const changed = batch || dropped.size > 0 || waiting.length !== recordedWaiting.get(history)
  if (changed && waiting.length > 0) {
    session.record({ reason: 'waiting', count: waiting.length, paybackRequests })
  }
  recordedWaiting.set(history, waiting.length)
  return { plan, failures }
}
