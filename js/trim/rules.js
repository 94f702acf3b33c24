// Joins the rule files, ours and users', into the one list that the engines take, and applies it.

import { createRequire } from 'node:module'
import { flatten, matching, ruleFilesOf } from '../config/rule-file.js'
import { checkRules, matchesAny, segment } from '../engine/index.js'

/** @import { Rule, Segment } from '../engine/kinds.js' */
/** @import { RuleFile } from '../config/rule-file.js' */
/** @typedef {{ rules: Rule[], noise: Rule[], hints: { file: number, opens: (command: string) => boolean }[] }} RuleSet */

const GENERAL = 'general.json'
const MAX_HINT_CHARS = 2000
const NOISE = ['boilerplate', 'progress', 'pass', 'skip', 'notice', 'row', 'prefix']

/** @type {RuleFile[] | undefined} */
let ours
/** By the user's files. @type {WeakMap<RuleFile[], RuleSet>} */
const ruleSets = new WeakMap()

/** The general rules come first. @returns {RuleFile[]} */
function readOurs() {
  const require = createRequire(import.meta.url)
  const { readdirSync, readFileSync } = /** @type {typeof import('node:fs')} */ (require('node:fs'))
  const folder = require('node:url').fileURLToPath(new URL('../rules/', import.meta.url))
  const others = readdirSync(folder).filter((name) => name !== GENERAL)
  return [GENERAL, ...others.sort()].map((name) => JSON.parse(readFileSync(folder + name, 'utf8')))
}

/** @param {readonly string[]} paths */
export function ruleSetFor(paths) {
  const theirs = ruleFilesOf(paths)
  const known = ruleSets.get(theirs)
  if (known) return known
  ours ??= readOurs()
  const files = [ours[0], ...theirs, ...ours.slice(1)]
  // A user's file that names no command and no opening line always applies.
  const hints = files.flatMap(({ command, rules }, file) => {
    const always = file > 0 && file <= theirs.length && !rules.some((rule) => rule.opens)
    if (!command) return always ? [{ file, opens: () => true }] : []
    const [regex, asRule] = [new RegExp(command), flatten([matching(command)])]
    // A user's pattern goes through the engine, where it cannot stall.
    return [
      {
        file,
        opens: (/** @type {string} */ line) =>
          file > theirs.length ? regex.test(line) : matchesAny(line, asRule, true),
      },
    ]
  })
  const rules = flatten(files)
  // Noise needs an open file, so a line that opens one stands in for all its rules.
  const mayBeOpen = [0, ...hints.map(({ file }) => file)]
  const noise = rules
    .filter(({ kind, file, opens }) => opens || (mayBeOpen.includes(file) && NOISE.includes(kind)))
    .map((rule) => ({ ...rule, file: 0, opens: false }))
  const ruleSet = { rules, noise, hints: hints.reverse() }
  if (theirs.length > 0) checkRules([...rules, ...noise.map((rule) => ({ ...rule, file: files.length }))])
  ruleSets.set(theirs, ruleSet)
  return ruleSet
}

/**
 * False if no line could be noise to any rule, which settles most short results at little cost.
 * @type {(text: string, paths: readonly string[]) => boolean}
 */
export const mayHoldNoise = (text, paths) => matchesAny(text, ruleSetFor(paths).noise, paths.length > 0)

/**
 * @param {string} text
 * @param {string} command
 * @param {readonly string[]} paths the user's rule files, which are left out where they run out of time
 * @returns {{ segments: Segment[], rules: Rule[] }}
 */
export function classify(text, command, paths) {
  const { rules, hints } = ruleSetFor(paths)
  const guarded = paths.length > 0
  const line = command.slice(0, MAX_HINT_CHARS)
  const open = hints.filter((hint) => hint.opens(line)).map(({ file }) => file)
  const segments = segment(text, rules, open, guarded)
  return segments ? { segments, rules } : classify(text, command, [])
}
