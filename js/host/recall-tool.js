// `context_recall`: one page of the result that an id names, or of a search across those that have left the context.
import { RECALL_TOOL } from '../history/marks.js'
import { pageAt, pageOfLines } from '../store/excerpt.js'
import { lastLineOf } from '../store/lines.js'
import { pageOfMatches } from '../store/matches.js'
import { ignoringCase } from '../store/patterns.js'
import { pointedTo } from '../store/pointer.js'
import { spellRanges } from '../store/ranges.js'
import { pageOfResults, searchResults } from '../store/survey.js'
import { jsonOf } from '../trim/index.js'
import { TEXT_OUTPUT } from './blocks.js'
import { whyUnreadable } from './events.js'
import { readOutput } from './output.js'
import { readQuery } from './recall-query.js'
import { openSources } from './recall-sources.js'

const PAGE_BYTES = 20_000
const SEARCH_PAGE_BYTES = 8000
const MIN_PAGE_BYTES = 150
/** The most that a page's first line takes, but for its ranges. */
const HEADING_BYTES = 300
const CONTEXT_LINES = 2
const MATCH_LAYOUT = { maxHits: 200, maxLineBytes: 2000 }

/** @import { Page } from '../store/excerpt.js' */
/** @import { Runtime } from './plugin.js' */
/** @import { Query } from './recall-query.js' */
/** @import { Source } from './recall-sources.js' */

const text = { type: 'string' }
const count = { type: 'integer' }

export const RECALL_SCHEMA = {
  name: RECALL_TOOL,
  description:
    'Read a trimmed or archived result instead of rerunning it: lines "5-9,80-99", regex pattern (no id: search all) with context lines, JSON pointer or char offset.',
  parameters: {
    type: 'object',
    properties: {
      id: text,
      lines: text,
      pattern: text,
      context: count,
      pointer: text,
      offset: count,
      raw: { type: 'boolean' },
    },
  },
}

/** The bytes that a page's body may take, so that the host cuts nothing. @type {(runtime: Runtime, most: number, reserved?: number) => number} */
function roomFor({ overflow }, most, reserved = 0) {
  const probe = most + HEADING_BYTES + reserved
  const allowed = Math.floor(probe / Math.max(1, overflow(' '.repeat(probe))))
  return Math.max(MIN_PAGE_BYTES, allowed - HEADING_BYTES - reserved)
}

/** @type {(bytes: Buffer, pointer: string) => Buffer} */
function select(bytes, pointer) {
  const json = jsonOf(readOutput(bytes.toString()))
  if (json === undefined) throw new Error('this result is not JSON; use lines, pattern or offset')
  return Buffer.from(pointedTo(json, pointer))
}

/** @type {(runtime: Runtime, source: Pick<Source, 'whole' | 'text'>, query: Query) => Page} */
function pageOf(runtime, { whole, text }, query) {
  const { readings, pointer, offset, context = CONTEXT_LINES } = query
  if (pointer !== undefined) {
    const bytes = select(text.bytes, pointer)
    const { title, body, next } = pageOf(runtime, { whole: bytes, text: { bytes } }, { ...query, pointer: undefined })
    return { title: `the value at the pointer, ${title}`, body, next: next && `this pointer and ${next}` }
  }
  const ranges = query.rangesFor?.(() => lastLineOf(text))
  const room = roomFor(runtime, PAGE_BYTES, ranges && spellRanges(ranges).length)
  if (!readings) return ranges ? pageOfLines(text, { ranges, offset }, room) : pageAt(whole, offset, room)
  /** @param {typeof readings} each */
  const matches = (each) => pageOfMatches(text, { readings: each, context, ranges, offset }, { ...MATCH_LAYOUT, room })
  const page = matches(readings)
  // A search for ERROR that finds nothing must not pass for a log with no errors.
  const inAnyCase = page.total === 0 ? matches(ignoringCase(readings)).total : 0
  return inAnyCase > 0 ? { ...page, title: `${page.title}, but ${inAnyCase} with a leading (?i)` } : page
}

/** @type {(subject: string, page: Page, query: Query) => string} */
const worded = (subject, { title, body, next }, { ignored }) =>
  `[recall ${subject}: ${title}${ignored && `; ignored ${ignored}`}${next ? `; go on with ${next}` : ''}]${body && `\n${body}`}`

/** @type {(runtime: Runtime, session: any, query: Query) => Promise<string>} */
async function recall(runtime, session, query) {
  const { id, readings, offset, context = 0 } = query
  const sources = await openSources(runtime, session, query.raw)
  /** @param {string} answer */
  function recorded(answer) {
    sources.ledger?.append({ type: 'recall', id, chars: answer.length })
    return answer
  }

  if (id === undefined) {
    const refusal = session ? whyUnreadable(session) : 'there is no session here'
    if (refusal) throw new Error(`give an id: results cannot be listed or searched, since ${refusal}`)
    const results = sources.outOfContext(offset)
    const room = roomFor(runtime, SEARCH_PAGE_BYTES)
    const page = readings ? await searchResults(results, { readings, context }, { room }) : pageOfResults(results, room)
    return recorded(worded('of what has left the context', page, query))
  }
  const source = await sources.find(id)
  if (typeof source === 'string') return source
  // Where only the shortened result is left, the original's line numbers would pick the wrong lines.
  const page = source.isOriginal
    ? pageOf(runtime, source, query)
    : pageAt(source.whole, offset, roomFor(runtime, PAGE_BYTES))
  return recorded(worded(id, page, query))
}

/**
 * @param {any} ctx
 * @param {Runtime} runtime
 */
export function mountRecall(ctx, runtime) {
  ctx.tools.register({
    ...RECALL_SCHEMA,
    output: TEXT_OUTPUT,
    isConcurrencySafe: () => true,
    /** @type {(args: unknown, exec: any) => Promise<string>} */
    execute: async (args, exec) => recall(runtime, exec.agent?.session, readQuery(args)),
  })
}
