import { Kind } from '../kinds.js'
import { tokensOf } from '../pattern.js'
import { withinTime } from './timeout.js'

/** @import { Rule } from '../kinds.js' */

const MAX_TOOL_LINE = 2000
const MAX_PREFIXES = 3

/**
 * A function that gives the first of `members` to match a line, or -1.
 * @param {Rule[]} rules
 * @param {number[]} members
 */
function matcher(rules, members) {
  /** @param {number} rule */
  const source = (rule) =>
    tokensOf(rules[rule].pattern)
      .map((token) => (token === '(' ? '(?:' : token))
      .join('')
  const anchored = members.filter((rule) => rules[rule].pattern[0] === '^')
  const floating = members.filter((rule) => rules[rule].pattern[0] !== '^')
  // One pass settles all anchored patterns, and another rules out the rest on most lines. Telling which one matched
  // costs more than whether any did, so lines that follow a miss are asked that first.
  const atStart = new RegExp(`^(?:${anchored.map((rule) => `${source(rule).slice(1)}()`).join('|') || '[]'})`, 's')
  const anyAtStart = new RegExp(`^(?:${anchored.map((rule) => source(rule).slice(1)).join('|') || '[]'})`, 's')
  let missed = true
  const anywhere = new RegExp(floating.map(source).join('|'), 's')
  const each = floating.map((rule) => new RegExp(source(rule), 's'))
  /** @param {string} line */
  return (line) => {
    const match = missed && !anyAtStart.test(line) ? null : atStart.exec(line)
    missed = !match
    const best = match ? anchored[match.indexOf('', 1) - 1] : rules.length
    const earlier = floating.length > 0 && floating[0] < best && anywhere.test(line)
    return (
      (earlier ? floating.find((rule, at) => rule < best && each[at].test(line)) : undefined) ?? (match ? best : -1)
    )
  }
}

/** @type {WeakMap<Rule[], ReturnType<typeof matcher>>} */
const gates = new WeakMap()

/** @type {(text: string, rules: Rule[], guarded?: boolean) => boolean} */
export function matchesAny(text, rules, guarded) {
  if (guarded) return withinTime(text.length, () => matchesAny(text, rules)) ?? false
  const first = gates.get(rules) ?? matcher(rules, [...rules.keys()])
  gates.set(rules, first)
  return text.split(/\r?\n/).some((line) => line.length <= MAX_TOOL_LINE && first(line) >= 0)
}

/** @param {Rule[]} rules */
export function reader(rules) {
  /** @param {(rule: Rule) => boolean} belongs */
  const group = (belongs) =>
    matcher(
      rules,
      [...rules.keys()].filter((rule) => belongs(rules[rule])),
    )
  /** @type {ReturnType<typeof matcher>[]} */
  const files = []
  /** @type {(file: number, line: string) => number} */
  const first = (file, line) => {
    files[file] ??= group((rule) => rule.file === file)
    return files[file](line)
  }
  /** @type {RegExp[]} */
  const prefixPatterns = []
  const opener = group((rule) => rule.opens)
  const contiguous = new Set(rules.filter((rule) => rule.contiguous).map((rule) => rule.file))

  const kinds = rules.map(({ kind }) => Kind[kind])

  /** @type {(line: string, open: number[]) => number} */
  function byTool(line, open) {
    for (let position = open.length - 1; position >= 0; position--) {
      const found = first(open[position], line)
      if (found < 0 ? contiguous.has(open[position]) : rules[found].closes) open.splice(position, 1)
      if (found >= 0) return found
    }
    const opened = opener(line)
    if (opened < 0) return -1
    const found = first(rules[opened].file, line)
    if (!rules[found].closes) open.push(rules[found].file)
    return found
  }

  /** @type {(line: string, open: number[]) => { kind: number, rule: number, indent: number } | undefined} */
  return (line, open) => {
    for (let prefixes = 0; ; prefixes++) {
      let indent = 0
      while (indent < line.length && line.charCodeAt(indent) <= 32) indent++
      if (indent === line.length) return undefined
      if (line.charCodeAt(0) === 9) indent += 7
      let rule = line.length <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES ? byTool(line, open) : -1
      if (rule < 0) rule = first(0, line)
      const kind = rule < 0 ? Kind.text : kinds[rule]
      if (kind !== Kind.prefix) return { kind, rule, indent }
      prefixPatterns[rule] ??= new RegExp(rules[rule].pattern, 's')
      const match = /** @type {RegExpExecArray} */ (prefixPatterns[rule].exec(line))
      line = line.slice(match.index + match[0].length)
    }
  }
}
