// `/pith`: the session's figures, or part of an original. The answer goes to the chat and the log, never to the model.
import { parseId } from '../history/marks.js'
import { noticesOf } from '../panel/notices.js'
import { describeResult } from '../panel/recent.js'
import { windowAt } from '../panel/windows.js'
import { PAGE_WORDS } from '../panel/words.js'
import { number, present } from '../stats/present.js'
import { toText } from '../stats/text.js'
import { languageOf, WORDS } from '../stats/words.js'
import { lastLineOf, spansOf } from '../store/lines.js'
import { readRanges } from '../store/ranges.js'
import { outlineOf } from './outlines.js'
import { openSources } from './recall-sources.js'
import { statusOf } from './status.js'
import { whyMissing } from './viewer.js'

/** @import { Runtime } from './plugin.js' */
/** @typedef {keyof typeof WORDS} Language */
/** @typedef {{ kind: 'success' | 'error', text: string }} Answer */

const MAX_LISTED = 5
const MAX_SUBJECT_CHARS = 60
const MAX_PAGE_BYTES = 30_000
const NEWLINE = 10

/** @type {(text: string) => Answer} */
const refusal = (text) => ({ kind: 'error', text })

/** @type {(runtime: Runtime, session: any, language: Language) => Promise<Answer>} */
async function figures(runtime, session, language) {
  const words = PAGE_WORDS[language]
  const notices = noticesOf(statusOf(runtime), words.notices).filter(({ id }) => id !== 'fallback')
  const sections = present(await runtime.stats.of(session), WORDS[language], 'one').filter(({ isDetail }) => !isDetail)
  const notes = outlineOf(await runtime.sessions.of(session))
    .results.slice(0, MAX_LISTED)
    .map((result) => describeResult(result, language))
    .map(({ id, sizes, subject }) => `${id}  ${sizes}  ${subject.replace(/\s+/g, ' ').slice(0, MAX_SUBJECT_CHARS)}`)
  if (notes.length > 0) sections.push({ id: 'latest', title: words.command.latest, notes })
  return { kind: 'success', text: [...notices.map(({ text }) => text), toText(sections)].join('\n\n').toWellFormed() }
}

/** @param {string} spelled @param {import('../store/lines.js').Text} text */
function oneRange(spelled, text) {
  try {
    const ranges = readRanges(spelled || '1-')(() => lastLineOf(text))
    return ranges.length === 1 ? ranges : undefined
  } catch {
    return undefined
  }
}

/** @type {(runtime: Runtime, session: any, query: { id: string, lines: string }, language: Language) => Promise<Answer>} */
async function original(runtime, session, { id, lines }, language) {
  const words = PAGE_WORDS[language]
  const source = await (await openSources(runtime, session, false)).find(id)
  if (typeof source === 'string' || !source.isOriginal)
    return refusal(whyMissing(await runtime.store.find(id, await runtime.lineage(session)), words.original))
  const { text } = source
  const ranges = oneRange(lines, text)
  if (!ranges) return refusal(words.command.usage)
  const lastLine = lastLineOf(text)
  const [span] = spansOf(text, ranges)
  if (!span) return refusal(words.command.extent(number(lastLine)))
  const window = windowAt(text.bytes.subarray(0, span.end), span.start, { lines: Infinity, bytes: MAX_PAGE_BYTES })
  const to = span.from + window.lines.length - 1
  const isCut = window.end < span.end
  const closing = [
    ...(isCut && text.bytes[window.end - 1] !== NEWLINE ? [words.command.longLine(id)] : []),
    ...(isCut && to < lastLine ? [words.command.goOn(id, `${to + 1}`)] : []),
  ]
  const heading = `${id} · ${words.original.lines(...[span.from, to, lastLine].map(number))}`
  return { kind: 'success', text: [heading, ...window.lines, ...closing].join('\n') }
}

/** @type {(runtime: Runtime, session: any, input: string, locale: unknown) => Promise<Answer>} */
export async function answerCommand(runtime, session, input, locale) {
  const language = languageOf(locale)
  const [first, ...rest] = input.normalize('NFKC').trim().split(/\s+/)
  if (!first) return figures(runtime, session, language)
  const id = parseId(first)
  if (!id) return refusal(PAGE_WORDS[language].command.usage)
  return original(runtime, session, { id, lines: rest.join(' ') }, language)
}
