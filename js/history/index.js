// One session's history: a pure, incremental fold of its log events and ledger records. Live sessions and
// stored ones go through the same fold. It decides nothing; js/release/ does.
import { digest } from '../engine/index.js'
import { Activity } from './activity.js'
import { argumentsOf } from './calls.js'
import { Context } from './context.js'
import {
  ARCHIVE_TOOL,
  archiveStubOpening,
  CHECKPOINT_TOOL,
  claimedId,
  DELIVERED_CHARS,
  ID_CHARS,
  isAutomaticStub,
  withoutIdLine,
} from './marks.js'
import { foldArchive, foldCheckpoint } from './orders.js'

/** @import * as T from './types.js' */

export class History {
  context = new Context()
  activity = new Activity()
  /** Every result, in order of arrival. @type {T.Entry[]} */
  entries = []
  /** Results that wait to be released. @type {Map<T.Entry, T.Order>} */
  queue = new Map()
  /** Those whose release has failed in this process, and is not tried again unasked. @type {Set<T.Entry>} */
  unreleasable = new Set()
  /** The latest. @type {T.Checkpoint | undefined} */
  checkpoint
  /** By result id, the id of the latest checkpoint that covered it. @type {Map<string, string>} */
  coveredBy = new Map()
  /** Those that still stand in the context in full. @type {Map<T.Message, T.Reminder>} */
  reminders = new Map()
  /** @type {T.Reminder | undefined} */
  lastReminder
  /** The model's latest try at releasing. @type {{ request: number, fault?: string, rejections: number } | undefined} */
  lastAttempt
  /** Model requests answered so far. */
  requests = 0
  /** How many had been answered when the model took up the user's latest prompt. */
  promptStart = 0
  /** How many of the latest requests in a row had no cache hit. */
  requestsWithoutHits = 0
  /** Results in the context that carry an id line. */
  taggedCount = 0
  /** The size of the results that the context holds as more than a stub. */
  heldChars = 0
  /** Whether the event being folded was copied by a fork. */
  inheriting = false
  provider = ''
  windowTokens = Infinity

  #inheritedCount
  /** What the provider counts beyond our estimate: system prompt, schemas, a denser script. */
  #uncountedTokens = 0
  /** @type {Map<string, T.CallEvent>} */
  #calls = new Map()
  /** @type {Map<string, any>} */
  #records = new Map()
  /** @type {Map<string, T.Entry[]>} */
  #byId = new Map()
  /** The longest digest known for each id given out. @type {Map<string, string>} */
  #digests = new Map()

  /** @param {number} [inheritedCount] how many leading events a fork copied */
  constructor(inheritedCount = 0) {
    this.#inheritedCount = inheritedCount
  }

  /** The size of the next request, anchored on the provider's count of the last. */
  get contextTokens() {
    return this.context.tokens + this.#uncountedTokens
  }

  /** Whether a result is in the context as more than a stub of ours. @param {T.Entry} entry */
  holds(entry) {
    return entry.state === 'live' || entry.state === 'altered'
  }

  /** In order of arrival. */
  heldEntries() {
    return this.entries.filter((entry) => this.holds(entry))
  }

  /** @param {string} id @returns {T.Entry[]} identical results share an id */
  copiesOf(id) {
    return this.#byId.get(id) ?? []
  }

  /** @param {string} id */
  heldCopiesOf(id) {
    return this.copiesOf(id).filter((entry) => this.holds(entry))
  }

  /** The results of the latest requests. Those of the very latest have not been sent yet. @param {number} requests */
  entriesOfLast(requests) {
    return this.entries.slice(this.entries.findLastIndex(({ request }) => this.requests - request >= requests) + 1)
  }

