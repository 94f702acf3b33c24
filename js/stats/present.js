// Lays a report out as worded sections, which the Settings page draws and the terminal prints.

/** @import { Report } from './report.js' */
/** @import { Words } from './words.js' */

/**
 * @typedef {object} Section
 * @property {string} id
 * @property {string} title
 * @property {string} [headline] the figure that the title explains
 * @property {string} [scope] which sessions it covers
 * @property {boolean} [isDetail] most users never need it
 * @property {string} [hint]
 * @property {string[][]} [figures] each a label and its value
 * @property {Table} [table]
 * @property {string[]} [notes]
 */
/** @typedef {{ columns: string[], rows: { cells: string[], bar?: number[] }[] }} Table a bar is a lit and an unlit share */

/** @param {number} value */
export const number = (value) => value.toLocaleString('en-US')
/** @param {number | null} share @param {'auto' | 'exceptZero'} [signDisplay] */
export function percent(share, signDisplay = 'auto') {
  if (share === null) return '–'
  const maximumFractionDigits = Math.abs(share) < 0.01 ? 2 : 1
  return share.toLocaleString('en-US', { style: 'percent', maximumFractionDigits, signDisplay })
}
/** @param {number | null} share */
export const change = (share) => percent(share, 'exceptZero')

/** @type {(part: number, whole: number, scale: number) => number[]} */
const bar = (part, whole, scale) => [Math.max(0, part) / (scale || 1), (whole - Math.max(0, part)) / (scale || 1)]
/** @type {(labels: string[], values: (number | string)[]) => string[][]} */
const figures = (labels, values) => labels.map((label, i) => [label, values[i].toLocaleString('en-US')])
/** A ledger from a newer version may hold names that have no wording here. @type {(names: object, key: string) => string} */
export const named = (names, key) => (Object.hasOwn(names, key) ? Reflect.get(names, key) : key)

/** @type {(report: Report, words: Words) => Section} */
function items({ net }, { items: { title, hint, columns, names } }) {
  const rows = net.items
    .filter(({ savedTokens, costChange }) => savedTokens || costChange)
    .map((item) => ({ cells: [names[item.name], number(item.savedTokens), change(item.costChange)] }))
  return { id: 'items', title, hint, table: { columns, rows } }
}

/** @type {(report: Report, words: Words) => Section} */
function families({ families }, { families: { title, hint, columns, names, oftenRecalled } }) {
  const scale = Math.max(...families.map(({ stockChars }) => stockChars))
  const rows = families.map((row) => ({
    cells: [named(names, row.name), number(row.results), number(row.savedChars), percent(row.recallRate)],
    bar: bar(row.savedChars, row.stockChars, scale),
  }))
  const notes = families.filter((row) => row.oftenRecalled).map(({ name }) => oftenRecalled(named(names, name)))
  return { id: 'families', title, hint, table: { columns, rows }, notes }
}

/** @type {(report: Report, words: Words) => Section} */
function tools(report, { tools: { title, columns } }) {
  const rows = report.tools.map((row) => ({
    cells: [row.name, ...[row.results, row.released, row.savedChars].map(number)],
  }))
  return { id: 'tools', isDetail: true, title, table: { columns, rows } }
}

/** @type {(report: Report, words: Words) => Section} */
function buckets({ buckets, recommendedMinChars }, { buckets: words }) {
  const rows = buckets.map((row) => ({
    cells: [
      row.label,
      ...[row.seen, row.tagged, row.archived].map(number),
      ...[row.rate, row.breakEvenRate].map((share) => percent(share)),
      named(words.verdicts, row.verdict),
    ],
  }))
  const advice =
    recommendedMinChars === null ? words.noRecommendation : words.recommendation(number(recommendedMinChars))
  return {
    id: 'buckets',
    isDetail: true,
    title: words.title,
    hint: words.hint,
    table: { columns: words.columns, rows },
    notes: [advice],
  }
}

/** @type {(report: Report, words: Words) => Section} */
function releases(report, { releases: words }) {
  const { checkpoints, reminders, queue, decisions } = report
  const waiting = [queue.results, queue.chars, Math.round(queue.paybackRequests ?? 0)].map(number)
  return {
    id: 'releases',
    isDetail: true,
    title: words.title,
    hint: words.hint,
    figures: figures(words.figures, [
      report.archived + checkpoints.results,
      report.autoReleased,
      [checkpoints.submitted, checkpoints.valid, checkpoints.released].map(number).join(' / '),
      [reminders.sent, reminders.answered].map(number).join(' / '),
      report.recalledAfterRelease,
      report.failures,
    ]),
    table: {
      columns: words.columns,
      rows: decisions.map(({ reason, count }) => ({ cells: [named(words.reasons, reason), number(count)] })),
    },
    notes: [queue.results > 0 ? words.waiting(...waiting) : words.emptyQueue],
  }
}

/** @type {(report: Report, words: Words) => Section} */
function usage({ usage }, { usage: words }) {
  const values = [
    usage.requests,
    usage.inputTokens,
    usage.cacheReadTokens,
    usage.outputTokens,
    percent(usage.cacheHitRate),
  ]
  return { id: 'usage', isDetail: true, title: words.title, hint: words.hint, figures: figures(words.figures, values) }
}

/**
 * With nothing counted yet one section says what will appear.
 * @param {Report} report
 * @param {Words} words
 * @param {keyof Words['scopes']} covers
 * @returns {Section[]}
 */
export function present(report, words, covers) {
  const { net } = report
  const notes = report.unreadableSessions ? [words.unreadable(number(report.unreadableSessions))] : []
  if (report.results === 0 && net.requests === 0)
    return [{ id: 'empty', title: words.empty.title, notes: [words.empty.text, ...notes] }]
  const scope = words.scopes[covers](number(net.sessions), number(net.requests))
  const tables = [items, families, tools, buckets].map((section) => section(report, words))
  return [
    {
      id: 'tokens',
      scope,
      headline: number(net.savedTokens),
      title: words.tokens.title,
      hint: words.tokens.hint(percent(net.savedShare), number(net.stockTokens)),
      notes: [...(net.savedTokens < 0 ? [words.tokens.loss] : []), ...notes],
    },
    {
      id: 'cost',
      scope,
      headline: change(net.costChange),
      title: words.cost.title,
      hint: words.cost.hint(number(net.missToHitPrice), number(net.outputToHitPrice)),
    },
    ...tables.filter(({ table }) => table?.rows.length),
    releases(report, words),
    usage(report, words),
  ]
}
