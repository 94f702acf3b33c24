// Summarises JSON as valid JSON within a budget. Values are copied as text, so no number changes.
import { snap } from '../engine/index.js'
import { membersOf } from '../engine/json.js'
import { ERROR_WORDS } from './rules.js'

/** @import { Saved } from './banner.js' */
/** @typedef {ReturnType<typeof membersOf>} Members */

/** Deeper values are left out whole. */
const MAX_DEPTH = 16
const MIN_VALUE_CHARS = 48
const MIN_ITEM_CHARS = 400
const MAX_NOTABLE = 20
const FEW_VALUES = 8
const MAX_KEYS_COUNTED = 200
const SPACING = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g
const LABEL = /"([^"\\]{1,40})"\s*:\s*("[^"\\]{0,40}"|true|false)/g
const TROUBLE = new RegExp(`${ERROR_WORDS}|"(?:high|critical)"`, 'g')

/** A key for us to add to an object, that is none of its own. @type {(text: string, key: string) => string} */
function freeKey(text, key) {
  const taken = Array.from(text.matchAll(new RegExp(`"${key}_*(?=")`, 'g')), ([found]) => found.length)
  return `"${key.padEnd(
    taken.reduce((most, length) => Math.max(most, length), 0),
    '_',
  )}"`
}

/** @param {string} value */
const omitted = (value) => `{"_pith":"omitted","chars":${value.length}}`

/**
 * The members that hold a rare label, such as one status among hundreds of another, or words of trouble.
 * @type {(text: string, members: Members) => number[]}
 */
function notable(text, members) {
  /** @type {Map<string, Map<string, number[]>>} */
  const labels = new Map()
  for (const { 1: key, 2: value, index } of text.matchAll(LABEL)) {
    if (!labels.has(key) && labels.size < MAX_KEYS_COUNTED) labels.set(key, new Map())
    const values = labels.get(key)
    if (!values || values.size > FEW_VALUES) continue
    const seen = values.get(value) ?? [0, index]
    seen[0]++
    values.set(value, seen)
  }
  const rare = [...labels.values()].flatMap((values) => {
    const counts = [...values.values()]
    const total = counts.reduce((sum, [count]) => sum + count, 0)
    return values.size > FEW_VALUES ? [] : counts.filter(([count]) => count * 20 <= total).map(([, at]) => at)
  })
  /** @param {number} offset */
  const memberAt = (offset) => {
    let [low, high] = [0, members.count - 1]
    while (low < high) {
      const middle = (low + high) >> 1
      if (members.end(middle) < offset) low = middle + 1
      else high = middle
    }
    return low
  }
  const found = new Set(rare.slice(0, MAX_NOTABLE / 2).map(memberAt))
  TROUBLE.lastIndex = 0
  while (found.size < MAX_NOTABLE && TROUBLE.test(text)) {
    const index = memberAt(TROUBLE.lastIndex)
    found.add(index)
    TROUBLE.lastIndex = Math.max(TROUBLE.lastIndex, members.end(index))
  }
  return [...found]
}

/** @type {(text: string, budget: number, depth: number, source: string) => string} */
function summariseArray(text, budget, depth, source) {
  const members = membersOf(text)
  const { count } = members
  /** @type {string[][]} */
  const [head, tail, evidence] = [[], [], []]
  const write = () =>
    `{"_pith":"array-summary",${source}"totalItems":${count},"head":[${head}],"tail":[${tail}]${evidence.length > 0 ? `,"evidence":[${evidence}]` : ''}}`
  let left = budget - write().length - ',"evidence":[]'.length
  const itemBudget = Math.max(MIN_ITEM_CHARS, left / Math.min(count, 4))
  /** @type {(index: number, room: number) => string | undefined} */
  const take = (index, room) => {
    const value = members.value(index)
    const item = summariseValue(value, Math.min(itemBudget, room, left) - 30, depth + 1)
    if (item.length + 30 > Math.min(room, left) || item === omitted(value)) return undefined
    left -= item.length + 1
    return item
  }
  const keptForEnds = left / 3
  for (const index of count > 2 ? notable(text, members) : []) {
    const item = index > 0 && take(index, left - keptForEnds)
    if (!item) continue
    evidence.push(`{"index":${index},"item":${item}}`)
    left -= 30
  }
  for (let [first, last] = [0, count - 1]; first <= last && head.length < 10; ) {
    const atHead = head.length <= tail.length * 2
    const item = take(atHead ? first++ : last--, left)
    if (item === undefined) break
    atHead ? head.push(item) : tail.unshift(item)
  }
  return write()
}

