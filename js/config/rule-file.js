// The rule file's format: reading one, and refusing a bad one by name.
import { createRequire } from 'node:module'
import { checkRules, scan } from '../engine/index.js'
import { FAMILIES, GENERAL, Kind } from '../engine/kinds.js'
import { portabilityFault, tokensOf } from '../engine/pattern.js'
import { isRecord } from './index.js'

/** @import { Rule } from '../engine/kinds.js' */
/**
 * @typedef {object} RuleFile
 * @property {number} version
 * @property {Rule['family']} family
 * @property {string} [command]
 * @property {boolean} [contiguous]
 * @property {{ kind: Rule['kind'], match: string, family?: Rule['family'], opens?: boolean, closes?: boolean, innermostLast?: boolean, weak?: boolean, examples: string[] }[]} rules
 */

const fs = /** @type {typeof import('node:fs')} */ (createRequire(import.meta.url)('node:fs'))
const MAX_FILE_BYTES = 256 * 1024
const MAX_REMEMBERED = 8

const KINDS = Object.keys(Kind).filter((kind) => !['blank', 'repeat'].includes(kind))

const NOISE = ['boilerplate', 'progress', 'pass', 'skip', 'notice', 'row']

/** One rule that stands alone. @type {(pattern: string) => Rule} */
export const loneRule = (pattern) => ({
  kind: 'error',
  family: 'log',
  pattern,
  file: GENERAL,
  opens: false,
  closes: false,
  contiguous: false,
  byUser: true,
  hintsNoise: true,
})

/** Whether a file applies only from a line that opens it. @param {RuleFile} file */
export const needsOpening = ({ command, rules }) => !command && rules.some((rule) => rule.opens)

/** The one list that the engines take. @type {(files: RuleFile[], theirs: RuleFile[]) => Rule[]} */
export const flatten = (files, theirs) =>
  files.flatMap((one, file) =>
    one.rules.map(({ kind, family = one.family, match, opens = false, closes = false, innermostLast, weak }) => ({
      ...{ kind, family, pattern: match, file, opens, closes, innermostLast, weak },
      contiguous: one.contiguous ?? false,
      byUser: theirs.includes(one),
      // Noise needs an open file, so a line that opens one stands in for all its rules.
      hintsNoise: opens || (!needsOpening(one) && (NOISE.includes(kind) || kind === 'prefix')),
    })),
  )

/** @type {(value: any, keys: string[]) => string | undefined} */
function shapeFault(value, keys) {
  if (!isRecord(value)) return 'it must be an object'
  const unknown = Object.keys(value).find((key) => !keys.includes(key))
  if (unknown !== undefined) return `"${unknown}" is not one of ${keys.join(', ')}`
  const flag = ['opens', 'closes', 'innermostLast', 'weak', 'contiguous'].find(
    (key) => key in value && typeof value[key] !== 'boolean',
  )
  if (flag) return `"${flag}" must be true or false`
  return 'family' in value && !FAMILIES.includes(value.family)
    ? `"family" must be one of ${FAMILIES.join(', ')}`
    : undefined
}

/** @param {unknown} pattern */
function patternFault(pattern) {
  if (typeof pattern !== 'string' || pattern === '') return 'a pattern must be text'
  let depth = 0
  const splits = tokensOf(pattern).some((token) => {
    depth += Number(token[0] === '(') - Number(token === ')')
    return token === '|' && depth === 0
  })
  const fault = pattern[0] === '^' && splits ? 'put the alternatives after ^ in a group' : portabilityFault(pattern)
  return fault && `/${pattern.slice(0, 200)}/: ${fault}`
}

/** @param {any} rule */
function ruleFault(rule) {
  const fault =
    shapeFault(rule, ['kind', 'match', 'family', 'opens', 'closes', 'innermostLast', 'weak', 'examples']) ??
    patternFault(rule.match)
  if (fault) return fault
  if (!KINDS.includes(rule.kind)) return `"kind" must be one of ${KINDS.join(', ')}`
  const isLine = (/** @type {unknown} */ line) => typeof line === 'string' && /\S/.test(line) && !line.includes('\n')
  return Array.isArray(rule.examples) && rule.examples.length > 0 && rule.examples.every(isLine)
    ? undefined
    : '"examples" must list one or more lines'
}

/**
 * Holds each example to its own rule, on the engine in use.
 * @param {RuleFile} file
 */
export function exampleFault(file) {
  const rules = file.rules.map(({ match }) => loneRule(match))
  checkRules(rules)
  for (const [index, { match, examples }] of file.rules.entries()) {
    for (const example of examples) {
      const taker = scan(example, rules, { guarded: true })?.segments[0].rule
      if (taker === index) continue
      const why = taker === undefined ? 'takes too long' : taker < 0 ? 'does not match' : `goes to rule ${taker + 1}`
      return `rule ${index + 1}: /${match}/: the example ${JSON.stringify(example)} ${why}`
    }
  }
}

/** @param {any} file */
function fileFault(file) {
  const fault = shapeFault(file, ['version', 'family', 'command', 'contiguous', 'rules'])
  if (fault) return fault
  if (file.version !== 1) return '"version" must be 1'
  if (!file.family) return `"family" must be one of ${FAMILIES.join(', ')}`
  if (!Array.isArray(file.rules) || file.rules.length === 0) return '"rules" must list one or more rules'
  for (const [index, rule] of file.rules.entries()) if (ruleFault(rule)) return `rule ${index + 1}: ${ruleFault(rule)}`
  if ('command' in file && patternFault(file.command)) return `"command": ${patternFault(file.command)}`
  return exampleFault(file)
}

/**
 * @param {string} path
 * @returns {RuleFile}
 * @throws naming the file, and the rule and pattern at fault
 */
export function loadRuleFile(path) {
  try {
    const stats = fs.statSync(path)
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
      throw new Error(`it must be a file of at most ${MAX_FILE_BYTES} bytes`)
    const file = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(path)))
    const fault = fileFault(file)
    if (fault) throw new Error(fault)
    return file
  } catch (error) {
    throw Object.assign(new Error(`rule file ${path}: ${/** @type {Error} */ (error).message}`), { rulePath: path })
  }
}

/** Changes with any edit of a file; empty where there is none. @param {string} path */
export function stampOf(path) {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false })
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : ''
  } catch {
    return 'unreadable'
  }
}

/** @type {WeakMap<readonly string[], RuleFile[]>} */
const byList = new WeakMap()
/** A program's every call of `trim` brings a new list of the same paths. @type {Map<string, RuleFile[]>} */
const byStamps = new Map()

/**
 * The files that one set of settings names, as they were when first asked for. Unchanged files give the same array.
 * @param {readonly string[]} paths
 */
export function ruleFilesOf(paths) {
  const known = byList.get(paths)
  if (known) return known
  const stamps = paths.map((path) => `${path} ${stampOf(path)}`).join()
  const files = byStamps.get(stamps) ?? paths.map(loadRuleFile)
  if (byStamps.size > MAX_REMEMBERED) byStamps.clear()
  byStamps.set(stamps, files)
  byList.set(paths, files)
  return files
}
