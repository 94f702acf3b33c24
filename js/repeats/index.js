// Say it once: decides what to deliver of a result, given what the context already holds. Pure: the caller saves the
// original, and records `layout` and `sources` in the ledger, from where the history hands them back.
import { alignLines, stripAnsi } from '../engine/index.js'
import { jsonOf } from '../trim/index.js'
import { compareFile, compareOutput } from './compare.js'
import { compareDiff } from './diffs.js'
import { keepEvidence } from './evidence.js'
import { frameOf } from './frame.js'
import { layOut, targetOf } from './layout.js'
import { markersFor } from './markers.js'
import { layoutOf } from './memory.js'
import { MAX_COMPARED_CHARS, OUTPUT, READ, SHORT_READ_LINES } from './tuning.js'
import * as words from './wording.js'

export { Memory } from './memory.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Found, Target } from './compare.js' */
/** @import { Insert } from './layout.js' */
/** @import { Memory } from './memory.js' */
/** @import { Access, Frame, Known, Layout, Stretch } from './types.js' */

/**
 * @typedef {object} Arrival a result that is not in the history yet
 * @property {string} tool
 * @property {Record<string, any>} args
 * @property {string} text as trimming left it
 * @property {boolean} failed
 * @property {{ original?: string, hasBanner: boolean }} [trimmed] where trimming did more than clean it
 * @property {() => boolean} isRun asked only where there is something to fold
 */
/**
 * @typedef {object} Repeat
 * @property {'reread' | 'repeat' | 'numbers'} family
 * @property {(id?: string) => string} textFor what to deliver, given the id of the saved original if there is one
 * @property {Layout} layout
 * @property {[number, number][]} hidden the first and last line of each gap in the original
 * @property {string[]} sources the ids of the results that its markers need, their own sources included
 */
/** @typedef {{ stretches: Stretch[], inserts: Insert[] }} Folded */

/** No shorter result is changed, unless its line numbers are thinned. */
export const MIN_REPEAT_CHARS = OUTPUT.minSavedChars
/** For measuring a text before its id is known. */
const ANY_ID = '00000000'

/** @type {(known: Known, paths: string[]) => boolean} */
const touches = ({ access, write }, paths) =>
  write ? paths.includes(write.path) : access.reads.some((path) => paths.includes(path))

/**
 * Whether the model evidently needs to see this read: it has just asked again for one that was shortened, or an edit
 * has missed its text since the file was last read.
 * @type {(access: Access, recent: Known[], requests: number) => boolean}
 */
function wantsWhole({ reads, window, subject }, recent, requests) {
  const asked = JSON.stringify([reads, window ?? subject])
  const unread = new Set(reads)
  for (const { entry, access, write } of recent) {
    if (write) {
      unread.delete(write.path)
      continue
    }
    if (entry.failed && access.writes.some(({ path }) => unread.has(path))) return true
    const isRetry = entry.request >= requests - 1 && layoutOf(entry)?.gaps.length
    if (isRetry && JSON.stringify([access.reads, access.window ?? access.subject]) === asked) return true
    if (entry.request < requests) for (const path of access.reads) unread.delete(path)
  }
  return false
}

/**
 * Gives each line its number in the original, and keeps those that trimming wrote or that stand beside its gaps.
 * @type {(text: string, original: string, kept: Uint8Array) => (at: number) => number}
 */
function numberByOriginal(text, original, kept) {
  const numbers = new Uint32Array(kept.length)
  for (const { at, from, count } of alignLines(text, [stripAnsi(original)])[0])
    for (let line = 0; line < count - 1; line++) numbers[at + line] = from + line + 1
  for (const [at, number] of numbers.entries()) if (number === 0) kept[at] = 1
  return (at) => numbers[at]
}

/** One reference for the whole of a result. @type {(target: Target, sources: Known[], isJson: boolean, memory: Memory) => Folded | undefined} */
function asReference({ frame: { count }, lines, kept }, sources, isJson, memory) {
  const candidates = kept.includes(1) ? [] : sources.filter((known) => memory.frameOf(known).count === count)
  const joined = candidates.length > 0 && lines.join('\n')
  const source = candidates.find(
    (known) => memory.linesOf(known) === joined && memory.canPointTo(memory.needsOf(known, 0, count)),
  )
  if (!source) return undefined
  const whole = { at: 0, from: 0, count }
  const word = (/** @type {string | undefined} */ id) => words.identical(source, isJson, id)
  return { stretches: [{ source, ...whole }], inserts: [{ at: 0, word, gap: { ...whole, ...memory.nameOf(source) } }] }
}

/**
 * @param {Memory} memory
 * @param {Arrival} arrival
 * @param {{ access: Access, rows: string[], frame: Frame }} result
 * @param {Settings} settings
 * @returns {Folded & { numberOf?: (at: number) => number } | undefined}
 */
