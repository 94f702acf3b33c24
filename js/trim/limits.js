// The sizes that bind a result, by its treatment and the user's settings.
import { isGiven } from '../config/index.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Treatment } from '../../lib.js' */
/**
 * @typedef {object} Limits
 * @property {Record<Treatment, number>} wholeUpTo
 * @property {Record<Treatment, number>} cutTo
 * @property {number} headShare of the two ends of a cut
 * @property {number} maxHead
 * @property {number} maxTail
 */

/** @type {(tool: string, settings: Settings) => number} */
export const thresholdFor = (tool, settings) => settings.overrides[tool]?.thresholdChars ?? settings.thresholdChars

/** @type {(tool: string, settings: Settings, isPage: boolean) => Limits} */
export function limitsFor(tool, settings, isPage) {
  const own = settings.overrides[tool] ?? {}
  const threshold = thresholdFor(tool, settings)
  const isSet = own.thresholdChars !== undefined || isGiven(settings, 'thresholdChars')
  const view = isSet ? Math.max(threshold, settings.fileReadChars) : settings.fileReadChars
  // A page gives its head whichever size is the larger.
  const swaps = isPage && settings.headChars < settings.tailChars
  const [headKey, tailKey] = /** @type {('headChars' | 'tailChars')[]} */ (
    swaps ? ['tailChars', 'headChars'] : ['headChars', 'tailChars']
  )
  const [head, tail] = [own.headChars ?? settings[headKey], own.tailChars ?? settings[tailKey]]
  return {
    wholeUpTo: { run: threshold, view, data: isSet ? threshold : Math.max(threshold, view) },
    cutTo: { run: threshold, view, data: threshold },
    headShare: head / (head + tail || 1),
    maxHead: own.headChars !== undefined || isGiven(settings, headKey) ? head : Infinity,
    maxTail: own.tailChars !== undefined || isGiven(settings, tailKey) ? tail : Infinity,
  }
}
