// Decides, without changing anything, which queued results go now, which wait and which no longer qualify.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { reasonToRelease, requestsToPayBack } from './payback.js'
import { archiveRefusal, checkpointRefusal } from './protections.js'
import { netSavedChars, savedChars } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Checkpoint, Entry, Order } from '../history/types.js' */
/** @typedef {{ entry: Entry, order: Order }} Item */

/** One request without hits only shows a cache that was cold, and is warm now. @param {History} history */
export const hasNoCache = (history) => history.requestsWithoutHits >= 2

/**
 * For each result, the batch that starts with it and takes all those after it.
 * @param {History} history @param {Entry[]} entries in order of arrival
 * @param {(entry: Entry, index: number) => number} savedCharsOf
 */
export function cutsOf(history, entries, savedCharsOf) {
  const totals = history.context.tokensFrom(entries.map(({ message }) => message.index))
  const cuts = new Array(entries.length)
  let savedTokens = 0
  for (let i = entries.length - 1; i >= 0; i--) {
    savedTokens += Math.round(savedCharsOf(entries[i], i) / CHARS_PER_TOKEN)
    cuts[i] = { savedTokens, tailTokens: totals[i] - savedTokens }
  }
  return /** @type {{ savedTokens: number, tailTokens: number }[]} */ (cuts)
}

/**
 * Checks the protections again, as of the request that asked, and each checkpoint's net saving.
 * @param {History} history @param {Settings} settings @param {Map<Entry, Order>} orders
 */
function recheck(history, settings, orders) {
  /** @type {Map<Entry, 'protected' | 'below-minimum'>} */
  const dropped = new Map()
  /** @type {Set<Checkpoint>} */
  const checkpoints = new Set()
  for (const [entry, { checkpoint, request, inherited, keepTurns = settings.archive.keepTurns }] of orders) {
    const refusal = checkpoint
      ? checkpointRefusal(entry, request, settings.checkpoint, inherited)
      : archiveRefusal(entry, history, request, keepTurns)
    if (refusal) dropped.set(entry, 'protected')
    else if (checkpoint) checkpoints.add(checkpoint)
  }
  for (const checkpoint of checkpoints) {
    const going = [...checkpoint.covered.keys()].filter(
      (entry) => entry.state === 'released' || (orders.has(entry) && !dropped.has(entry)),
    )
    if (netSavedChars(going, checkpoint, settings.checkpoint) >= settings.checkpoint.minNetReductionChars) continue
    for (const entry of going) if (orders.get(entry)?.checkpoint === checkpoint) dropped.set(entry, 'below-minimum')
  }
  return dropped
}

/**
 * @param {History} history @param {Settings} settings
 * @param {Map<Entry, Order>} [asked] by a call that is not in the log yet
 */
export function planRelease(history, settings, asked = new Map()) {
  const orders = new Map([...history.queue, ...asked])
  const dropped = recheck(history, settings, orders)
  /** @type {Item[]} */
  const items = [...orders]
    .filter(([entry, order]) => !dropped.has(entry) && settings[order.checkpoint ? 'checkpoint' : 'archive'].enabled)
    .map(([entry, order]) => ({ entry, order }))
    .sort((a, b) => a.entry.seq - b.entry.seq)
  const cuts = cutsOf(
    history,
    items.map(({ entry }) => entry),
    (entry, i) => savedChars(entry, items[i].order.checkpoint, settings.checkpoint),
  )
  const fullness = history.contextTokens / history.windowTokens
  const reasons = items.map(({ entry, order }, i) => {
    const cacheLost = hasNoCache(history) || entry.message.index >= history.context.rewrittenFrom
    const { savedTokens, tailTokens } = cuts[i]
    return reasonToRelease({ savedTokens, tailTokens, requested: order.now, cacheLost, fullness }, settings.release)
  })
  const first = reasons.findIndex(Boolean)
  const waiting = first === -1 ? items : items.slice(0, first)
  const soonest = waiting.reduce(
    (least, _, i) => Math.min(least, requestsToPayBack(cuts[i], settings.release.missToHitPrice)),
    Infinity,
  )
  return {
    dropped,
    waiting,
    /** After how many requests releasing any that wait would have paid back. */
    paybackRequests: Math.ceil(soonest),
    batch: first === -1 ? undefined : { items: items.slice(first), reason: reasons[first], ...cuts[first] },
  }
}

/** The line that tells the model why results wait. @param {number} paybackRequests */
export const waitingLine = (paybackRequests) =>
  `Queued results stay visible for now: removing them breaks the prompt cache and would take about ${paybackRequests} requests to pay back. They go by themselves once it pays; do not ask again.`