function fold(memory, { text, trimmed, isRun }, { access, rows, frame }, { repeats, structuredOutput }) {
  const isDiff = frame.style === 'diff'
  const isRead = access.reads.length > 0
  if (isRead && (!repeats.reads || Math.min(frame.count, access.window?.limit ?? Infinity) <= SHORT_READ_LINES))
    return undefined
  const recent = memory.recent(repeats.reachTokens)
  if (isRead && wantsWhole(access, recent, memory.history.requests)) return undefined
  const sources = recent.filter((known) =>
    isRead || isDiff ? (isDiff ? known.write : touches(known, access.reads)) : memory.isOutput(known, MIN_REPEAT_CHARS),
  )
  if (sources.length === 0) return undefined

  const target = targetOf(rows, frame)
  const output = memory.dialect.readOutput(text)
  const isJson = frame.style === 'plain' && structuredOutput.mode !== 'off' && jsonOf(output) !== undefined
  const reference =
    !isDiff && (isJson || !isRead) && asReference(target, isRead ? sources.slice(0, 1) : sources, isJson, memory)
  if (reference && (isJson || !isRun())) return reference
  const original = trimmed ? trimmed.original : text
  if (isJson || original === undefined || original.length > MAX_COMPARED_CHARS) return undefined

  const firstNumber = frame.style === 'read' ? Number(frame.first) : 1
  const numberOf = trimmed
    ? numberByOriginal(text, original, target.kept)
    : (/** @type {number} */ at) => firstNumber + at
  if (output.stderr.label) target.kept[rows.indexOf(output.stderr.label.trimEnd())] = 1
  const limits = isRead ? READ : OUTPUT
  const compare = () =>
    isDiff
      ? compareDiff(target, rows, sources, memory)
      : (isRead ? compareFile : compareOutput)(target, sources, memory)
  const mark = () => markersFor(compare(), { ...target, rows, numberOf }, limits, memory)
  let folded = mark()
  if (folded.stretches.length > 0 && !frame.isWindow && isRun()) {
    keepEvidence(target.lines, target.kept)
    folded = mark()
  }
  if (folded.stretches.length === 0) return undefined
  const pointedTo = folded.stretches.map(({ source }) => source)
  if (!trimmed?.hasBanner) folded.inserts.unshift({ at: 0, word: (id) => words.note(frame, pointedTo, id) })
  return { ...folded, numberOf }
}

/**
 * Undefined where the result stays as it is. The caller leaves out those that may not be changed at all.
 * @param {Memory} memory
 * @param {Arrival} arrival
 * @param {Settings} settings
 * @returns {Repeat | undefined}
 */
export function sayOnce(memory, arrival, settings) {
  const { tool, args, text, failed, trimmed } = arrival
  const access = memory.dialect.accessOf(tool, args)
  if (!access || failed) return undefined
  const rows = text.split('\n')
  const frame = frameOf(text, rows, { window: access.window, isTrimmed: trimmed !== undefined }, memory.dialect)
  const numberEvery = frame.style === 'read' ? settings.readNumberEvery : 1

  const folded = settings.repeats.enabled && fold(memory, arrival, { access, rows, frame }, settings)
  const { minSavedChars } = access.reads.length > 0 ? READ : OUTPUT
  if (folded && text.length - layOut(rows, frame, folded.inserts, 1).textFor(ANY_ID).length >= minSavedChars) {
    const { stretches, inserts, numberOf } = folded
    const needs = stretches.flatMap(({ source, from, count }) => memory.needsOf(source, from, count))
    const rowNumber = trimmed ? numberOf : (/** @type {number} */ at) => frame.start + at + 1
    return {
      ...layOut(rows, frame, inserts, numberEvery),
      family: access.reads.length > 0 ? 'reread' : 'repeat',
      hidden: stretches.map(({ at, count }) =>
        rowNumber
          ? [rowNumber(at), rowNumber(at) + count - 1]
          : [1, (trimmed?.original ?? text).trimEnd().split('\n').length],
      ),
      sources: [...new Set(needs.flatMap((known) => (known && !known.write ? known.entry.id : [])))],
    }
  }
  const thinned = numberEvery > 1 && layOut(rows, frame, [], numberEvery)
  return thinned && thinned.textFor() !== text ? { ...thinned, family: 'numbers', hidden: [], sources: [] } : undefined
}

/**
 * The results that no request has carried yet, and that point to text which has left the context, oldest first. Each
 * is judged after the one before it has been dealt with.
 * @param {Memory} memory
 * @returns {Generator<{ entry: import('../history/types.js').Entry, markers: string[], whole: string }>}
 */
export function* orphans(memory) {
  const { entries, requests } = memory.history
  for (const entry of entries.slice(entries.findLastIndex(({ request }) => request < requests) + 1)) {
    const layout = layoutOf(entry)
    const known = layout && memory.history.holds(entry) && memory.resultOf(entry)
    if (!known) continue
    const needs = layout.gaps.flatMap(({ at, count }) => memory.needsOf(known, at, count))
    const whole = needs.some((source) => source !== known && !memory.stands(source)) && memory.wholeOf(known)
    if (whole) yield { entry, markers: entry.body.split('\n').filter((_, row) => layout.added.includes(row)), whole }
  }
}
