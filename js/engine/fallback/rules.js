import { GENERAL, Kind } from '../kinds.js'
import { tokensOf } from '../pattern.js'
import { withinTime } from './timeout.js'

/** @import { Rule } from '../kinds.js' */

const MAX_TOOL_LINE = 2000
const MAX_PREFIXES = 3

/** @param {string} pattern */
const withoutCaptures = (pattern) =>
  tokensOf(pattern)
    .map((token) => (token === '(' ? '(?:' : token))
    .join('')

/**
 * A function that gives the first of `members` to match a line, or -1.
 * @param {Rule[]} rules
 * @param {number[]} members
 */
function matcher(rules, members) {
  const sources = members.map((rule) => withoutCaptures(rules[rule].pattern))
  const anchored = [...sources.keys()].filter((at) => sources[at][0] === '^')
  const floating = [...sources.keys()].filter((at) => sources[at][0] !== '^')
  /** @param {string} mark */
  const anyOfAnchored = (mark) =>
    new RegExp(`^(?:${anchored.map((at) => sources[at].slice(1) + mark).join('|') || '[]'})`, 's')
  // One pass settles all anchored patterns, and another rules out the rest on most lines. Telling which one matched
  // costs more than whether any did, so a line that follows a miss is asked that first.
  const [whichAtStart, anyAtStart] = [anyOfAnchored('()'), anyOfAnchored('')]
  const anywhere = new RegExp(floating.map((at) => sources[at]).join('|'), 's')
  const each = floating.map((at) => new RegExp(sources[at], 's'))
  let missed = true
  /** @param {string} line */
  return (line) => {
    const match = missed && !anyAtStart.test(line) ? null : whichAtStart.exec(line)
    missed = !match
    const best = match ? anchored[match.indexOf('', 1) - 1] : members.length
    if (floating.length > 0 && floating[0] < best && anywhere.test(line)) {
      for (let at = 0; at < floating.length && floating[at] < best; at++)
        if (each[at].test(line)) return members[floating[at]]
    }
    return match ? members[best] : -1
  }
}

/** @template T @param {(rules: Rule[]) => T} build @returns {(rules: Rule[]) => T} */
function builtOnce(build) {
  const built = new WeakMap()
  return (rules) => built.get(rules) ?? built.set(rules, build(rules)).get(rules)
}

/** @type {(rules: Rule[], belongs: (rule: Rule) => boolean) => number[]} */
const those = (rules, belongs) => [...rules.keys()].filter((rule) => belongs(rules[rule]))

const screenOf = builtOnce((rules) =>
  matcher(
    rules,
    those(rules, (rule) => rule.hintsNoise),
  ),
)

/** @type {(text: string, rules: Rule[], guarded?: boolean) => boolean} */
export function mayHoldNoise(text, rules, guarded) {
  if (guarded) return withinTime(text.length, () => mayHoldNoise(text, rules)) ?? false
  const first = screenOf(rules)
  const lines = text === '' ? [] : text.replace(/\r?\n$|\r$/, '').split(/\r?\n/)
  return lines.some((line) => line.length <= MAX_TOOL_LINE && first(line) >= 0)
}

export const readerOf = builtOnce((rules) => {
  /** @type {ReturnType<typeof matcher>[]} */
  const files = []
  /** @type {(file: number, line: string) => number} */
  const first = (file, line) => {
    files[file] ??= matcher(
      rules,
      those(rules, (rule) => rule.file === file),
    )
    return files[file](line)
  }
  /** @type {RegExp[]} */
  const prefixPatterns = []
  const unclaimed = matcher(rules, [
    ...those(rules, (rule) => rule.opens),
    ...those(rules, (rule) => rule.file === GENERAL),
  ])
  const contiguous = new Set(rules.filter((rule) => rule.contiguous).map((rule) => rule.file))

  const kinds = rules.map(({ kind }) => Kind[kind])

  /** @type {(line: string, open: number[]) => number} */
  function find(line, open) {
    for (let position = open.length - 1; position >= 0; position--) {
      const found = first(open[position], line)
      if (found < 0 ? contiguous.has(open[position]) : rules[found].closes) open.splice(position, 1)
      if (found >= 0) return found
    }
    const opened = unclaimed(line)
    if (opened < 0 || rules[opened].file === GENERAL) return opened
    const found = first(rules[opened].file, line)
    if (!rules[found].closes) open.push(rules[found].file)
    return found
  }

  /** @type {(whole: string, open: number[]) => { kind: number, rule: number, prefix: number }} */
  return (whole, open) => {
    for (let line = whole, prefixes = 0; ; prefixes++) {
      const prefix = whole.length - line.length
      if (!(line.charCodeAt(0) > 32) && !/[^\0- ]/.test(line)) return { kind: Kind.blank, rule: -1, prefix }
      const rule = line.length <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES ? find(line, open) : first(GENERAL, line)
      if (rule < 0 || (kinds[rule] === Kind.prefix && prefixes === MAX_PREFIXES))
        return { kind: Kind.text, rule: -1, prefix }
      if (kinds[rule] !== Kind.prefix) return { kind: kinds[rule], rule, prefix }
      prefixPatterns[rule] ??= new RegExp(rules[rule].pattern, 's')
      const match = /** @type {RegExpExecArray} */ (prefixPatterns[rule].exec(line))
      line = line.slice(match.index + match[0].length)
    }
  }
})
