// What the plugin releases unasked: to make room before the host compacts, or because it pays.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { idleResults, isStale, RECENT_MESSAGES, stalenessOf } from './idle.js'
import { automaticSavedChars } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */

/** Below this a stub takes a quarter of the result's room. */
const MIN_CHARS = 500
/** Room is made down to this share of the host's limit, so that one broken cache buys many requests. */
const ROOMY_SHARE = 0.5

/** @param {History} history @param {Settings} settings @param {number} [withinMessages] */
const candidates = (history, settings, withinMessages) =>
  idleResults(history, settings, { minChars: MIN_CHARS, withinMessages }).filter(
    (entry) => !history.unreleasable.has(entry),
  )

/** Those that may go whenever it pays. @param {History} history @param {Settings} settings */
export const staleResults = (history, settings) =>
  candidates(history, settings, RECENT_MESSAGES).filter((entry) => isStale(entry, history))

/**
 * Every superseded result, then the stalest and largest until there is room. None where even all of them would leave
 * the context too full: the host will then summarise it, and does that better from results than from stubs.
 * @param {History} history @param {Settings} settings
 * @param {{ usedTokens: number, limitTokens: number }} room
 */
export function resultsToMakeRoom(history, settings, { usedTokens, limitTokens }) {
  const ranked = candidates(history, settings)
    .map((entry) => ({ entry, weight: stalenessOf(entry, history) * Math.sqrt(entry.currentChars) }))
    .sort((a, b) => Number(b.entry.superseded) - Number(a.entry.superseded) || b.weight - a.weight)
  /** @type {Entry[]} */
  const chosen = []
  let leftTokens = usedTokens
  for (const { entry } of ranked) {
    if (!entry.superseded && leftTokens <= limitTokens * ROOMY_SHARE) break
    chosen.push(entry)
    leftTokens -= automaticSavedChars(entry) / CHARS_PER_TOKEN
  }
  return leftTokens < limitTokens ? chosen : []
}
