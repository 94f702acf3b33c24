// Decides, without changing anything, which results go now, which wait and which no longer qualify.
import { RECENT_REQUESTS } from '../history/activity.js'
import { CHARS_PER_TOKEN } from '../history/context.js'
import { resultsToMakeRoom, staleResults } from './automatic.js'
import { cutsOf, horizonOf, reasonToRelease, reasonToReleaseUnasked, requestsToPayBack } from './payback.js'
import { archiveRefusal, checkpointRefusal, sourcesOf } from './protections.js'
import { netSavedChars, savedChars } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Checkpoint, Entry, Order } from '../history/types.js' */
/** @typedef {{ entry: Entry, order: Order }} Item */
/** @typedef {{ usedTokens: number, limitTokens: number }} Room the next request's size, and that at which the host compacts */

/** The share of the window at which the host compacts, unless it says otherwise. */
export const USUAL_LIMIT_SHARE = 0.8
const NEAR_LIMIT_SHARE = 0.9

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
 * A result that left out lines because an earlier one holds them is of no use without that one. So that one waits while
 * the later is recent, or where the model is in a hurry, until the later has been sent once.
 * @param {History} history @param {Settings} settings @param {Item[]} items
 */
function stillPointedTo(history, { release }, items) {
  if (items.length === 0) return []
  const going = new Set(items.map(({ entry }) => entry))
  /** @param {number} requests */
  const sourcesWithin = (requests) =>
    sourcesOf(
      history.entriesOfLast(requests).filter((entry) => history.holds(entry) && !going.has(entry)),
      history,
    )
  const [ofUnsent, ofRecent] = [1, RECENT_REQUESTS].map(sourcesWithin)
  return items.filter(({ entry, order }) => (order.now || release.when === 'now' ? ofUnsent : ofRecent).has(entry))
}

/** @param {Item} a @param {Item} b */
const byArrival = (a, b) => a.entry.seq - b.entry.seq

/**
 * What to add to the model's own orders.
 * @param {History} history @param {Settings} settings @param {Item[]} ordered @param {Room} room
 */
function unasked(history, settings, ordered, { usedTokens, limitTokens }) {
  const { auto } = settings.release
  if (auto === 'off' || !settings.archive.enabled) return []
  if (usedTokens < limitTokens) return auto === 'payback' ? staleResults(history, settings) : []
  const freed = ordered.reduce((sum, { entry, order }) => sum + savedChars(entry, order, settings.checkpoint), 0)
  return resultsToMakeRoom(history, settings, { usedTokens: usedTokens - freed / CHARS_PER_TOKEN, limitTokens })
}

/**
 * What should leave the context before the next request.
 * @param {History} history @param {Settings} settings
 * @param {Partial<Room> & { asked?: Map<Entry, Order> }} [known] `asked` by a call that is not in the log yet
 */
export function planRelease(history, settings, known = {}) {
  const { asked = [], usedTokens = history.contextTokens } = known
  const { limitTokens = history.windowTokens * USUAL_LIMIT_SHARE } = known
  const { release } = settings
  const orders = new Map([...history.queue, ...asked])
  const dropped = recheck(history, settings, orders)
  const valid = [...orders]
    .filter(([entry, order]) => !dropped.has(entry) && settings[order.checkpoint ? 'checkpoint' : 'archive'].enabled)
    .map(([entry, order]) => ({ entry, order }))
  const pointedTo = stillPointedTo(history, settings, valid)
  const ordered = valid.filter((item) => !pointedTo.includes(item))

  const ours = { request: history.requests, now: false, auto: true }
  const added = unasked(history, settings, ordered, { usedTokens, limitTokens }).filter((entry) => !orders.has(entry))
  /** @type {Item[]} */
  const items = [...ordered, ...added.map((entry) => ({ entry, order: ours }))].sort(byArrival)
  const cuts = cutsOf(
    history,
    items.map(({ entry }) => entry),
    (entry, i) => savedChars(entry, items[i].order, settings.checkpoint),
  )
  const horizon = horizonOf(history, release)
  const crowded = usedTokens > Math.min(history.windowTokens * release.pressure, limitTokens * NEAR_LIMIT_SHARE)
  const reasons = items.map(({ order }, i) =>
    order.auto
      ? reasonToReleaseUnasked(cuts[i], { usedTokens, limitTokens, horizon }, release)
      : reasonToRelease(cuts[i], { requested: order.now, crowded, horizon }, release),
  )
  const first = reasons.findIndex(Boolean)
  const early = first === -1 ? items : items.slice(0, first)
  const soonest = early.reduce(
    (least, { order }, i) => (order.auto ? least : Math.min(least, requestsToPayBack(cuts[i], release.missToHitPrice))),
    Infinity,
  )
  return {
    dropped,
    /** The model's orders that wait until they pay back. */
    waiting: early.filter(({ order }) => !order.auto),
    /** Those that wait because a recent result points to their lines. */
    pointedTo,
    /** After how many requests releasing any that wait would have paid back. */
    paybackRequests: Math.ceil(soonest),
    batch: first === -1 ? undefined : { items: items.slice(first), reason: reasons[first], ...cuts[first] },
  }
}

/** @typedef {ReturnType<typeof planRelease>} Plan */

/** What a receipt says of a queued result, if it is more than the line below. @param {Plan} plan @param {string} id */
export const queuedDetail = ({ pointedTo }, id) =>
  pointedTo.some(({ entry }) => entry.id === id) ? 'it stays while a recent result refers to its lines' : ''

/** The line that tells the model why those of an order wait. @param {Plan} plan @param {Order} order */
export const waitingLines = ({ waiting, paybackRequests }, order) =>
  waiting.some((item) => item.order === order)
    ? [
        `Queued results stay visible for now: removing them breaks the prompt cache and would take about ${paybackRequests} requests to pay back. They go by themselves once it pays; do not ask again.`,
      ]
    : []