  /** The shortest id that names no other text of this session. @param {string} hash a text's whole digest */
  idFor(hash) {
    let length = ID_CHARS
    while (!hash.startsWith(this.#digests.get(hash.slice(0, length)) ?? '')) length += 2
    const id = hash.slice(0, length)
    this.#digests.set(id, hash)
    return id
  }

  /** Takes a ledger record, this session's or an ancestor's, before the event that it describes. @param {any} record */
  record(record) {
    if (record.type !== 'result') return
    this.#records.set(record.delivered, record)
    if (record.id && !this.#digests.has(record.id)) this.#digests.set(record.id, record.digest ?? record.id)
  }

  /** @param {T.HistoryEvent} event @returns {T.Change[]} */
  apply(event) {
    const { seq } = event
    this.inheriting = seq < this.#inheritedCount
    return this.#fold(event).map((happening) => ({ ...happening, seq, inherited: this.inheriting }))
  }

  /** @param {T.HistoryEvent} event @returns {T.Happening[]} */
  #fold(event) {
    if ('replaces' in event && event.replaces) return this.#replaced(event, this.context.replace(event, event.replaces))
    switch (event.type) {
      case 'call':
        this.#calls.set(event.callId, event)
        return []
      case 'model':
        this.provider = event.provider
        this.windowTokens = event.windowTokens ?? Infinity
        return []
      case 'nested':
        return this.#receipt(event.tool, event.args, event.text)
      case 'response':
        return this.#responded(event)
      case 'result':
        return this.#arrived(event)
      case 'message': {
        const message = this.context.append(event)
        if (!event.reminder) return []
        this.lastReminder = { kind: event.reminder, request: this.requests, answered: false, message }
        this.reminders.set(message, this.lastReminder)
        return [{ type: 'reminder', kind: event.reminder }]
      }
    }
  }

  /** @param {T.ResponseEvent} event @returns {T.Happening[]} */
  #responded(event) {
    const { usage } = event
    // The answer before this one called no tool, and so ended a turn.
    if (this.entries.at(-1)?.request !== this.requests) this.promptStart = this.requests
    this.context.append(event)
    this.context.markSent()
    if (usage) {
      const hits = usage.cacheReadTokens ?? 0
      const sent = usage.inputTokens + hits + (usage.cacheWriteTokens ?? 0)
      this.#uncountedTokens = Math.max(0, sent + usage.outputTokens - this.context.tokens)
      this.requestsWithoutHits = hits > 0 ? 0 : this.requestsWithoutHits + 1
    }
    if (event.completed) this.requests++
    return usage ? [{ type: 'usage', usage }] : []
  }

  /** A marker in the text is believed only where the ledger or the text's own digest bears it out. @param {string} text */
  #identify(text) {
    const hash = digest(text)
    const record = this.#records.get(hash.slice(0, DELIVERED_CHARS))
    if (record?.id) return { id: record.id, tagged: Boolean(record.tagged), record }
    const claimed = claimedId(text)
    if (claimed && digest(withoutIdLine(claimed, text)).startsWith(claimed))
      return { id: claimed, tagged: true, record }
    return { id: this.idFor(hash), tagged: false, record }
  }

  /** @param {T.ResultEvent} event @returns {T.Happening[]} */
  #arrived(event) {
    const { text, seq } = event
    const { tool = '', argumentsJson = '' } = this.#calls.get(event.callId) ?? {}
    this.#calls.delete(event.callId)
    const { id, tagged, record } = this.#identify(text)
    const saved = Boolean(record?.saved)
    /** @type {T.Entry} */
    const entry = {
      id,
      seq,
      tool,
      argumentsJson,
      request: this.requests,
      body: tagged ? withoutIdLine(id, text) : text,
      chars: text.length,
      currentChars: text.length,
      tagged,
      saved,
      textOnly: event.textOnly,
      binary: text.includes('\0'),
      failed: event.failed && !event.running,
      spilled: event.spilled || (event.clipped && !saved),
      inherited: this.inheriting,
      status: event.status,
      files: [],
      superseded: false,
      state: 'live',
      message: this.context.append(event),
      record,
    }
    entry.message.entry = entry
    this.entries.push(entry)
    if (this.#byId.has(id)) this.copiesOf(id).push(entry)
    else this.#byId.set(id, [entry])
    if (tagged) this.taggedCount++
    this.heldChars += entry.chars
    const args = argumentsOf(entry)
    this.activity.add(entry, args)
    return [{ type: 'result', entry }, ...this.#receipt(tool, args, text)]
  }

  /** @param {string} tool @param {any} args valid only if the receipt says so @param {string} text */
  #receipt(tool, args, text) {
    if (tool === ARCHIVE_TOOL) return foldArchive(this, args, text)
    if (tool === CHECKPOINT_TOOL) return foldCheckpoint(this, args, text)
    return []
  }

  /** @param {T.HistoryEvent} event @param {T.Message[]} replaced @returns {T.Happening[]} */
  #replaced(event, replaced) {
    const rewritten = replaced[0].entry
    if (event.type === 'result' && rewritten) return this.#rewritten(rewritten, event.text)
    for (const message of replaced) {
      this.reminders.delete(message)
      if (message.entry) this.#leave(message.entry, 'removed')
      message.entry = undefined
    }
    return []
  }

  /** A stub of ours holds an id that no cut of the result could. @param {T.Entry} entry @param {string} text @returns {T.Happening[]} */
  #rewritten(entry, text) {
    const savedChars = entry.currentChars - text.length
    entry.currentChars = text.length
    if (!this.holds(entry)) return []
    this.heldChars -= savedChars
    const checkpoint = this.coveredBy.get(entry.id)
    const released = { type: /** @type {const} */ ('released'), entry, savedChars, stubChars: text.length }
    if (text.startsWith(archiveStubOpening(entry.id))) {
      this.#leave(entry, 'released')
      return [{ ...released, by: isAutomaticStub(text) ? 'auto' : 'archive' }]
    }
    if (checkpoint && text.includes(checkpoint)) {
      this.#leave(entry, 'released')
      return [{ ...released, by: 'checkpoint', checkpoint }]
    }
    entry.state = 'altered'
    return []
  }

  /** @param {T.Entry} entry @param {'released' | 'removed'} state */
  #leave(entry, state) {
    if (!this.holds(entry)) return
    if (entry.tagged) this.taggedCount--
    this.heldChars -= entry.currentChars
    entry.state = state
    this.queue.delete(entry)
  }
}
