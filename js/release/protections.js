// Which results may be released, and why not. Asked when the model calls, and again at release.
import { INSTRUCTION_TOOLS } from '../history/calls.js'
import { ARCHIVE_STUB_CHARS } from './stubs.js'

/** @import { Settings } from '../config/index.js' */
/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */

const ARCHIVE_REFUSALS = {
  released: { status: 'already_archived', detail: '' },
  removed: { status: 'not_found', detail: 'compaction has already removed it' },
  nontext: { status: 'skipped_nontext', detail: 'it holds more than text' },
  kind: { status: 'protected', detail: "skills, the user's answers and plan feedback stay" },
  retained: { status: 'protected', detail: 'the latest checkpoint retains it' },
  recent: { status: 'skipped_recent_turn', detail: 'try later, or lower keep_turns' },
  small: { status: 'failed', detail: 'a stub would be no shorter' },
}

/**
 * @param {Entry} entry @param {History} history
 * @param {number} request the one that asks @param {number} keepTurns
 * @returns {{ status: string, detail: string } | undefined}
 */
export function archiveRefusal(entry, history, request, keepTurns) {
  if (entry.state === 'released' || entry.state === 'removed') return ARCHIVE_REFUSALS[entry.state]
  if (!entry.textOnly) return ARCHIVE_REFUSALS.nontext
  if (INSTRUCTION_TOOLS.includes(entry.tool)) return ARCHIVE_REFUSALS.kind
  if (history.checkpoint?.retained.has(entry.id)) return ARCHIVE_REFUSALS.retained
  if (request - entry.request < keepTurns) return ARCHIVE_REFUSALS.recent
  if (entry.currentChars <= ARCHIVE_STUB_CHARS + entry.status.length) return ARCHIVE_REFUSALS.small
}

/**
 * What the latest checkpoint retains is not asked here: a new checkpoint has a `retain` of its own.
 * @param {Entry} entry @param {number} request the one that asks @param {Settings['checkpoint']} settings
 * @param {boolean} [beforeFork] the checkpoint is itself inherited
 * @returns {string | undefined}
 */
export function checkpointRefusal(entry, request, settings, beforeFork = false) {
  if (entry.state === 'released') return 'already released'
  if (entry.state === 'removed') return 'removed by compaction'
  if (entry.state === 'altered') return 'changed since it arrived'
  if (!entry.textOnly || entry.binary) return 'not plain text'
  if (entry.failed && !entry.superseded) return 'an error or a failed run that has not been run again'
  if (entry.chars < settings.thresholdChars) return 'too small'
  if (entry.tool === '') return 'without a known call'
  if (INSTRUCTION_TOOLS.includes(entry.tool) || settings.excludeTools.includes(entry.tool))
    return 'from a protected tool'
  if (entry.spilled) return 'cut by the host'
  if (entry.inherited && !beforeFork) return 'inherited from another session'
  if (request - entry.request <= settings.recentProtectionRequests) return 'too recent'
}

/**
 * The earlier results whose lines these left out, and theirs in turn.
 * @param {Entry[]} entries @param {History} history
 */
export function sourcesOf(entries, history) {
  /** @param {Entry} entry @returns {Entry[]} */
  const directly = ({ record, seq }) =>
    record?.sources?.flatMap((/** @type {string} */ id) => history.heldCopiesOf(id).filter((copy) => copy.seq < seq)) ??
    []
  const sources = new Set(entries.flatMap(directly))
  // A set's iterator also visits what is added meanwhile.
  for (const source of sources) for (const earlier of directly(source)) sources.add(earlier)
  return sources
}
