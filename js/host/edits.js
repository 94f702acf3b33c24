// Everything that the plugin writes into a session's log, in the shape that the log's format asks for.
// Only the host's own event types are used: a log with any other never loads again.
import { randomUUID } from 'node:crypto'
import { PLUGIN_NAME, REMINDER_SUMMARIES, resultOf, SOURCE_KIND, whyUnreadable } from './events.js'

/** @import { Kind, Message } from '../history/types.js' */

const PLUGIN_SOURCE = { kind: 'plugin', plugin: PLUGIN_NAME }
/** @param {number} seq */
const seqRange = (seq) => ({ startSeq: seq, endSeq: seq })

/**
 * By `header.version`. These cannot be told by trying, since a wrong guess shows only at the next load.
 * @type {Record<string, { range(seq: number): object, source: object, skipsEmptyMessages: boolean }>}
 */
const FORMATS = {
  0: { range: (seq) => ({ start: seq, end: seq }), source: PLUGIN_SOURCE, skipsEmptyMessages: false },
  3: { range: seqRange, source: PLUGIN_SOURCE, skipsEmptyMessages: false },
  4: { range: seqRange, source: { kind: SOURCE_KIND }, skipsEmptyMessages: true },
}

/** With a key, and signed in: one adapter serves both. */
const DEEPSEEK_PROVIDERS = ['deepseek-official', 'deepseek-account']
const SPENT_REMINDER = '[expired notice]'

/** @param {unknown} format @returns {string | undefined} why a log of that format is never edited */
export const whyUneditable = (format) =>
  Object.hasOwn(FORMATS, String(format))
    ? undefined
    : `session log format ${format} is not one that this version of dsh-pith can edit (${Object.keys(FORMATS).join(', ')})`

/** @param {any} session @returns {string | undefined} why its history is never edited */
export const whyReadOnly = (session) => whyUneditable(session.header.version) ?? whyUnreadable(session)

/** @param {string} text */
const textBlocks = (text) => [{ type: 'text', text: text.toWellFormed() }]

/** @param {any} session @param {string} summary @param {object[]} content */
const notice = (session, summary, content) => ({
  id: randomUUID(),
  role: 'user',
  content,
  source: { ...FORMATS[session.header.version].source, form: 'notice', summary },
})

/** @param {any} session @param {{ kind: Kind, text: string }} reminder */
export const reminderMessage = (session, { kind, text }) => notice(session, REMINDER_SUMMARIES[kind], textBlocks(text))

/** @param {any} ctx @param {any} session @param {Message} target @param {object} data of the replacing event */
function replace(ctx, session, { seq, tokens, logged }, data) {
  // Checked first, so that no price is logged for a replacement that the host would then refuse.
  if (!session.surface.nodes.includes(seq)) throw new Error(`event ${seq} is no longer in the context`)
  // The host's pressure figures fall only by what this event says.
  session.append('compaction/prune', {
    shadowedRange: { start: seq, end: seq },
    shadowedSeqs: [seq],
    shadowedTokenCount: ctx.get('tokenMeter')?.estimateMessage(logged.data.message ?? logged.data) ?? tokens,
  })
  const surfaceOp = { op: 'replace', ...FORMATS[session.header.version].range(seq) }
  session.append(logged.type, data, { surfaceOp, sourceEventSeqs: [seq] })
}

/** Changes a result's content and nothing else. @param {any} ctx @param {any} session @param {Message} target @param {string} text */
export function replaceResult(ctx, session, target, text) {
  const { data } = target.logged
  const result = { ...resultOf(data.message), content: textBlocks(text) }
  const message = data.message.role === 'tool' ? result : { ...data.message, content: [result] }
  replace(ctx, session, target, { ...data, message })
}

/**
 * Erases a reminder where the provider's adapter drops an empty message, and shrinks it elsewhere.
 * @param {any} ctx @param {any} session @param {Message} target @param {string} provider
 */
export function retireReminder(ctx, session, target, provider) {
  const erases = FORMATS[session.header.version].skipsEmptyMessages && DEEPSEEK_PROVIDERS.includes(provider)
  replace(ctx, session, target, notice(session, 'Expired reminder', erases ? [] : textBlocks(SPENT_REMINDER)))
}
