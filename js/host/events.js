// Reads DSH's session log, in its 0.1 and 0.2 shapes, as the few events that js/history/ folds.
// Each shape is told by its own fields, since they did not all change in one release.
import { CHARS_PER_TOKEN } from '../history/context.js'
import { isText, textOf } from './blocks.js'
import { beforeSpillNotice, isClipped, isSpilled, readOutput } from './output.js'

/** @import { HistoryEvent } from '../history/types.js' */

export const PLUGIN_NAME = 'dsh-pith'
/** What 0.2 makes of a 0.1 notice's source when it migrates a log, and so what we write there. */
export const SOURCE_KIND = `plugin:${PLUGIN_NAME}`

/** A reminder's `source.summary`, by which it is known again in the log. */
export const REMINDER_SUMMARIES = { archive: 'Archive reminder', checkpoint: 'Checkpoint reminder' }

const FRAMING_TOKENS = 8

/** @param {any} session @returns {string | undefined} why its log cannot be read */
export const whyUnreadable = (session) =>
  'snapshotEvents' in session || 'events' in session
    ? undefined
    : "this DSH gives plugins no way that dsh-pith knows to read a session's log (snapshotEvents or events)"

/** @param {any} session one whose log can be read @returns {readonly any[]} a copy of all of it, so only for catching up */
export const loggedEvents = (session) => session.snapshotEvents?.() ?? session.events

/** @param {any} session a live session, or `{ header }` of a stored one @returns {number} events copied by a fork */
export const inheritedCount = (session) => session.inheritedEventCount ?? session.header?.seedLength ?? 0

/** Formats 0 and 3 wrap a result in a block of a user message; in 4 the message is the result. @param {any} message */
export const resultOf = (message) => (message.role === 'tool' ? message : message.content[0])

/** @param {any[]} blocks */
function tokensOf(blocks) {
  const chars = blocks.reduce((sum, block) => sum + (block.text ?? block.arguments ?? '').length, 0)
  return Math.ceil(chars / CHARS_PER_TOKEN) + FRAMING_TOKENS
}

/** @param {any} event @param {any[]} blocks */
function placement(event, blocks) {
  const { op, start, end, startSeq = start, endSeq = end } = event.surfaceOp ?? {}
  return {
    seq: event.seq,
    tokens: tokensOf(blocks),
    replaces: op === 'replace' ? { startSeq, endSeq } : undefined,
    logged: event,
  }
}

/** @param {any} event @returns {HistoryEvent} */
function readResult(event) {
  const { toolCallId, content, isError = false } = resultOf(event.data.message)
  const text = textOf(content)
  const output = readOutput(beforeSpillNotice(text))
  const { status, failed, running } = output
  const ending = { status, failed: isError || failed, running: running && !isError }
  return {
    type: 'result',
    ...placement(event, content),
    ...ending,
    callId: toolCallId,
    text,
    textOnly: content.every(isText),
    spilled: isSpilled(text),
    clipped: isClipped(output),
  }
}

/** @param {any} source */
function reminderKind(source) {
  if (source?.plugin !== PLUGIN_NAME && source?.kind !== SOURCE_KIND) return undefined
  return /** @type {const} */ (['archive', 'checkpoint']).find((kind) => REMINDER_SUMMARIES[kind] === source.summary)
}

/**
 * @param {any} event one event of a session log
 * @returns {HistoryEvent | undefined} undefined for the many that say nothing about the context
 */
export function readEvent(event) {
  const { seq, data } = event
  switch (event.type) {
    case 'tool/call':
      return { type: 'call', seq, callId: data.callId, tool: data.name, argumentsJson: data.arguments }
    case 'tool/result':
      return readResult(event)
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return { type: 'nested', seq, tool: data.name, args: data.arguments, text: textOf(data.content) }
    case 'assistant/message':
      return {
        type: 'response',
        ...placement(event, data.message.content),
        usage: data.usage,
        completed: !data.interrupted,
      }
    case 'request/context':
      return { type: 'model', seq, provider: data.provider, windowTokens: data.contextWindow }
    default:
      if (!event.surfaceOp) return undefined
      return {
        type: 'message',
        ...placement(event, (data.message ?? data).content),
        reminder: reminderKind(data.source),
      }
  }
}
