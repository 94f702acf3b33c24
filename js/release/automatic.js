// What the plugin releases unasked: to make room before the host compacts, or because it pays.
import { isRead } from '../history/activity.js'
import { CHARS_PER_TOKEN } from '../history/context.js'
import { idleResults, isStale, RECENT_MESSAGES } from './idle.js'
import { automaticSavedChars } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */

/** Below this a stub takes a third of the result's room. */
const MIN_CHARS = 400
/** Room is made down to this share of the host's limit, so that one broken cache buys many requests. */
const ROOMY_SHARE = 0.6
/** A release pays only while little has followed the result, so `payback` counts fewer requests as recent. */
const PAYBACK_RECENT_REQUESTS = 4

/** @param {History} history @param {Settings} settings @param {{ withinMessages?: number, recentRequests?: number }} [scope] */
const candidates = (history, settings, scope) =>
  idleResults(history, settings, { ...scope, minChars: MIN_CHARS }).filter((entry) => !history.unreleasable.has(entry))

/** Those that may go whenever it pays. @param {History} history @param {Settings} settings */
export const staleResults = (history, settings) =>
  candidates(history, settings, { withinMessages: RECENT_MESSAGES, recentRequests: PAYBACK_RECENT_REQUESTS }).filter(
    (entry) => isStale(entry, history),
  )

/**
 * What is superseded and the stale output of commands, all of it, since the cache is lost anyway. Then the oldest and
 * largest of the rest, until there is room. Nothing where even that would leave the context too full: the host will
 * then summarise it, and does that better from results than from stubs.
 * @param {History} history @param {Settings} settings @param {import('./queue.js').Room} room
 */
export function resultsToMakeRoom(history, settings, { usedTokens, limitTokens }) {
  const ranked = candidates(history, settings)
    .map((entry) => ({
      entry,
      isSpent: entry.superseded || (!isRead(entry) && isStale(entry, history)),
      weight: (history.requests - history.activity.lastUseOf(entry)) * Math.sqrt(entry.currentChars),
    }))
    .sort((a, b) => Number(b.isSpent) - Number(a.isSpent) || b.weight - a.weight)
  /** @type {Entry[]} */
  const chosen = []
  let leftTokens = usedTokens
  for (const { entry, isSpent } of ranked) {
    if (!isSpent && leftTokens <= limitTokens * ROOMY_SHARE) break
    chosen.push(entry)
    leftTokens -= automaticSavedChars(entry) / CHARS_PER_TOKEN
  }
  return leftTokens < limitTokens ? chosen : []
}
