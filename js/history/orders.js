// What the model has asked for, read from its logged calls to our two tools and their receipts. The log is the
// only state, so a restart, a fork or a killed host finds the same queue and the same checkpoints.
import { RECENT_REQUESTS } from './activity.js'
import { buildCheckpoint } from './checkpoints.js'
import { parseAccepted, parseId, parseRejection, parseStatuses } from './marks.js'
import { readSubmission } from './submission.js'

/** @import { History } from './index.js' */
/** @import { Entry, Happening, Kind, Order } from './types.js' */

/** @param {any} args of a `context_archive` call @param {number} request @returns {Order} */
export const archiveOrder = (args, request) => ({
  request,
  now: args.now === true,
  keepTurns: args.keep_turns ?? undefined,
  note: args.note ?? undefined,
})

/**
 * The copy of a file's text that an order leaves alone: the model names the stale read, and cannot tell it from the one
 * that it has just made, since both have one id. A call that sets `keep_turns` has said itself what is recent.
 * @param {History} history @param {string} id @param {Pick<Order, 'request' | 'keepTurns'>} order
 */
export function freshCopyOf(history, id, { request, keepTurns }) {
  const copies = history.heldCopiesOf(id)
  const latest = copies[copies.length - 1]
  if (copies.length < 2 || latest.files.length === 0 || keepTurns !== undefined) return undefined
  return request - history.activity.lastUseOf(latest) < RECENT_REQUESTS ? latest : undefined
}

/** The copies that an order means; which of them are protected is judged at release. @type {(...args: Parameters<typeof freshCopyOf>) => Entry[]} */
export function orderedCopiesOf(history, id, order) {
  const fresh = freshCopyOf(history, id, order)
  return history.heldCopiesOf(id).filter((entry) => entry !== fresh)
}

/** @param {History} history @param {{ id: string, status: string }[]} statuses @param {Order} order */
const queuedEntries = (history, statuses, order) =>
  statuses.flatMap(({ id, status }) => (status === 'queued' ? orderedCopiesOf(history, id, order) : []))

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

/** @param {History} history @param {any} args @param {string} receipt @returns {Happening[]} */
export function foldArchive(history, args, receipt) {
  const statuses = parseStatuses(receipt)
  if (statuses.length === 0) return []
  const order = archiveOrder(args, history.requests)
  for (const entry of queuedEntries(history, statuses, order)) history.queue.set(entry, order)
  const accepted = statuses.some(({ status }) => status === 'archived' || status === 'queued')
  return attempted(history, 'archive', accepted ? undefined : statuses.map(({ status }) => status))
}

/** @param {History} history @param {any} args @param {string} receipt @returns {Happening[]} */
export function foldCheckpoint(history, args, receipt) {
  const faults = parseRejection(receipt)
  if (faults) return [{ type: 'checkpoint', valid: false }, ...attempted(history, 'checkpoint', faults)]
  const id = parseAccepted(receipt)
  if (!id) return []
  const submission = readSubmission(args, null)
  const checkpoint = buildCheckpoint(id, submission, history.checkpoint)
  history.checkpoint = checkpoint
  const conclusions = new Map(submission.covered.map((/** @type {any} */ item) => [parseId(item.ref), item.conclusion]))
  const order = { request: history.requests, now: args.now === true, checkpoint, inherited: history.inheriting }
  for (const entry of queuedEntries(history, parseStatuses(receipt), order)) {
    history.queue.set(entry, order)
    history.coveredBy.set(entry.id, id)
    checkpoint.covered.set(entry, conclusions.get(entry.id))
  }
  // Done here, not at release, so that the next checkpoint cannot revive an order that this one withdrew.
  const sources = new Set(checkpoint.state.unresolved.flatMap(({ refs }) => refs))
  for (const [entry, order] of history.queue) {
    if (checkpoint.retained.has(entry.id) || (order.checkpoint && sources.has(entry.id))) history.queue.delete(entry)
  }
  return [{ type: 'checkpoint', valid: true }, ...attempted(history, 'checkpoint')]
}
