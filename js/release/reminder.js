// The one reminder: whether asking the model to release results would pay, and the words for it.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { ARCHIVE_TOOL, CHECKPOINT_TOOL } from '../history/marks.js'
import { requestsToPayBack } from './payback.js'
import { archiveCandidates, checkpointCandidates } from './protections.js'
import { cutsOf, hasNoCache } from './queue.js'
import { MAX_IDS } from './schemas.js'
import { ARCHIVE_STUB_CHARS } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry, Kind } from '../history/types.js' */

const MAX_BACKOFF = 8
/** No more than the model can be expected to go through in one answer. */
const MAX_NAMED = 3 * MAX_IDS
const OUTPUT_TO_MISS_PRICE = 4
/** The reminder and the receipt. */
const EXCHANGE_TOKENS = 200
/** What the model writes in answer, in tokens: once, and for each result. */
const WRITING = { archive: { base: 40, each: 8 }, checkpoint: { base: 250, each: 60 } }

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
 * @param {History} history @param {Settings} settings @param {Kind} kind @param {Entry[]} candidates
 */
function worthReleasing(history, { release, checkpoint }, kind, candidates) {
  const price = hasNoCache(history) ? 1 : release.missToHitPrice
  const leastTokens = kind === 'checkpoint' ? checkpoint.minNetReductionChars / CHARS_PER_TOKEN : 0
  const entries = candidates.slice(-MAX_NAMED)
  const cuts = cutsOf(history, entries, (entry) => entry.currentChars - ARCHIVE_STUB_CHARS)
  const first = cuts.findIndex(({ savedTokens, tailTokens }, i) => {
    const written = WRITING[kind].base + WRITING[kind].each * (entries.length - i)
    const added = written + EXCHANGE_TOKENS
    const cost = history.contextTokens + price * (written * OUTPUT_TO_MISS_PRICE + added)
    const net = { savedTokens: savedTokens - added, tailTokens }
    return net.savedTokens >= leastTokens && requestsToPayBack(net, price, cost) <= release.paybackRequests
  })
  return first === -1 ? [] : entries.slice(first)
}

/** @param {History} history @param {Kind} kind @param {Entry[]} entries */
function wording(history, kind, entries) {
  const ids = [...new Set(entries.map(({ id }) => id))].join(' ')
  const action =
    kind === 'archive'
      ? `pass those you are done with to ${ARCHIVE_TOOL}, ${MAX_IDS} a call`
      : `cover those you are done with in ${CHECKPOINT_TOOL} (previousCheckpoint: ${JSON.stringify(history.checkpoint?.id ?? null)})`
  const listing = entries.every(({ tagged }) => tagged) ? '' : ' Calling it with {} shows which is which.'
  return `[Automatic notice, not from the user] Older tool results take up ${charsOf(entries)} characters: ${ids}. At a good moment, ${action}.${listing} This is optional; the task comes first.`
}

/** @param {History} history @param {Settings} settings @returns {{ kind: Kind, text: string } | undefined} */
export function dueReminder(history, settings) {
  const { archive, checkpoint } = settings
  if (!archive.nudge) return undefined
  // The model will act in the request that is about to be made.
  const request = history.requests + 1
  const kinds = [
    {
      kind: /** @type {Kind} */ ('archive'),
      due: archive.enabled && archive.noticeChars > 0 && hasWaited(history, archive.noticeTurns),
      aboveChars: archive.noticeChars,
      find: () => archiveCandidates(history, request, archive),
    },
    {
      kind: /** @type {Kind} */ ('checkpoint'),
      due: checkpoint.enabled && hasWaited(history, checkpoint.reminderIntervalRequests),
      aboveChars: checkpoint.watermarkChars,
      find: () => withoutKept(history, checkpointCandidates(history, request, checkpoint)),
    },
  ]
  for (const { kind, due, aboveChars, find } of kinds) {
    const candidates = due ? find() : []
    if (charsOf(candidates) <= aboveChars || !hasNews(history, candidates)) continue
    const entries = worthReleasing(history, settings, kind, candidates)
    if (entries.length > 0) return { kind, text: wording(history, kind, entries) }
  }
}

/** The model has said that it needs these. @param {History} history @param {Entry[]} entries */
function withoutKept({ checkpoint }, entries) {
  if (!checkpoint) return entries
  const kept = new Set([...checkpoint.retained, ...checkpoint.state.unresolved.flatMap(({ refs }) => refs)])
  return kept.size === 0 ? entries : entries.filter(({ id }) => !kept.has(id))
}
