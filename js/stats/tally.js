// Folds one session's changes into counters, each in constant time. Live sessions and stored logs both come
// through here, which is why a rebuild gives the same figures.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { ARCHIVE_TOOL, CHECKPOINT_TOOL } from '../history/marks.js'
import { bucketOf, count } from './counts.js'
import { createMeter } from './meter.js'
import { asRecall } from './recalls.js'

/** @import { Ledger, LedgerRecord } from '../store/ledger.js' */
/** @import { Change, Entry } from '../history/types.js' */
/** @import { Counts } from './counts.js' */
/** @typedef {{ history: import('../history/index.js').History, ledger: Ledger }} Session */

const MAX_TOOL_NAME_CHARS = 64
/** The first version's ledgers do not give the size of its schemas. */
const FIRST_SCHEMA_CHARS = 970 * CHARS_PER_TOKEN

/** The model may call a tool by any text at all, so only those whose results we changed are named. @param {Entry} entry */
const toolOf = ({ tool }) => `tool.${tool.slice(0, MAX_TOOL_NAME_CHARS).toWellFormed()}`

/** The line that says where a saved original is, which is the one that holds its id. @param {Entry} entry */
function bannerChars({ body, id, saved }) {
  const at = saved ? body.indexOf(id) : -1
  const start = body.lastIndexOf('\n', at) + 1
  // A JSON summary holds the id among its data.
  return at === -1 || !body.startsWith('[.', start) ? 0 : (body.indexOf('\n', at) + 1 || body.length) - start
}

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
  /** The size of our schemas after each request at which it changed. @type {{ request: number, chars: number }[]} */
  const schemas = []
  /** The counter group of whatever last took text from a result. @type {Map<Entry, string>} */
  const takenBy = new Map()
  /** @type {Set<string>} */
  const recalledIds = new Set()
  const meter = createMeter(history, counts)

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
      if (schemas.length === 0) schemas.push({ request: 0, chars: FIRST_SCHEMA_CHARS })
    }
    if (record.type === 'schemas' && Number.isSafeInteger(record.chars))
      schemas.push({ request: record.request, chars: record.chars })
    // A recall inside a program leaves no result of its own in the log.
    if (record.type === 'recall') recalledIds.add(record.id)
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

  /** A recall is charged to whatever took the text away. @type {(recall: Entry, source?: Entry) => void} */
  function recalled({ chars }, source) {
    count(counts, 'recall', { calls: 1, chars })
    const group = source && takenBy.get(source)
    if (!source || !group) return
    recalledIds.add(source.id)
    count(counts, group, { recalled: once(`${group} ${source.id}`), recalledChars: chars })
    count(counts, toolOf(source), { savedChars: -chars })
  }

  /** @param {Entry} entry */
  function arrived(entry) {
    const { chars, body, inherited, message } = entry
    const record = inherited ? entry.record : claimRecord(entry)
    const stockChars = record?.stockChars ?? chars
    const recall = asRecall(entry, history)
    const cause = recall ? 'recalls' : [ARCHIVE_TOOL, CHECKPOINT_TOOL].includes(entry.tool) ? 'releaseCalls' : undefined
    const [idLine, banner, written] = [chars - body.length, bannerChars(entry), entry.argumentsJson.length]
    meter.called(cause)
    if (cause) meter.arrived(message, { [cause]: -chars - written })
    else meter.arrived(message, { trimmed: stockChars - body.length + banner, idLines: -idLine, banners: -banner })
    if (record && !recall) takenBy.set(entry, `family.${record.family}`)
    if (inherited) return

    if (cause) count(counts, `net.${cause}`, { writtenChars: -written })
    count(counts, bucketOf(body.length), { seen: 1, bodyChars: body.length, tagged: Number(entry.tagged) })
    if (recall) return recalled(entry, recall.source)
    count(counts, 'result', { count: 1, stockChars, outputChars: chars })
    if (!record) return
    count(counts, `family.${record.family}`, { results: 1, stockChars, outputChars: chars })
    count(counts, toolOf(entry), { results: 1, savedChars: stockChars - chars })
  }

  /** @param {Change & { type: 'released' }} change */
  function released({ entry, by, savedChars, stubChars, checkpoint, inherited }) {
    const isAutomatic = by === 'auto'
    meter.released(entry.message, savedChars)
    takenBy.set(entry, isAutomatic ? 'family.auto' : 'release')
    if (inherited) return
    count(counts, 'release', { [by]: 1, savedChars, stubChars })
    count(counts, toolOf(entry), { released: 1, savedChars })
    if (checkpoint) count(counts, 'checkpoint', { released: once(checkpoint) })
    if (isAutomatic)
      count(counts, 'family.auto', { results: 1, stockChars: savedChars + stubChars, outputChars: stubChars })
    // An id line earns its place only where the model used it.
    else count(counts, bucketOf(entry.body.length), { archived: Number(entry.tagged) })
  }

  /** @param {Change & { type: 'usage' }} change */
  function responded({ usage, inherited }) {
    meter.responded(usage, inherited ? undefined : schemas.findLast(({ request }) => request < history.requests)?.chars)
    const { inputTokens, outputTokens, cacheReadTokens = 0 } = usage
    if (!inherited) count(counts, 'usage', { requests: 1, inputTokens, outputTokens, cacheReadTokens })
  }

  /** @param {Change} change */
  function reminded({ inherited }) {
    const message = history.lastReminder?.message
    if (message) meter.arrived(message, { reminders: -message.tokens * CHARS_PER_TOKEN })
    count(counts, 'reminder', { sent: Number(!inherited) })
  }

  ledger.records.forEach(addRecord)
  ledger.onAppend(addRecord)
  return {
    points: meter.points,
    recalledIds,
    /** Whether a result is one that we changed, and not a recall. @param {Entry} entry */
    wasChanged: (entry) => takenBy.has(entry) && (entry.record?.family ?? 'none') !== 'none',
    /** Notes the size of our schemas in the requests to come. @param {number} chars */
    offer(chars) {
      if (schemas.at(-1)?.chars !== chars) ledger.append({ type: 'schemas', request: history.requests, chars })
    },

    /** What a fork inherited was counted in its parent, but still weighs on its requests. @param {Change} change */
    add(change) {
      switch (change.type) {
        case 'result':
          return arrived(change.entry)
        case 'released':
          return released(change)
        case 'usage':
          return responded(change)
        case 'reminder':
          return reminded(change)
        case 'checkpoint':
          return change.inherited || count(counts, 'checkpoint', { submitted: 1, valid: Number(change.valid) })
        case 'answered':
          return change.inherited || count(counts, 'reminder', { answered: 1 })
      }
    },

    /** The counters, with the queue as it stands. @returns {Counts} */
    counts() {
      const now = { ...counts }
      for (const [{ id, currentChars }, { request }] of history.queue) {
        if (request > (dropped.get(id) ?? -1)) count(now, 'queue', { results: 1, chars: currentChars, paybackRequests })
      }
      if (now['result.count'] || now['usage.requests']) now['session.count'] = 1
      if (now['sent.requests']) now['sent.sessions'] = 1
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
