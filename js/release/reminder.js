// The one reminder: whether asking the model to release results would pay, and the words for it.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { ARCHIVE_TOOL, CHECKPOINT_TOOL } from '../history/marks.js'
import { deadestFirst, idleResults, RECENT_MESSAGES } from './idle.js'
import { cutsOf, hasNoCache, horizonOf, OUTPUT_TO_MISS_PRICE, requestsToPayBack } from './payback.js'
import { checkpointRefusal } from './protections.js'
import { MAX_IDS } from './schemas.js'
import { listed, savedChars } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry, Kind } from '../history/types.js' */

const MAX_BACKOFF = 8
/** In tokens, once and for each result: what the model writes in answer, and what the reminder and the receipts add. */
const EXCHANGE = {
  archive: { written: { base: 40, each: 8 }, read: { base: 100, each: 35 } },
  checkpoint: { written: { base: 250, each: 60 }, read: { base: 500, each: 60 } },
}

/** @param {Entry[]} entries */
const charsOf = (entries) => entries.reduce((sum, entry) => sum + entry.currentChars, 0)

/** @param {History} history @param {number} intervalRequests */
function hasWaited({ requests, lastReminder, lastAttempt }, intervalRequests) {
  const since = Math.max(lastReminder?.request ?? -Infinity, lastAttempt?.request ?? -Infinity)
  return requests - since >= intervalRequests * Math.min(2 ** (lastAttempt?.rejections ?? 0), MAX_BACKOFF)
}

/**
 * A long task gains a candidate with nearly every request, so after an unheeded reminder it takes as much
 * again to count as news.
 * @param {History} history @param {Entry[]} candidates
 */
function hasNews({ lastReminder }, candidates) {
  if (!lastReminder || lastReminder.answered) return true
  return 2 * charsOf(candidates.filter(({ request }) => request > lastReminder.request)) >= charsOf(candidates)
}

/**
 * The longest run of the latest candidates whose release pays for the cache, the request and the writing.
 * @param {History} history @param {Settings} settings @param {Entry[]} entries in order of arrival
 */
function worthReleasing(history, { release, archive, checkpoint }, entries) {
  const price = hasNoCache(history) ? 1 : release.missToHitPrice
  const leastTokens = archive.enabled ? 0 : checkpoint.minNetReductionChars / CHARS_PER_TOKEN
  const { written, read } = EXCHANGE[archive.enabled ? 'archive' : 'checkpoint']
  const cuts = cutsOf(history, entries, (entry) => savedChars(entry, {}, checkpoint))
  const first = cuts.findIndex(({ savedTokens, tailTokens }, i) => {
    const count = entries.length - i
    const output = written.base + written.each * count
    const added = output + read.base + read.each * count
    const cost = history.contextTokens + price * (output * OUTPUT_TO_MISS_PRICE + added)
    const net = { savedTokens: savedTokens - added, tailTokens }
    return net.savedTokens >= leastTokens && requestsToPayBack(net, price, cost) <= horizonOf(history, release)
  })
  return first === -1 ? [] : entries.slice(first)
}

/** @param {Settings} settings @param {Entry[]} entries */
function wording({ archive, checkpoint }, entries) {
  const offers = [
    archive.enabled && `pass the ids of those you are done with to ${ARCHIVE_TOOL}, beside your next call`,
    checkpoint.enabled && `keep your conclusions in their place with ${CHECKPOINT_TOOL}`,
  ]
  return [
    `[Automatic notice, not from the user] These older tool results take up ${charsOf(entries)} characters. At a good moment, ${offers.filter(Boolean).join(', or ')}. This is optional; the task comes first.`,
    ...new Set(entries.toSorted(deadestFirst).map((entry) => listed(entry))),
  ].join('\n')
}

/** @param {History} history @param {Settings} settings @returns {{ kind: Kind, text: string } | undefined} */
export function dueReminder(history, settings) {
  const { archive, checkpoint, release } = settings
  // With `payback`, whatever is worth releasing goes unasked.
  if (!archive.nudge || (archive.enabled && release.auto === 'payback')) return undefined
  const isOverNotice = archive.enabled && archive.noticeChars > 0 && history.heldChars > archive.noticeChars
  const kind = isOverNotice ? 'archive' : 'checkpoint'
  const interval = isOverNotice ? archive.noticeTurns : checkpoint.reminderIntervalRequests
  if (!settings[kind].enabled || !hasWaited(history, interval)) return undefined

  const minChars = archive.enabled ? archive.minChars : checkpoint.thresholdChars
  const candidates = idleResults(history, settings, { minChars, withinMessages: RECENT_MESSAGES }).filter(
    (entry) => archive.enabled || !checkpointRefusal(entry, history.requests, checkpoint),
  )
  if ((!isOverNotice && charsOf(candidates) <= checkpoint.watermarkChars) || !hasNews(history, candidates)) return
  // One call takes only so many, and those alone must still pay.
  const paying = worthReleasing(history, settings, candidates)
  const named = new Set(paying.toSorted(deadestFirst).slice(0, MAX_IDS))
  const entries = worthReleasing(
    history,
    settings,
    paying.filter((entry) => named.has(entry)),
  )
  return entries.length > 0 ? { kind, text: wording(settings, entries) } : undefined
}
