// Reads the arguments of `context_recall`. The host checks none, and models borrow names and forms from other tools.
import { readId } from '../store/ids.js'
import { readingsOf } from '../store/patterns.js'
import { readRanges } from '../store/ranges.js'

const MAX_CONTEXT_LINES = 100
const MAX_IGNORED_CHARS = 60

/** Each argument's names, in lower case and without `_` or `-`. */
const NAMES = {
  id: ['id', 'ref'],
  lines: ['lines', 'line', 'range', 'ranges', 'linerange', 'viewrange'],
  startLine: ['startline', 'linestart'],
  endLine: ['endline', 'lineend'],
  pattern: ['pattern', 'query', 'regex', 'search', 'grep'],
  ignoreCase: ['ignorecase', 'caseinsensitive', 'i'],
  context: ['context', 'contextlines', 'c'],
  pointer: ['pointer', 'jsonpointer'],
  offset: ['offset'],
  raw: ['raw'],
}
const BY_NAME = new Map(Object.entries(NAMES).flatMap(([key, names]) => names.map((name) => [name, key])))

/** @typedef {ReturnType<typeof readQuery>} Query */

/** Models fill the arguments that they do not mean. @param {unknown} value */
const isBlank = (value) => value === null || value === undefined || value === '' || JSON.stringify(value) === '[]'

/** @type {(name: string, value: unknown) => number} */
function readCount(name, value) {
  const digits = String(value).replaceAll(',', '').trim()
  if (!/^\d{1,15}$/.test(digits)) throw new Error(`${name} must be a whole number of 0 or more`)
  return Number(digits)
}

/** @type {(name: string, value: unknown) => boolean} */
function readFlag(name, value = false) {
  if (!/^(true|false|1|0)$/i.test(String(value))) throw new Error(`${name} must be true or false`)
  return /true|1/i.test(String(value))
}

/** @param {unknown} value */
function readPattern(value) {
  const parts = [value].flat()
  if (!parts.every((part) => ['string', 'number'].includes(typeof part))) throw new Error('pattern must be a string')
  return parts.join('|')
}

/** Also `items/3`, `items[3].name` and `$.items.3`. @param {unknown} value */
function readPointer(value) {
  if (typeof value === 'object') throw new Error('pointer must be a string, as in "/items/3"')
  const spelled = String(value).replace(/^#(?=\/)/, '')
  if (spelled.startsWith('/')) return spelled
  const steps = spelled.replace(/^\$(?=[.[]|$)/, '').match(spelled.includes('/') ? /[^/]+/g : /[^.[\]"']+/g) ?? []
  return steps.map((step) => `/${step}`).join('')
}

/** @param {unknown} args */
export function readQuery(args) {
  /** @type {Record<string, unknown>} */
  const given = {}
  const ignored = []
  for (const [name, value] of Object.entries(args ?? {}).filter(([, value]) => !isBlank(value))) {
    const key = BY_NAME.get(name.toLowerCase().replace(/[_-]/g, ''))
    if (key && !(key in given)) given[key] = value
    else ignored.push(name)
  }
  /** @template T @param {unknown} value @param {(value: unknown) => T} read */
  const optional = (value, read) => (value === undefined ? undefined : read(value))
  const { startLine, endLine } = given
  const ends = startLine || endLine ? { from: startLine || 1, to: endLine || '' } : undefined
  const query = {
    id: optional(given.id, readId),
    rangesFor: optional(given.lines ?? ends, readRanges),
    readings: optional(given.pattern, (value) =>
      readingsOf(readPattern(value), readFlag('ignore_case', given.ignoreCase)),
    ),
    context: optional(given.context, (value) => Math.min(MAX_CONTEXT_LINES, readCount('context', value || 0))),
    pointer: optional(given.pointer, readPointer),
    offset: readCount('offset', given.offset ?? 0),
    raw: readFlag('raw', given.raw),
    ignored: ignored
      .join(', ')
      .replace(/[^\w, -]/g, '?')
      .slice(0, MAX_IGNORED_CHARS),
  }
  if (!query.id && (query.rangesFor || query.pointer !== undefined)) {
    throw new Error('lines and pointer need the id of a result; {} lists the ids')
  }
  return query
}