/** @type {(text: string, budget: number, depth: number, source: string) => string} */
function summariseObject(text, budget, depth, source) {
  const members = membersOf(text)
  let left = budget - source.length - 40
  /** @type {{ index: number, key: string, value: string, least: number }[]} */
  const kept = []
  /** @param {number} index */
  const keep = (index) => {
    const [key, value] = [members.key(index), members.value(index)]
    const least = Math.min(value.length, MIN_VALUE_CHARS)
    if (key.length + least + 2 > left) return false
    left -= key.length + least + 2
    return kept.push({ index, key, value, least }) > 0
  }
  // Where the keys alone cannot fit, some members with their values say more than many without.
  const isCrowded =
    members.count * MIN_VALUE_CHARS > left * 4 ||
    (members.count * MIN_VALUE_CHARS > left && text.length > members.count * MIN_VALUE_CHARS)
  const spare = isCrowded ? Math.floor(left / 2) : 0
  const wanted = new Set(isCrowded ? notable(text, members) : [])
  left -= spare
  for (const index of wanted) keep(index)
  for (let index = 0; index < members.count && (wanted.has(index) || keep(index)); ) index++
  left += spare
  kept.sort((a, b) => a.value.length - b.value.length)
  for (const [done, member] of kept.entries()) {
    const share = left / (wanted.has(member.index) ? Math.min(4, kept.length - done) : kept.length - done)
    member.value = summariseValue(member.value, member.least + share, depth + 1)
    left -= member.value.length - member.least
  }
  const written = kept.sort((a, b) => a.index - b.index).map(({ key, value }) => `${key}:${value}`)
  if (kept.length < members.count) written.push(`${freeKey(text, '_pithOmittedKeys')}:${members.count - kept.length}`)
  return `{${source}${written}}`
}

/** @type {(text: string, budget: number, depth: number) => string} */
function summariseValue(text, budget, depth) {
  const compact = text.length <= budget * 4 ? text.replace(SPACING, '$1') : text
  if (compact.length <= Math.max(budget, MIN_VALUE_CHARS)) return compact
  let summary = text
  if (text[0] === '"') {
    const string = JSON.parse(text)
    const start = JSON.stringify(string.slice(0, snap(string, Math.max(0, Math.floor((budget - 60) / 2)))))
    summary = `{"_pith":"string-summary","chars":${string.length},"head":${start}}`
  } else if (depth < MAX_DEPTH && budget > MIN_VALUE_CHARS * 2) {
    if (text[0] === '[') summary = summariseArray(text, budget, depth, '')
    if (text[0] === '{') summary = summariseObject(text, budget, depth, '')
  }
  return summary.length <= budget ? summary : omitted(text)
}

/**
 * @param {string} json
 * @param {number} budget
 * @param {Saved} [saved]
 */
export function summarise(json, budget, saved) {
  const text = json.trim()
  const where = { id: saved?.id ?? null, spilloverPath: saved?.locator ?? null, spilloverRetrievalHint: saved?.hint }
  const source = JSON.stringify(where).slice(1, -1)
  if (text[0] === '[') return summariseArray(text, budget, 0, `${source},`)
  if (text[0] === '{')
    return summariseObject(text, budget, 0, `${freeKey(text, '_pith')}:{"kind":"object-summary",${source}},`).replace(
      /,\}$/,
      '}',
    )
  return summariseValue(text, budget - source.length - 1, 0).replace(/\}$/, `,${source}}`)
}
