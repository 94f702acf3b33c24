// Joins the rule files, ours and users', into the one list that the engines take, and applies it.
import { createRequire } from 'node:module'
import { flatten, loneRule, needsOpening, ruleFilesOf } from '../config/rule-file.js'
import * as engine from '../engine/index.js'
import { GENERAL } from '../engine/kinds.js'

/** @import { Rule, Scan, Scanning } from '../engine/kinds.js' */
/** @import { RuleFile } from '../config/rule-file.js' */
/** @typedef {{ rules: Rule[], hints: { file: number, opens: (command: string) => boolean }[] }} RuleSet */

const GENERAL_FILE = 'general.json'
const MAX_HINT_CHARS = 2000

/** The general rules come first. @returns {RuleFile[]} */
function readOurs() {
  const require = createRequire(import.meta.url)
  const { readdirSync, readFileSync } = /** @type {typeof import('node:fs')} */ (require('node:fs'))
  const folder = require('node:url').fileURLToPath(new URL('../rules/', import.meta.url))
  const others = readdirSync(folder).filter((name) => name !== GENERAL_FILE)
  return [GENERAL_FILE, ...others.sort()].map((name) => JSON.parse(readFileSync(folder + name, 'utf8')))
}

const OURS = readOurs()
/** By the user's files. @type {WeakMap<RuleFile[], RuleSet>} */
const ruleSets = new WeakMap()

/** A line of every kind that our rules know. */
export const exampleLines = () => OURS.flatMap(({ rules }) => rules.flatMap(({ examples }) => examples))

/** @param {string} wanted */
const anywhereInLine = (wanted) =>
  OURS[GENERAL].rules
    .filter(({ kind, match }) => kind === wanted && match[0] !== '^')
    .map(({ match }) => match)
    .join('|')

/** Words that report an error, but for a count of none: for text that has no lines to classify. */
export const ERROR_WORDS = `(?!${anywhereInLine('text')})(?:${anywhereInLine('error')})`

/** @type {(file: RuleFile, byUser: boolean) => (command: string) => boolean} */
function hintOf({ command }, byUser) {
  if (!command) return () => true
  const [regex, asRules] = [new RegExp(command), [loneRule(command)]]
  // A user's pattern goes through the engine, where it cannot stall.
  return (line) => (byUser ? engine.mayHoldNoise(line, asRules, true) : regex.test(line))
}

/** @param {readonly string[]} paths */
export function ruleSetFor(paths) {
  const theirs = ruleFilesOf(paths)
  const known = ruleSets.get(theirs)
  if (known) return known
  const files = [OURS[GENERAL], ...theirs, ...OURS.slice(1)]
  const hints = files.flatMap((one, file) =>
    file === GENERAL || needsOpening(one) ? [] : [{ file, opens: hintOf(one, theirs.includes(one)) }],
  )
  const ruleSet = { rules: flatten(files, theirs), hints: hints.reverse() }
  ruleSets.set(theirs, ruleSet)
  return ruleSet
}

/**
 * False if no line could be noise to any rule, which settles most short results at little cost.
 * @type {(text: string, paths: readonly string[]) => boolean}
 */
export const mayHoldNoise = (text, paths) => engine.mayHoldNoise(text, ruleSetFor(paths).rules, paths.length > 0)

/**
 * @param {string} text
 * @param {string} command
 * @param {readonly string[]} paths the user's rule files, which are left out where they run out of time
 * @param {Pick<Scanning, 'compares' | 'cleans'>} how
 * @returns {{ scan: Scan, rules: Rule[], compares?: boolean }}
 */
export function classify(text, command, paths, { compares, cleans }) {
  const { rules, hints } = ruleSetFor(paths)
  const line = command.slice(0, MAX_HINT_CHARS)
  const open = hints.filter((hint) => hint.opens(line)).map(({ file }) => file)
  const scan = engine.scan(text, rules, { open, compares, cleans, guarded: paths.length > 0 })
  return scan ? { scan, rules, compares } : classify(text, command, [], { compares, cleans })
}
