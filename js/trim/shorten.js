// Shortens cleaned text: folds what its kind allows, then cuts what is still over the budget.
import { Kind } from '../engine/kinds.js'
import { cut } from './cut.js'
import { foldNoise, foldRepeats } from './fold.js'
import { partsAt, partsOf } from './parts.js'
import { render } from './render.js'
import { classify, mayHoldNoise } from './rules.js'
import { STDERR, stderrStart } from './status.js'
import { cutDiff, cutList, diffParts } from './views.js'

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
 * @property {number} lineOffset
 */
/** @typedef {import('./render.js').Rendered & { reducer: Reducer, folded: boolean, wasCut: boolean }} Shortened */

/** A longer text gets only a head and a tail. */
export const MAX_READ_CHARS = 32_000_000
const MIN_LINE_CHARS = 700
const REPORTS_FAILURE = /[1-9]\d* (?:tests? )?(?:fail|error)|(?:fail\w*|errors?)[:= ]+[1-9]|FAIL/i
const LOG_LINE = /^(?:\{.*\}\r?$|.{0,60}(?:\d\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|WARN|ERROR)\b))/gm
const PATCH_FILE = /\.(?:diff|patch)\b/

/** @type {(part: Part, rules: Rule[]) => Reducer} */
const familyOf = (part, rules) => rules[part.rule]?.family ?? 'log'

/** @type {(settings: Settings, family: string) => boolean} */
const isOn = ({ semanticReducers }, family) =>
  semanticReducers.enabled && semanticReducers[/** @type {'log'} */ (family)]

/**
 * The family that hid the most.
 * @type {(parts: Part[], rules: Rule[]) => Reducer | undefined}
 */
function mainFamily(parts, rules) {
  /** @type {Record<string, number>} */
  const hidden = { test: 0, git: 0, packageManager: 0, build: 0, lint: 0, log: 0 }
  let main
  let family = /** @type {Reducer} */ ('log')
  for (const part of parts) {
    // A run of copies has no rule of its own, and counts with the diagnostic before it.
    if (part.kind !== Kind.copies) family = familyOf(part, rules)
    if (part.isWhole) continue
    hidden[family] += part.hideTo - part.hideFrom
    if (!main || hidden[family] > hidden[main]) main = family
  }
  return main
}

/**
 * Says which parts rules may hide, so that one command's rules leave the next command's output alone.
 * @type {(text: string, parts: Part[], rules: Rule[], job: Job, isOver: boolean) => (part: Part) => boolean}
 */
function permission(text, parts, rules, { intent, settings }, isOver) {
  const summaries = parts.filter((part) => part.kind === Kind.summary)
  const stderr = intent.chained && !isOver ? stderrStart(text) : 0
  const onStdout = summaries.filter((part) => part.start < stderr)
  let runEnds = Infinity
  if (intent.view) {
    const reportsOnStdout = intent.runsFirst && onStdout.length > 0 && onStdout.length === summaries.length
    runEnds = reportsOnStdout ? onStdout[0].start : 0
  } else if (onStdout.length > 0) runEnds = onStdout[onStdout.length - 1].start
  return (part) => {
    if (!isOn(settings, familyOf(part, rules))) return false
    const isGeneral = rules[part.rule]?.file === 0
    if (part.start >= runEnds && part.start < stderr && (intent.view || isGeneral || part.count > 0)) return false
    // Under the threshold, lines that only look like a test runner's fold when it also gives its totals.
    return isOver || !isGeneral || summaries.length > 0
  }
}

/**
 * What a text within its threshold can lose.
 * @param {string} text
 * @param {Job} job
 * @param {boolean} marked whether gaps that need a marker, and so a banner, may be made
 * @returns {Shortened | undefined}
 */
export function tidy(text, job, marked) {
  const { intent, settings, limits, command } = job
  if (job.failed || limits.isPage || !settings.semanticReducers.enabled) return undefined
  /** @type {Part[]} */
  let parts
  /** @type {Reducer | undefined} */
  let reducer
  if (isDiff(text, job)) {
    if (!isOn(settings, 'git')) return undefined
    parts = diffParts(text, true, marked && text.length > limits.runThreshold)
    reducer = 'git'
  } else if ((intent.runs || !intent.view) && mayHoldNoise(text, settings.rules)) {
    const { segments, rules } = classify(text, command, settings.rules)

    parts = partsOf(segments)
    /** @param {Part} part */
    const fails = (part) =>
      part.kind >= Kind.error ||
      (part.kind === Kind.summary &&
        REPORTS_FAILURE.test(
          part
            .firstLine(text)
            .replace(/\b0 fail\w*/gi, '')
            .replace(/fail(?:ed|ures?)?[:= ]+0/gi, ''),
        ))
    if (parts.some(fails)) return undefined
    const may = permission(text, parts, rules, job, false)
    foldNoise(text, parts, (part) => (marked || part.kind === Kind.boilerplate) && may(part))
    keepVerdict(text, parts, rules)
    reducer = mainFamily(parts, rules)
  } else return undefined
  return reducer ? { ...render(text, parts, job), reducer, folded: true, wasCut: false } : undefined
}

/**
 * A run's last line may be its verdict, however much it looks like one more passing line.
 * @type {(text: string, parts: Part[], rules: Rule[]) => void}
 */
