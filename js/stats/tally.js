// Folds one session's changes into counters, each in constant time. Live sessions and stored logs both come
// through here, which is why a rebuild gives the same figures.
import { argumentsOf } from '../history/calls.js'
import { parseId, RECALL_TOOL } from '../history/marks.js'
import { bucketOf, count } from './counts.js'

/** @import { Ledger, LedgerRecord } from '../store/ledger.js' */
/** @import { Change, Entry } from '../history/types.js' */
/** @import { Counts } from './counts.js' */
/** @typedef {{ history: import('../history/index.js').History, ledger: Ledger }} Session */

const MAX_TOOL_NAME_CHARS = 64

/** The model may call a tool by any text at all, so only those whose results we changed are named. @param {Entry} entry */
const toolOf = ({ tool }) => `tool.${tool.slice(0, MAX_TOOL_NAME_CHARS).toWellFormed()}`

/** @param {Session} session */
function createTally({ history, ledger }) {
  /** @type {Counts} */
  const counts = {}
  /** Recalled results and released checkpoints, each of which counts once. @type {Set<string>} */
  const counted = new Set()
  /** By delivered text. Each describes one result, though others may read the same. @type {Map<string, LedgerRecord[]>} */
  const unclaimedRecords = new Map()
  /** The request at which an id left the queue unreleased, which only the ledger remembers. @type {Map<string, number>} */
  const dropped = new Map()
  let paybackRequests = 0

  /** 1 the first time, then 0. @param {string} key */
  function once(key) {
    if (counted.has(key)) return 0
    counted.add(key)
    return 1
  }

  /** @param {LedgerRecord} record */
  function addRecord(record) {
    if (record.type === 'result') {
      const alike = unclaimedRecords.get(record.delivered) ?? []
      alike.push(record)
      unclaimedRecords.set(record.delivered, alike)
    }
    if (record.type !== 'release') return
    count(counts, `reason.${record.reason}`, { decisions: 1 })
    if (record.id) dropped.set(record.id, record.request)
    if (Number.isSafeInteger(record.paybackRequests)) paybackRequests = record.paybackRequests
  }

  /** @param {Entry} entry */
  function claimRecord({ record }) {
    const alike = unclaimedRecords.get(record?.delivered)
    if (alike?.length === 1) unclaimedRecords.delete(record.delivered)
    return alike?.shift()
  }

  /** A recall is charged to whatever took the text away: a release, else the rule family. @param {Entry} recall */
  function recalled(recall) {
    count(counts, 'recall', { calls: 1, chars: recall.chars })
    const entry = history.copiesOf(parseId(argumentsOf(recall).id) ?? '').at(-1)
    if (!entry || (entry.state !== 'released' && !entry.record)) return
    const group = entry.state === 'released' ? 'release' : `family.${entry.record.family}`
    count(counts, group, { recalled: once(`${group} ${entry.id}`), recalledChars: recall.chars })
    count(counts, toolOf(entry), { savedChars: -recall.chars })
  }

  /** @param {Entry} entry */
  function arrived(entry) {
    const { chars } = entry
    const record = claimRecord(entry)
    count(counts, bucketOf(entry.body.length), { seen: 1, bodyChars: entry.body.length, tagged: Number(entry.tagged) })
    if (entry.tool === RECALL_TOOL) return recalled(entry)
    const stockChars = record?.stockChars ?? chars
    count(counts, 'result', { count: 1, stockChars, outputChars: chars })
    if (!record) return
    count(counts, `family.${record.family}`, { results: 1, stockChars, outputChars: chars })
    count(counts, toolOf(entry), { results: 1, savedChars: stockChars - chars })
  }

  /** @param {Change & { type: 'released' }} change */
  function released({ entry, by, savedChars, stubChars, checkpoint }) {
    count(counts, 'release', { [by]: 1, savedChars, stubChars })
    count(counts, bucketOf(entry.body.length), { archived: Number(entry.tagged) })
    count(counts, toolOf(entry), { released: 1, savedChars })
    if (checkpoint) count(counts, 'checkpoint', { released: once(checkpoint) })
  }

  ledger.records.forEach(addRecord)
  ledger.onAppend(addRecord)
  return {
    /** What a fork inherited was counted in its parent. @param {Change} change */
    add(change) {
      if (change.inherited) return
      switch (change.type) {
        case 'result':
          return arrived(change.entry)
        case 'released':
          return released(change)
        case 'checkpoint':
          return count(counts, 'checkpoint', { submitted: 1, valid: Number(change.valid) })
        case 'reminder':
          return count(counts, 'reminder', { sent: 1 })
        case 'answered':
          return count(counts, 'reminder', { answered: 1 })
        case 'usage': {
          const { inputTokens, outputTokens, cacheReadTokens = 0 } = change.usage
          return count(counts, 'usage', { requests: 1, inputTokens, outputTokens, cacheReadTokens })
        }
      }
    },

    /** The counters, with the queue as it stands. @returns {Counts} */
    counts() {
      const now = { ...counts }
      for (const [{ id, currentChars }, { request }] of history.queue) {
        if (request > (dropped.get(id) ?? -1)) count(now, 'queue', { results: 1, chars: currentChars, paybackRequests })
      }
      if (now['result.count'] || now['usage.requests']) now['session.count'] = 1
      return now
    },
  }
}

/** @type {WeakMap<Session, ReturnType<typeof createTally>>} */
const tallies = new WeakMap()

/** @param {Session} session */
export function tallyOf(session) {
  const tally = tallies.get(session) ?? createTally(session)
  tallies.set(session, tally)
  return tally
}
