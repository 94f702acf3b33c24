import { isEvidence, isNoise, isPlain, Kind } from '../kinds.js'
import { DIGITS, fingerprint } from './fingerprint.js'

/** @import { Lines } from './lines.js' */
/** @typedef {(at: number, surprise: number) => void} Found */

const WINDOW_LINES = 60_000
const MANY = 8
const STEADY = 10
const FEW = 2
const RARE = 50
const MAX_STRANGERS = 4

class Table {
  /** @type {Map<number, number[]>} */
  groups = new Map()
  /** By row, the rows of its group. @type {number[][]} */
  groupOf = []
  starts = [0]
  /** @type {number[]} */
  values = []

  /** @param {number} key */
  addRow(key) {
    const group = this.groups.get(key) ?? []
    if (group.push(this.groupOf.length) === 1) this.groups.set(key, group)
    this.groupOf.push(group)
    this.starts.push(this.values.length)
  }

  /** @param {number} row */
  isCommon(row) {
    return this.groupOf[row].length >= MANY
  }

  patterns() {
    return [...this.groups.values()].filter((rows) => rows.length >= MANY)
  }

  /** @type {(rows: number[], found: Found) => void} */
  findOdd(rows, found) {
    const { starts, values } = this
    const width = rows.reduce((least, row) => Math.min(least, starts[row + 1] - starts[row]), Infinity)
    const column = new Int32Array(rows.length)
    for (let index = 0; index < width; index++) {
      for (let at = 0; at < rows.length; at++) column[at] = values[starts[rows[at]] + index]
      oddValues(column, (at, surprise) => found(rows[at], surprise))
    }
  }
}

/** @type {(column: ArrayLike<unknown>, from: number) => number} */
function endOfRun(column, from) {
  let end = from + 1
  while (end < column.length && column[end] === column[from]) end++
  return end
}

/** @param {Int32Array} column */
function oddForm(column) {
  const digits = column.map((value) => value & DIGITS)
  /** @param {(digits: number) => boolean} isOdd */
  function only(isOdd) {
    const at = digits.findIndex(isOdd)
    return at >= 0 && at === digits.findLastIndex(isOdd) ? at : undefined
  }
  const longest = digits.reduce((most, count) => Math.max(most, count))
  return only((count) => count + 1 >= longest) ?? only((count) => count === 0) ?? only((count) => count > 0)
}

/** @type {(column: Int32Array, found: Found) => void} */
function oddValues(column, found) {
  const rows = column.length
  const tenth = Math.floor(rows / STEADY)
  if (endOfRun(column, 0) === rows) return
  const counts = new Map()
  for (let at = 0, end = 0; at < rows; at = end) {
    end = endOfRun(column, at)
    counts.set(column[at], (counts.get(column[at]) ?? 0) + end - at)
    if (counts.size <= FEW + tenth) continue
    const odd = oddForm(column)
    return odd === undefined ? undefined : found(odd, tenth + 1)
  }
  const usual = Math.max(...counts.values())
  const isSteady = rows - usual <= Math.max(tenth, 1)
  if (!isSteady && [...counts.values()].reduce((sum, count) => sum + (count <= FEW ? count : 0), 0) > rows / RARE)
    return
  for (let at = 0, end = 0; at < rows; at = end) {
    end = endOfRun(column, at)
    const count = counts.get(column[at])
    const isStep = end - at > FEW && (at === 0 || end === rows)
    if (count > (isSteady ? usual - 1 : FEW) || isStep) continue
    for (let row = at; row < end; row++) found(row, Math.floor(rows / count))
  }
}

/** @type {(lines: number[], isUsual: boolean[], found: Found) => void} */
function findStrangers(lines, isUsual, found) {
  for (let at = 0, end = 0, before = 0; at < lines.length; before = end - at, at = end) {
    end = endOfRun(isUsual, at)
    if (isUsual[at] || at === 0 || end === lines.length || end - at > MAX_STRANGERS) continue
    const around = before + endOfRun(isUsual, end) - end
    if (around >= MANY) for (const line of lines.slice(at, end)) found(line, Math.floor(around / (end - at)))
  }
}

/** @type {(lines: Lines, from: number, to: number, surprises: Uint16Array) => void} */
function survey(lines, from, to, surprises) {
  const { text, starts, kinds } = lines
  const [templates, layouts] = [new Table(), new Table()]
  /** @type {number[][]} */
  const [rows, compared] = [[], []]
  for (let line = from; line < to; line++) {
    if (isNoise(kinds[line])) compared.push(line)
    if (!isPlain(kinds[line]) && !isEvidence(kinds[line])) continue
    const { template, layout } = fingerprint(text, starts[line], lines.end(line), templates.values, layouts.values)
    templates.addRow(template)
    layouts.addRow(layout)
    rows.push(line)
    compared.push(line)
  }
  /** @type {Found} */
  const raise = (line, surprise) => {
    surprises[line] = Math.max(surprises[line], surprise)
  }
  for (const table of [templates, layouts]) {
    for (const group of table.patterns()) table.findOdd(group, (row, surprise) => raise(rows[row], surprise))
    let row = -1
    const isUsual = compared.map((line) => isNoise(kinds[line]) || table.isCommon(++row) || templates.isCommon(row))
    findStrangers(compared, isUsual, raise)
  }
  for (const group of templates.patterns()) {
    for (const row of group.slice(1, -1))
      if (isPlain(kinds[rows[row]]) && surprises[rows[row]] === 0) kinds[rows[row]] = Kind.repeat
  }
}

/** @param {Lines} lines */
export function census(lines) {
  const surprises = new Uint16Array(lines.count)
  for (let from = 0; from < lines.count; from += WINDOW_LINES)
    survey(lines, from, Math.min(lines.count, from + WINDOW_LINES), surprises)
  return surprises
}
