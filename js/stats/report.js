// Turns counters into the figures that the page, `/pith` and the command line show.
import { DEFAULTS } from '../config/index.js'
import { CHARS_PER_TOKEN } from '../history/context.js'
import { idLine } from '../history/marks.js'
import { OUTPUT_TO_MISS_PRICE } from '../release/payback.js'
import { ARCHIVE_STUB_CHARS } from '../release/stubs.js'
import { BUCKETS, membersOf } from './counts.js'
import { ITEMS } from './meter.js'

/** @typedef {ReturnType<typeof buildReport>} Report */
/** @typedef {(name: string) => number} Read */

const VERSION = 1
const MIN_SAMPLES = 3
const ID_LINE_CHARS = idLine('a1b2c3d4').length
/** From here on the extra requests are likely to cost more than the trimming saves. */
const HIGH_RECALL_RATE = 0.25
const MAX_TOOLS = 8

/** @type {(part: number, whole: number) => number | null} */
const ratio = (part, whole) => (whole > 0 ? part / whole : null)
/** A fork can release or recall what its parent counted, so a part may exceed its whole. @type {typeof ratio} */
const rateOf = (part, whole) => ratio(Math.min(part, whole), whole)
/** @type {(a: { savedChars: number }, b: { savedChars: number }) => number} */
const mostSavedFirst = (a, b) => b.savedChars - a.savedChars

/**
 * @template {string} Field
 * @param {Read} read
 * @param {string} group
 * @param {...Field} fields
 */
const pick = (read, group, ...fields) =>
  /** @type {Record<Field, number>} */ (Object.fromEntries(fields.map((field) => [field, read(`${group}.${field}`)])))

/** @param {Read} read @param {string} name */
function familyRow(read, name) {
  const row = pick(read, `family.${name}`, 'results', 'stockChars', 'outputChars', 'recalled', 'recalledChars')
  const recallRate = rateOf(row.recalled, row.results)
  const oftenRecalled = row.results >= MIN_SAMPLES && Number(recallRate) >= HIGH_RECALL_RATE
  return { name, ...row, savedChars: row.stockChars - row.outputChars - row.recalledChars, recallRate, oftenRecalled }
}

/** An id line pays where enough of the results that carry one are released. @param {Read} read @param {number} stubChars */
const bucketRows = (read, stubChars) =>
  BUCKETS.map(({ from, label }) => {
    const { bodyChars, ...row } = pick(read, `bucket.${from}`, 'seen', 'tagged', 'archived', 'bodyChars')
    const rate = rateOf(row.archived, row.tagged)
    const breakEvenRate = ratio(ID_LINE_CHARS, Number(ratio(bodyChars, row.seen)) - stubChars)
    const pays = breakEvenRate !== null && Number(rate) >= breakEvenRate
    return {
      label,
      from,
      ...row,
      rate,
      breakEvenRate,
      verdict: row.tagged < MIN_SAMPLES ? 'unknown' : pays ? 'pays' : 'costs',
    }
  })

/** Every request against stock DSH's. A saving is positive in tokens, and negative in cost. @param {Read} read @param {number} missToHitPrice */
function netFigures(read, missToHitPrice) {
  const outputToHitPrice = OUTPUT_TO_MISS_PRICE * missToHitPrice
  /** @type {(input: number, uncached: number, output: number) => number} */
  const costOf = (input, uncached, output) => input + (missToHitPrice - 1) * uncached + outputToHitPrice * output
  const sent = pick(read, 'sent', 'sessions', 'requests', 'tokens', 'uncachedTokens', 'outputTokens')
  const items = ITEMS.map((name) => {
    const { chars, uncachedChars, writtenChars } = pick(read, `net.${name}`, 'chars', 'uncachedChars', 'writtenChars')
    const savedCost = costOf(chars, uncachedChars, writtenChars) / CHARS_PER_TOKEN
    return { name, savedTokens: Math.round(chars / CHARS_PER_TOKEN) || 0, savedCost }
  })
  const savedTokens = items.reduce((sum, item) => sum + item.savedTokens, 0)
  const savedCost = items.reduce((sum, item) => sum + item.savedCost, 0)
  const stockCost = costOf(sent.tokens, sent.uncachedTokens, sent.outputTokens) + savedCost
  return {
    sessions: sent.sessions,
    requests: sent.requests,
    savedTokens,
    stockTokens: sent.tokens + savedTokens,
    savedShare: ratio(savedTokens, sent.tokens + savedTokens),
    costChange: ratio(0 - savedCost, stockCost),
    missToHitPrice,
    outputToHitPrice,
    items: items.map(({ savedCost, ...item }) => ({ ...item, costChange: ratio(0 - savedCost, stockCost) })),
  }
}

/** @param {import('./counts.js').Counts} counts @param {number} [unreadableSessions] */
export function buildReport(counts, unreadableSessions = 0, { missToHitPrice } = DEFAULTS.release) {
  /** @type {Read} */
  const read = (name) => counts[name] ?? 0
  const stockChars = read('result.stockChars')
  const trimmedChars = stockChars - read('result.outputChars')
  const releasedChars = read('release.savedChars')
  const recalledChars = read('recall.chars')
  const savedChars = trimmedChars + releasedChars - recalledChars
  const released = read('release.archive') + read('release.checkpoint') + read('release.auto')
  const buckets = bucketRows(read, ratio(read('release.stubChars'), released) ?? ARCHIVE_STUB_CHARS)
  const usage = pick(read, 'usage', 'requests', 'inputTokens', 'cacheReadTokens', 'outputTokens')
  return {
    version: VERSION,
    sessions: read('session.count'),
    unreadableSessions,
    net: netFigures(read, missToHitPrice),
    results: read('result.count'),
    stockChars,
    trimmedChars,
    releasedChars,
    recalledChars,
    savedChars,
    savedShare: ratio(savedChars, stockChars),
    recalls: read('recall.calls'),
    families: membersOf(counts, 'family', 'results')
      .map((name) => familyRow(read, name))
      .sort(mostSavedFirst),
    tools: membersOf(counts, 'tool', 'savedChars')
      .map((name) => ({ name, ...pick(read, `tool.${name}`, 'results', 'released', 'savedChars') }))
      .sort(mostSavedFirst)
      .slice(0, MAX_TOOLS),
    buckets,
    recommendedMinChars: buckets.find(({ verdict }) => verdict === 'pays')?.from ?? null,
    archived: read('release.archive'),
    autoReleased: read('release.auto'),
    checkpoints: { ...pick(read, 'checkpoint', 'submitted', 'valid', 'released'), results: read('release.checkpoint') },
    recalledAfterRelease: read('release.recalled') + read('family.auto.recalled'),
    reminders: pick(read, 'reminder', 'sent', 'answered'),
    failures: read('reason.failed.decisions'),
    queue: {
      ...pick(read, 'queue', 'results', 'chars'),
      paybackRequests: ratio(read('queue.paybackRequests'), read('queue.results')),
    },
    decisions: membersOf(counts, 'reason', 'decisions').map((reason) => ({
      reason,
      count: read(`reason.${reason}.decisions`),
    })),
    usage: { ...usage, cacheHitRate: ratio(usage.cacheReadTokens, usage.inputTokens + usage.cacheReadTokens) },
  }
}
