// Say it once: decides what to deliver of a result, given what the context already holds. Pure: the caller saves the
// original, and records `layout` and `sources` in the ledger, from where the history hands them back.
import { stripAnsi } from '../engine/index.js'
import { FILE_VIEW, fold } from './fold.js'
import { frameOf } from './frame.js'
import { layOut } from './layout.js'
import { layoutOf } from './memory.js'
import { MAX_COMPARED_CHARS, MIN_TEXT_CHARS, READ } from './tuning.js'

export { Memory } from './memory.js'
export { hasBanner } from './wording.js'
export { MIN_TEXT_CHARS }

/** @import { Entry } from '../history/types.js' */
/** @import { Memory } from './memory.js' */
/** @import { Arrival, Layout, Verdict } from './types.js' */

/**
 * @typedef {object} Repeat
 * @property {'reread' | 'repeat' | 'numbers'} family
 * @property {(id?: string) => string} textFor what to deliver, given the id of the saved original if there is one
 * @property {Verdict['treatment']} treatment
 * @property {Verdict['reason']} reason
 * @property {number} omittedChars behind its markers
 * @property {Layout} layout
 * @property {[number, number][]} hidden the first and last line of each gap in the original
 * @property {string[]} sources the ids of the results that its markers need, their own sources included
 */

/** For measuring a text before its id is known. */
const ANY_ID = '00000000'

/**
 * Undefined where the result stays as it is.
 * @param {Memory} memory
 * @param {Arrival} arrival
 * @param {import('../config/index.js').Settings} settings
 * @returns {Repeat | undefined}
 */
export function sayOnce(memory, arrival, settings) {
  const { tool, args, text, failed, original } = arrival
  const access = !failed && text.length <= MAX_COMPARED_CHARS && memory.dialect.accessOf(tool, args)
  if (!access) return undefined
  const rows = text.split('\n')
  const cleaned = original === undefined || original.length > MAX_COMPARED_CHARS ? undefined : stripAnsi(original)
  const isTrimmed = text !== original && text !== cleaned
  const frame = frameOf(text, rows, { ...access, isTrimmed }, memory.dialect)
  const numberEvery = frame.style === 'read' ? settings.readNumberEvery : 1

  const isCompared = settings.repeats.enabled && text.length >= MIN_TEXT_CHARS
  const folded = isCompared && fold(memory, { ...arrival, access, rows, frame, isTrimmed, cleaned }, settings)
  if (folded) {
    const { stretches, inserts, hidden, limits, verdict } = folded
    const savedChars = text.length - layOut(rows, frame, inserts, 1).textFor(ANY_ID).length
    const needs = stretches.flatMap(({ source, from, count }) => memory.needsOf(source, from, count))
    const sources = [...new Set(needs.flatMap((known) => (known && !known.write ? known.entry.id : [])))]
    const family = limits === READ ? 'reread' : 'repeat'
    if (savedChars >= limits.minSavedChars)
      return { ...layOut(rows, frame, inserts, numberEvery), ...verdict, family, hidden, sources }
  }
  const thinned = numberEvery > 1 && layOut(rows, frame, [], numberEvery)
  return thinned && thinned.textFor() !== text
    ? { ...thinned, ...FILE_VIEW, family: 'numbers', hidden: [], sources: [] }
    : undefined
}

/**
 * The results that no request has carried yet, and that point to text which has left the context, oldest first. Each
 * is judged after the one before it has been dealt with.
 * @param {Memory} memory
 * @returns {Generator<{ entry: Entry, markers: string[], whole: string }>}
 */
export function* orphans(memory) {
  for (const entry of memory.history.entriesOfLast(1)) {
    const layout = layoutOf(entry)
    const known = layout?.gaps.length && memory.history.holds(entry) && memory.resultOf(entry)
    if (!known) continue
    const needs = layout.gaps.flatMap(({ at, count }) => memory.needsOf(known, at, count))
    const whole = needs.some((source) => source !== known && !memory.stands(source)) && memory.wholeOf(known)
    if (whole) yield { entry, markers: entry.body.split('\n').filter((_, row) => layout.added.includes(row)), whole }
  }
}
