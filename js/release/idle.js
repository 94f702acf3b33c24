// Which results the model may have finished with. Only these are released unasked, or named in a reminder.
import { isRead, RECENT_REQUESTS } from '../history/activity.js'
import { CHECKPOINT_TOOL } from '../history/marks.js'
import { archiveRefusal, sourcesOf } from './protections.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */

/** What is asked before every request looks no further back, so that it costs the same in a session of any length. */
export const RECENT_MESSAGES = 400

/**
 * After how many requests without a mention a result is stale. Agents read several files and then edit them one by
 * one. In recorded work, such a file is needed again about ten times as often as one already edited, one read for an
 * earlier prompt, or a run's output. A command that names a file may or may not have printed it.
 */
const PATIENCE_REQUESTS = { readFile: 20, namedFile: 5, other: 3 }
/** A failure is seldom run again in the very same words, so those before the latest few count as left behind. */
const OPEN_FAILURES = 3
/** A model does not recall instructions that it no longer knows of, and a report is already a summary. */
const INSTRUCTIONS = /^(?:AGENTS|CLAUDE|SKILL)\.md$/
const SUMMARY_TOOLS = new Set(['subagent', 'subagent_fork', CHECKPOINT_TOOL])

/** @param {Entry} entry @param {History} history */
export function isStale(entry, { requests, promptStart, activity }) {
  const lastUse = activity.lastUseOf(entry)
  const awaitsEdit = entry.files.length > 0 && lastUse > promptStart && !activity.isEditedSince(entry)
  const patience = PATIENCE_REQUESTS[awaitsEdit ? (isRead(entry) ? 'readFile' : 'namedFile') : 'other']
  return entry.superseded || requests - lastUse >= patience
}

/** @param {Entry} entry @param {History} history @param {number} recentRequests */
function isInUse(entry, { requests, activity }, recentRequests) {
  if (SUMMARY_TOOLS.has(entry.tool) || entry.files.some((name) => INSTRUCTIONS.test(name))) return true
  const lastUse = activity.lastUseOf(entry)
  return lastUse > entry.request && requests - lastUse < recentRequests
}

/**
 * The results that are neither protected, queued, an open failure nor in use, and whose lines no result that still
 * matters points to. In order of arrival.
 * @param {History} history @param {Settings} settings
 * @param {{ minChars: number, withinMessages?: number, recentRequests?: number }} scope
 */
export function idleResults(history, { archive }, scope) {
  const { minChars, withinMessages = Infinity, recentRequests = RECENT_REQUESTS } = scope
  const { requests, checkpoint, context } = history
  const cited = new Set(checkpoint?.state.unresolved.flatMap(({ refs }) => refs))
  /** @type {Entry[]} */
  const idle = []
  /** @type {Entry[]} */
  const pointers = []
  let failures = 0
  for (const { entry } of context.messages.slice(-withinMessages).reverse()) {
    if (!entry || !history.holds(entry)) continue
    const isLarge = entry.currentChars >= minChars
    const isPointer = entry.record?.sources?.length > 0
    if (!isLarge && !isPointer) continue
    const isOpenFailure = entry.failed && !entry.superseded && ++failures <= OPEN_FAILURES
    const isNeeded =
      isOpenFailure || cited.has(entry.id) || (!entry.superseded && isInUse(entry, history, recentRequests))
    const refusal = archiveRefusal(entry, history, requests, archive.keepTurns)
    if (isLarge && !isNeeded && !refusal && !history.queue.has(entry)) idle.push(entry)
    if (!isPointer) continue
    const isKept = isNeeded || refusal?.status === 'protected' || refusal?.status === 'skipped_recent_turn'
    if (isKept || requests - entry.request < recentRequests || !isStale(entry, history)) pointers.push(entry)
  }
  const sources = sourcesOf(pointers, history)
  return idle.filter((entry) => !sources.has(entry)).reverse()
}

/** The order in which results are offered to the model. @param {Entry} a @param {Entry} b */
export const deadestFirst = (a, b) => Number(b.superseded) - Number(a.superseded) || b.currentChars - a.currentChars
