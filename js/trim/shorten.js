// Shortens a text that is over its threshold: folds what its kind allows, then cuts what is still over the budget.
import { Kind } from '../engine/kinds.js'
import { cut, leftByFolding } from './cut.js'
import { foldNoise, foldRepeats } from './fold.js'
import { isDiff, isOn, keepVerdict, mainFamily, permission } from './job.js'
import { partsAt, partsOf, shownChars } from './parts.js'
import { render } from './render.js'
import { classify } from './rules.js'
import { STDERR, stderrStart } from './status.js'
import { cutDiff, cutList, diffParts } from './views.js'

/** @import { Job, Shortened } from './job.js' */

/** A longer text gets only a head and a tail. */
export const MAX_READ_CHARS = 32_000_000
const MIN_LINE_CHARS = 700
const LOG_LINE = /^(?:\{.*\}\r?$|.{0,60}(?:\d\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|WARN|ERROR)\b))/gm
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
  const parts = segments ? partsOf(segments) : partsAt(text, [0])
  if (segments && !isFile) {
    const may = permission(text, parts, rules, job, true)
    if (isRun) foldNoise(text, parts, may)
    keepVerdict(text, parts, rules)
    const foldsLogs = isOn(settings, 'log')
    foldRepeats(text, parts, { rules, may, foldsLogs, budget: Math.min(budget, limits.runThreshold) })
  }
  const family = mainFamily(parts, rules)
  const shown = shownChars(text, parts)
  const folded = shown <= budget && render(text, parts, job)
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
  const available = leftByFolding(parts)
  const out = fit(budget, (room) => {
    const lineChars = Math.floor(
      Math.min(room * 0.85, Math.max(MIN_LINE_CHARS, (head + tail) / Math.max(1, longLines))),
    )
    cut(text, parts, available, { budget: room, head, tail, lineChars, stderr, isRun })
    return render(text, parts, {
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
    reducer: shown < text.length / 2 ? (family ?? 'cut') : 'cut',
    folded: family !== undefined,
    wasCut: true,
  }
}
