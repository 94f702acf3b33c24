// Carries out what the queue decides: files first, then the context, then the record of it.
import { addToIndex, writeArchive } from './archive-files.js'
import { planRelease } from './queue.js'
import { archiveStub, checkpointStub } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry, Message, Order } from '../history/types.js' */
/** @import { Item } from './queue.js' */

/**
 * One session, as the host lends it for a call or a request.
 * @typedef {object} Desk
 * @property {string} sessionId
 * @property {History} history
 * @property {Settings} settings
 * @property {() => string} directory for its archive files
 * @property {(entry: Entry) => Promise<Buffer | undefined>} original a trimmed result's untrimmed bytes
 * @property {(message: Message, stub: string) => void} replaceResult
 * @property {(message: Message) => void} retireReminder
 * @property {(record: { reason?: string } & Record<string, unknown>) => void} record
 * @property {(error: unknown) => void} fault
 * @property {() => Promise<string>} statistics
 */

/** How many items were last recorded as waiting: a wait is one decision, not one per request. @type {WeakMap<History, number>} */
const recordedWaiting = new WeakMap()

/** Writes an item's file, and words its stub. @param {Desk} desk @param {Item} item */
async function stage(desk, { entry, order }) {
  const bytes = (await desk.original(entry)) ?? Buffer.from(entry.body)
  const file = { path: await writeArchive(desk.directory(), entry.id, bytes), bytes, text: bytes.toString() }
  const stub = order.checkpoint
    ? checkpointStub(entry, order.checkpoint, desk.settings.checkpoint)
    : archiveStub(entry, file)
  const row = {
    session: desk.sessionId,
    seq: entry.seq,
    tool: entry.tool,
    chars: file.text.length,
    note: order.note ?? order.checkpoint?.covered.get(entry) ?? null,
    time: new Date().toISOString(),
  }
  return { entry, stub, row }
}

/** Not atomic: an item that fails stays as it was. @param {Desk} desk @param {Item[]} items */
async function applyBatch(desk, items) {
  /** @type {Map<Entry, unknown>} */
  const failures = new Map()
  const staged = []
  for (const item of items) {
    try {
      staged.push(await stage(desk, item))
    } catch (error) {
      failures.set(item.entry, error)
    }
  }
  try {
    if (staged.length > 0)
      await addToIndex(desk.directory(), Object.fromEntries(staged.map(({ entry, row }) => [entry.id, row])))
  } catch (error) {
    for (const { entry } of staged.splice(0)) failures.set(entry, error)
  }
  for (const { entry, stub } of staged) {
    try {
      if (!desk.history.holds(entry)) throw new Error('it left the context meanwhile')
      if (stub.length >= entry.currentChars) throw new Error('a stub would be no shorter')
      desk.replaceResult(entry.message, stub)
    } catch (error) {
      failures.set(entry, error)
    }
  }
  return failures
}

/** Retires the reminders that have been read and lie where the cache is lost anyway. @param {Desk} desk */
export function retireSpentReminders({ history, retireReminder }) {
  for (const { message, request } of [...history.reminders.values()]) {
    if (request < history.requests && message.index >= history.context.rewrittenFrom) retireReminder(message)
  }
}

/**
 * Applies as much of the queue as is due.
 * @param {Desk} desk @param {Map<Entry, Order>} [asked] by a call that is not in the log yet
 */
export async function releaseDue(desk, asked) {
  const { history } = desk
  const { batch, dropped, waiting, paybackRequests } = planRelease(history, desk.settings, asked)
  for (const [entry, reason] of dropped) {
    history.queue.delete(entry)
    desk.record({ reason, id: entry.id, request: history.requests })
  }
  const failures = await applyBatch(desk, batch?.items ?? [])
  for (const [entry, error] of failures) {
    history.queue.delete(entry)
    desk.record({ reason: 'failed', failed: 1, id: entry.id, request: history.requests })
    desk.fault(error)
  }
  if (batch && batch.items.length > failures.size) {
    const { items, ...decision } = batch
    desk.record({ ...decision, ids: items.filter(({ entry }) => !failures.has(entry)).map(({ entry }) => entry.id) })
  }
  const changed = batch || dropped.size > 0 || waiting.length !== recordedWaiting.get(history)
  if (changed && waiting.length > 0) {
    desk.record({ reason: 'waiting', count: waiting.length, paybackRequests })
  }
  recordedWaiting.set(history, waiting.length)
  return { failures, paybackRequests }
}
