// What the model has asked for, read from its logged calls to our two tools and their receipts. The log is the
// only state, so a restart, a fork or a killed host finds the same queue and the same checkpoints.
import { buildCheckpoint } from './checkpoints.js'
import { parseAccepted, parseId, parseRejection, parseStatuses } from './marks.js'

/** @import { History } from './index.js' */
/** @import { Happening, Kind, Order } from './types.js' */

/** @param {any} args of a `context_archive` call @param {number} request @returns {Order} */
export const archiveOrder = (args, request) => ({
  request,
  now: args.now === true,
  keepTurns: args.keep_turns ?? undefined,
  note: args.note ?? undefined,
})

/**
 * Every copy of each queued id: which of them are protected is judged at release.
 * @param {History} history @param {{ id: string, status: string }[]} statuses
 */
const queuedEntries = (history, statuses) =>
  statuses.flatMap(({ id, status }) => (status === 'queued' ? history.heldCopiesOf(id) : []))

/**
 * Notes an attempt to release, for the reminder's pacing.
 * @param {History} history @param {Kind} kind @param {string[]} [faults] absent where it was accepted
 * @returns {Happening[]}
 */
function attempted(history, kind, faults) {
  const fault = faults && [...new Set(faults)].sort().join()
  const { lastAttempt } = history
  const rejections = fault === undefined ? 0 : fault === lastAttempt?.fault ? lastAttempt.rejections + 1 : 1
  history.lastAttempt = { request: history.requests, fault, rejections }
  const reminder = history.lastReminder
  if (faults || !reminder || reminder.answered) return []
  reminder.answered = true
  return [{ type: 'answered', kind }]
}

/** @param {History} history @param {() => any} readArgs @param {string} receipt @returns {Happening[]} */
export function foldArchive(history, readArgs, receipt) {
  const statuses = parseStatuses(receipt)
  if (statuses.length === 0) return []
  const order = archiveOrder(readArgs(), history.requests)
  for (const entry of queuedEntries(history, statuses)) history.queue.set(entry, order)
  const accepted = statuses.some(({ status }) => status === 'archived' || status === 'queued')
  return attempted(history, 'archive', accepted ? undefined : statuses.map(({ status }) => status))
}

/** @param {History} history @param {() => any} readArgs @param {string} receipt @returns {Happening[]} */
export function foldCheckpoint(history, readArgs, receipt) {
  const faults = parseRejection(receipt)
  if (faults) return [{ type: 'checkpoint', valid: false }, ...attempted(history, 'checkpoint', faults)]
  const id = parseAccepted(receipt)
  if (!id) return []
  const args = readArgs()
  const checkpoint = buildCheckpoint(id, args, history.checkpoint)
  history.checkpoint = checkpoint
  const conclusions = new Map(args.covered.map((/** @type {any} */ item) => [parseId(item.ref), item.conclusion]))
  const order = { request: history.requests, now: args.now === true, checkpoint, inherited: history.inheriting }
  for (const entry of queuedEntries(history, parseStatuses(receipt))) {
    history.queue.set(entry, order)
    checkpoint.covered.set(entry, conclusions.get(entry.id))
  }
  // Done here, not at release, so that the next checkpoint cannot revive an order that this one withdrew.
  const sources = new Set(checkpoint.state.unresolved.flatMap(({ refs }) => refs))
  for (const [entry, order] of history.queue) {
    if (checkpoint.retained.has(entry.id) || (order.checkpoint && sources.has(entry.id))) history.queue.delete(entry)
  }
  return [{ type: 'checkpoint', valid: true }, ...attempted(history, 'checkpoint')]
}
