// Takes the noise out of a text that is within its threshold, unless its run is in doubt.
import { Kind } from '../engine/kinds.js'
import { foldNoise } from './fold.js'
import { isDiff, isOn, keepVerdict, mainFamily, permission } from './job.js'
import { partsOf } from './parts.js'
import { render } from './render.js'
import { classify, mayHoldNoise } from './rules.js'
import { diffParts } from './views.js'

/** @import { Reducer } from '../../lib.js' */
/** @import { Job, Shortened } from './job.js' */
/** @import { Part } from './parts.js' */

const NO_FAILURES = /\b0 (?:tests? )?(?:fail|error)\w*|(?:fail[a-z]*|errors?)[:= ]+0\b/gi

/** @param {string} summary */
const reportsFailure = (summary) => /fail|\d errors?\b|errors?[:= ]+\d/i.test(summary.replace(NO_FAILURES, ''))

/**
 * @param {string} text
 * @param {Job} job
 * @param {boolean} marked whether gaps that need a marker, and so a banner, may be made
 * @returns {Shortened | undefined}
 */
export function tidy(text, job, marked) {
  const { intent, settings, limits, command } = job
  // A run chained with a file read has that read's threshold, but is long by its own.
  const heedsDoubt = !(intent.runs && text.length > limits.runThreshold)
  if ((job.failed && heedsDoubt) || limits.isPage || !settings.semanticReducers.enabled) return undefined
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
    const fails = (/** @type {Part} */ part) =>
      part.kind >= Kind.error || (part.kind === Kind.summary && reportsFailure(part.firstLine(text)))
    if (heedsDoubt && parts.some(fails)) return undefined
    const may = permission(text, parts, rules, job, false)
    foldNoise(text, parts, (part) => (marked || part.kind === Kind.boilerplate) && may(part))
    keepVerdict(text, parts, rules)
    reducer = mainFamily(parts, rules)
  } else return undefined
  return reducer ? { ...render(text, parts, job), reducer, folded: true, wasCut: false } : undefined
}
