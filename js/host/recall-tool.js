// `context_recall`: finds the text that an id names and returns one page of it. The host checks no argument.
import { digest } from '../engine/index.js'
import { valueAt } from '../engine/json.js'
import { argumentsOf, commandOf } from '../history/calls.js'
import { parseId, RECALL_TOOL } from '../history/marks.js'
import { findMatches, pageAt, pageOfLines } from '../store/excerpt.js'
import { cleanOnly, jsonOf } from '../trim/index.js'
import { TEXT_OUTPUT } from './blocks.js'
import { readOutput } from './output.js'
import { recallReleased } from './release.js'
import { originOf } from './tools.js'

const PAGE_CHARS = 20_000
const MIN_PAGE_CHARS = 50
const ESCAPE = 0x1b
const RETURN = 0x0d

/** @typedef {import('./plugin.js').Runtime} Runtime */
/** @typedef {ReturnType<typeof readQuery>} Query */

export const RECALL_SCHEMA = {
  name: RECALL_TOOL,
  description:
    'Read part of a trimmed or archived tool result by its id, instead of rerunning the command. With only id, gives the first page.',
  parameters: {
    type: 'object',
    properties: {
      id: { type: 'string' },
      lines: { type: 'string', description: 'Range, as "120-180"' },
      pattern: { type: 'string', description: 'Regex; gives matching lines. (?i) ignores case' },
      pointer: { type: 'string', description: 'JSON pointer, as "/items/3"' },
      offset: { type: 'integer', description: 'Character to start at' },
      raw: { type: 'boolean', description: 'Keep escape codes' },
    },
    required: ['id'],
  },
}

/** @param {unknown} lines */
function readRange(lines) {
  const parts =
    typeof lines === 'object'
      ? null
      : /^(\d+) *(?:([-–:]) *(\d*))?$/.exec(
          String(lines)
            .replace(/,(?=\d{3}\b)/g, '')
            .trim(),
        )
  const from = Number(parts?.[1])
  const to = parts?.[2] ? Number(parts[3] || Number.POSITIVE_INFINITY) : from
  if (!(from >= 1 && to >= from)) throw new Error('lines must be like "120-180", "120" or "120-", counted from 1')
  return { from, to }
}

/** Models fill the arguments that they do not mean with null or "". @param {any} args */
function readQuery(args) {
  const given = Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null && value !== ''))
  const { lines, pattern, pointer, offset = 0, raw = false } = given
  const id = parseId(typeof given.id === 'number' ? String(given.id) : given.id)
  if (!id) throw new Error("id must be the 8 or more hex digits in a result's banner, id line or stub")
  if (pattern !== undefined && typeof pattern !== 'string') throw new Error('pattern must be a string')
  if (pointer !== undefined && !(typeof pointer === 'string' && pointer.startsWith('/'))) {
    throw new Error('pointer must be a string that starts with "/", as in "/items/3"')
  }
  if (!/^\d{1,15}$/.test(offset)) throw new Error('offset must be a whole number of 0 or more')
  if (!/^(true|false)$/.test(raw)) throw new Error('raw must be true or false')
  const range = lines === undefined ? undefined : readRange(lines)
  return { id, range, pattern, pointer, offset: Number(offset), raw: String(raw) === 'true' }
}

/** @type {(bytes: Buffer, pointer: string) => Buffer} */
function select(bytes, pointer) {
  const json = jsonOf(readOutput(bytes.toString()))
  if (json === undefined) throw new Error('this result is not JSON; use lines, pattern or offset')
  const value = valueAt(json, pointer)
  if (value === undefined) throw new Error('there is no value at this pointer; try a shorter one')
  return Buffer.from(value)
}

/**
 * The largest page, up to our own limit, that the host will not cut.
 * @type {(whole: Buffer, query: Query, overflow: Runtime['overflow']) => string}
 */
function answer(whole, query, overflow) {
  const { id, range, pattern, pointer, offset } = query
  const bytes = pointer === undefined ? whole : select(whole, pointer)
  const matches = pattern === undefined ? undefined : findMatches(bytes, { pattern, range, offset })
  for (let maxChars = PAGE_CHARS; ; ) {
    const { title, body, next } =
      matches?.(maxChars) ?? (range ? pageOfLines(bytes, range, maxChars) : pageAt(bytes, offset, maxChars))
    const goOn = next ? `; go on with ${pointer === undefined ? '' : 'this pointer and '}${next}` : ''
    const text = `[recall ${id}${pointer === undefined ? '' : ', the value at the pointer'}: ${title}${goOn}]${body && `\n${body}`}`
    const share = overflow(text)
    if (share <= 1 || maxChars === MIN_PAGE_CHARS) return text
    maxChars = Math.max(MIN_PAGE_CHARS, Math.floor((0.95 * Math.min(maxChars, body.length)) / share))
  }
}

/** @type {(runtime: Runtime, session: any, query: Query) => Promise<string>} */
async function recall(runtime, session, query) {
  const { store, overflow } = runtime
  const { id } = query
  const sessionIds = await runtime.lineage(session)
  const state = session && (await runtime.sessions.of(session))

  /** Cleaned as on arrival, which depended on the tool and the command. @param {Buffer} bytes */
  function asSeen(bytes) {
    if (query.raw || !(bytes.includes(ESCAPE) || bytes.includes(RETURN))) return bytes
    const call = state?.history.copiesOf(id)[0] ?? { tool: 'bash', argumentsJson: '' }
    const { tool } = call
    const request = {
      tool,
      origin: originOf(tool),
      command: commandOf(argumentsOf(call)),
      settings: runtime.settings(),
    }
    return Buffer.from(cleanOnly(readOutput(bytes.toString()), request))
  }

  async function elsewhere() {
    const reference = await store.readReference(sessionIds, id)
    if (reference) return `${id} is in the host's store, at ${reference.locator}. ${reference.hint ?? ''}`.trim()
    const logged = session && (await recallReleased(runtime, session, id))
    if (logged === undefined) return undefined
    // Where only the trimmed text is left, the original's line numbers would pick the wrong lines.
    const isOriginal = digest(logged).startsWith(id)
    const fromStart = { ...query, range: undefined, pattern: undefined, pointer: undefined }
    const bytes = state.history.copiesOf(id)[0]?.saved ? asSeen(Buffer.from(logged)) : Buffer.from(logged)
    return answer(bytes, isOriginal ? query : fromStart, overflow)
  }

  const original = await store.read(sessionIds, id)
  const text = original ? answer(asSeen(original), query, overflow) : await elsewhere()
  if (text === undefined) return `No saved result has the id ${id} in this session: it is mistyped, or has expired.`
  state?.ledger.append({ type: 'recall', id, chars: text.length })
  return text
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
