// One result's circumstances, and what they let the rules hide.
import { FAMILIES, Kind } from '../engine/kinds.js'
import { stderrStart } from './status.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Rule } from '../engine/kinds.js' */
/** @import { Reducer } from '../../lib.js' */
/** @import { Intent } from './command.js' */
/** @import { Part } from './parts.js' */
/** @import { Limits } from './policy.js' */
/**
 * @typedef {object} Job
 * @property {string} command
 * @property {Intent} intent
 * @property {Settings} settings
 * @property {Limits} limits
 * @property {boolean} failed
 * @property {(text: string) => boolean} fits within the threshold and the host's cap
 * @property {number} lineOffset
 */
/** @typedef {import('./render.js').Rendered & { reducer: Reducer, folded: boolean, wasCut: boolean }} Shortened */

const PATCH_FILE = /\.(?:diff|patch)\b/

/** @type {(part: Part, rules: Rule[]) => Rule['family']} */
const familyOf = (part, rules) => (part.rule < 0 ? 'log' : rules[part.rule].family)

/** @type {(settings: Settings, family: string) => boolean} */
export const isOn = ({ semanticReducers }, family) =>
  semanticReducers.enabled && semanticReducers[/** @type {'log'} */ (family)]

/**
 * The family that hid the most.
 * @type {(parts: Part[], rules: Rule[]) => Reducer | undefined}
 */
export function mainFamily(parts, rules) {
  const hidden = FAMILIES.map(() => 0)
  let family = /** @type {Rule['family']} */ ('log')
  for (const part of parts) {
    // A run of copies has no rule of its own, and counts with the diagnostic before it.
    if (part.kind !== Kind.copies) family = familyOf(part, rules)
    if (!part.isWhole) hidden[FAMILIES.indexOf(family)] += part.hideTo - part.hideFrom
  }
  const most = Math.max(...hidden)
  return most > 0 ? FAMILIES[hidden.indexOf(most)] : undefined
}

/**
 * Says which parts rules may hide, so that one command's rules leave the next command's output alone.
 * @type {(text: string, parts: Part[], rules: Rule[], job: Job, isOver: boolean) => (part: Part) => boolean}
 */
export function permission(text, parts, rules, { intent, settings }, isOver) {
  const on = FAMILIES.filter((family) => isOn(settings, family))
  /** @param {Part} part */
  const isSwitchedOn = (part) => on.length === FAMILIES.length || on.includes(familyOf(part, rules))
  if (isOver) return isSwitchedOn
  const summaries = parts.filter((part) => part.kind === Kind.summary)
  const stderr = intent.chained ? stderrStart(text) : 0
  const onStdout = summaries.filter((part) => part.start < stderr)
  let runEnds = Infinity
  if (intent.view) {
    const reportsOnStdout = intent.runsFirst && onStdout.length > 0 && onStdout.length === summaries.length
    runEnds = reportsOnStdout ? onStdout[0].start : 0
  } else if (onStdout.length > 0) runEnds = onStdout[onStdout.length - 1].start
  return (part) => {
    if (!isSwitchedOn(part)) return false
    const isGeneral = part.rule >= 0 && rules[part.rule].file === 0
    if (part.start >= runEnds && part.start < stderr && (intent.view || isGeneral || part.count > 0)) return false
    // Under the threshold, lines that only look like a test runner's fold when it also gives its totals.
    return !isGeneral || summaries.length > 0
  }
}

/**
 * A run's last line may be its verdict, however much it looks like one more passing line.
 * @type {(text: string, parts: Part[], rules: Rule[]) => void}
 */
export function keepVerdict(text, parts, rules) {
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]
    if (part.kind !== Kind.progress || (index + 1 < parts.length && parts[index + 1].kind !== Kind.status)) continue
    if (rules[part.rule].file === 0 || !parts.some(({ kind }) => kind === Kind.summary)) part.show(text, 'last', 1)
  }
}

/** @type {(text: string, job: Job) => boolean} */
export const isDiff = (text, { intent, command }) =>
  (intent.view === 'diff' || /\bgit\b/.test(command) || !intent.view) &&
  !PATCH_FILE.test(command) &&
  !/\bshow\b.* \S*:\S/.test(command.slice(0, 500)) &&
  (text.startsWith('diff --git ') || (intent.view !== undefined && !intent.runs && text.includes('\ndiff --git ')))
