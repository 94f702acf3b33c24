import { tokensOf } from '../pattern.js'

/** @import { Rule } from '../kinds.js' */

const MAX_TOOL_LINE = 2000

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
  // One pass settles all anchored patterns, and another rules out the rest on most lines.
  const atStart = new RegExp(`^(?:${anchored.map((rule) => `${source(rule)}()`).join('|') || '[]'})`, 's')
  const anywhere = new RegExp(floating.map(source).join('|'), 's')
  const each = floating.map((rule) => new RegExp(source(rule), 's'))
  /** @param {string} line */
  return (line) => {
    const match = atStart.exec(line)
    const best = match ? anchored[match.indexOf('', 1) - 1] : Infinity
    const earlier = floating[0] < best && anywhere.test(line)
    return (
      (earlier ? floating.find((rule, at) => rule < best && each[at].test(line)) : undefined) ?? (match ? best : -1)
    )
  }
}

/** @param {Rule[]} rules */
export function classifier(rules) {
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
  const opener = group((rule) => rule.opens)
  const contiguous = new Set(rules.filter((rule) => rule.contiguous).map((rule) => rule.file))

  /** @type {(line: string, open: number[]) => number} */
  return (line, open) => {
    if (line.length > MAX_TOOL_LINE) return first(0, line)
    for (let position = open.length - 1; position >= 0; position--) {
      const found = first(open[position], line)
      if (found < 0 ? contiguous.has(open[position]) : rules[found].closes) open.splice(position, 1)
      if (found >= 0) return found
    }
    const opened = opener(line)
    if (opened < 0) return first(0, line)
    const found = first(rules[opened].file, line)
    if (!rules[found].closes) open.push(rules[found].file)
    return found
  }
}