function keepVerdict(text, parts, rules) {
  const isSilentRun = !parts.some((part) => part.kind === Kind.summary)
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]
    const endsStream = (parts[index + 1]?.kind ?? Kind.status) === Kind.status
    if (endsStream && part.kind === Kind.progress && (isSilentRun || rules[part.rule].file === 0))
      part.show(text, 'last', 1)
  }
}

/** @type {(text: string, job: Job) => boolean} */
const isDiff = (text, { intent, command }) =>
  (intent.view === 'diff' || /\bgit\b/.test(command) || !intent.view) &&
  !PATCH_FILE.test(command) &&
  !/\bshow\b.* \S*:\S/.test(command.slice(0, 500)) &&
  (text.startsWith('diff --git ') || (intent.view !== undefined && !intent.runs && text.includes('\ndiff --git ')))

/**
 * Whether text that was asked for is a log, which folds like a run.
 * @param {string} text
 */
function isLog(text) {
  const sample = text.slice(0, 4000)
  return (sample.match(LOG_LINE)?.length ?? 0) > sample.split('\n').length / 2
}

/**
 * Cuts with a smaller and smaller budget until the markers fit too.
 * @param {number} budget
 * @param {(budget: number) => import('./render.js').Rendered | undefined} attempt
 */
function fit(budget, attempt) {
  for (let room = budget, tries = 0; room > 0 && tries < 8; tries++) {
    const out = attempt(room)
    if (!out || out.text.length <= budget) return out
    room = Math.floor(Math.max(room / 2, room - (out.text.length - budget) * (1 + tries / 2) - 20))
  }
}

/** @type {(text: string, job: Job, budget: number) => import('./render.js').Rendered | undefined} */
function cutView(text, job, budget) {
  const { view, runs } = job.intent
  const style = { ...job, lineChars: Math.max(MIN_LINE_CHARS, budget / 8), maxNotesChars: budget }
  if (isDiff(text, job) || (view && !runs && text.startsWith('diff --git '))) {
    return fit(budget, (room) => {
      const parts = diffParts(text, isDiff(text, job) && isOn(job.settings, 'git'), isOn(job.settings, 'git'))
      cutDiff(text, parts, room)
      return render(text, parts, style)
    })
  }
  if (runs || (view !== 'search' && view !== 'listing')) return undefined
  const stderr = stderrStart(text)
  if (stderr === 0 || text.length - stderr > budget / 4) return undefined
  return fit(budget, (room) => {
    const parts = partsAt(text, stderr < text.length ? [0, stderr] : [0])
    return cutList(text, parts[0], view === 'search', room - (text.length - stderr))
      ? render(text, parts, style)
      : undefined
  })
}

/**
 * Brings a text that is over its threshold down to `budget`.
 * @param {string} text
 * @param {Job} job
 * @param {number} budget
 * @returns {Shortened}
 */
export function shorten(text, job, budget) {
  const { intent, settings, limits, command } = job
  const isReadable = text.length <= MAX_READ_CHARS
  const view = isReadable && cutView(text, job, budget)
  if (view) return { ...view, reducer: 'cut', folded: false, wasCut: true }

  const { segments, rules } = isReadable ? classify(text, command, settings.rules) : { segments: undefined, rules: [] }
  const isFile = intent.view !== undefined && !intent.runs && !isLog(text) && !/\.log\b/.test(command)
  const isRun = !isFile && !limits.isPage
  const foldedParts = () => {
    if (!segments) return partsAt(text, [0])
    const parts = partsOf(segments)
    if (isFile) return parts
    const may = permission(text, parts, rules, job, true)
    if (isRun) foldNoise(text, parts, may)
    keepVerdict(text, parts, rules)
    foldRepeats(text, parts, may, isOn(settings, 'log'), Math.min(budget, limits.runThreshold))
    return parts
  }
  const parts = foldedParts()
  const family = mainFamily(parts, rules)
  const shownChars = parts.reduce((sum, part) => sum - (part.hideTo - part.hideFrom), text.length)
  const folded = shownChars <= budget && render(text, parts, job)
  if (folded && folded.text.length <= budget)
    return { ...folded, reducer: family ?? 'none', folded: true, wasCut: false }

  const stderr =
    parts.find((part) => part.kind === Kind.status && text.startsWith(STDERR, part.start))?.start ?? text.length
  const [head, tail] = isFile ? [budget * 0.6, budget * 0.25] : [limits.head, limits.tail]
  // A text of a few huge lines spends its head and tail inside them.
  const longLines = parts.reduce(
    (sum, { start, end, line, endLine }) =>
      sum + (end - start > MIN_LINE_CHARS * (endLine - line) ? endLine - line : 0),
    0,
  )
  const out = fit(budget, (room) => {
    const lineChars = Math.floor(
      Math.min(room * 0.85, Math.max(MIN_LINE_CHARS, (head + tail) / Math.max(1, longLines))),
    )
    const chosen = room === budget ? parts : foldedParts()
    cut(text, chosen, { budget: room, head, tail, lineChars, stderr, isRun })
    return render(text, chosen, {
      ...job,
      lineChars,
      headShare: longLines > 1 ? 0.7 : head / (head + tail || 1),
      maxNotesChars: room / 8,
    })
  })
  const least =
    out ??
    render(
      text,
      partsAt(text, [0]).map((part) => part.hide()),
      job,
    )
  return {
    ...least,
    reducer: shownChars < text.length / 2 ? (family ?? 'cut') : 'cut',
    folded: family !== undefined,
    wasCut: true,
  }
}
