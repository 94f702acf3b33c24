// Compares each kind of result with its own sources, within its own limits.
import { isDeepStrictEqual } from 'node:util'
import { alignLines } from '../engine/index.js'
import { jsonOf } from '../trim/index.js'
import { compareFile, compareOutput } from './compare.js'
import { compareDiff } from './diffs.js'
import { endsInFailure, keepEvidence } from './evidence.js'
import { targetOf } from './layout.js'
import { markersFor } from './markers.js'
import { layoutOf } from './memory.js'
import { OUTPUT, READ, SHORT_READ_LINES } from './tuning.js'
import * as words from './wording.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Target } from './compare.js' */
/** @import { Insert } from './layout.js' */
/** @import { Memory } from './memory.js' */
/** @import { Limits } from './tuning.js' */
/** @import { Access, Arrival, Frame, Known, Stretch, Verdict } from './types.js' */

/** @typedef {Arrival & { access: Access, rows: string[], frame: Frame, isTrimmed: boolean, cleaned?: string }} Incoming */
/**
 * @typedef {object} Folded
 * @property {Stretch[]} stretches
 * @property {Insert[]} inserts
 * @property {[number, number][]} hidden the first and last row of each stretch in the original, from 1
 * @property {Limits} limits
 * @property {Verdict} verdict
 */

/** @type {Verdict} */
export const FILE_VIEW = { treatment: 'view', reason: 'file' }

/** @type {(known: Known, paths: string[]) => boolean} */
const touches = ({ access, write }, paths) =>
  write ? paths.includes(write.path) : access.reads.some((path) => paths.includes(path))

/** Calls with the same key ask for the same lines. @param {Access} access */
const keyOf = ({ reads, window, subject }) => JSON.stringify([reads, window ?? subject])

/**
 * Whether the model evidently needs to see a read: it is short, it asks again at once for one that was shortened, or
 * an edit has missed its text since the file was last read or written.
 * @type {(incoming: Incoming, recent: Known[], requests: number) => boolean}
 */
function isNeededWhole({ access: asked, frame }, recent, requests) {
  if (Math.min(frame.count, asked.window?.limit ?? Infinity) <= SHORT_READ_LINES) return true
  const open = new Set(asked.reads)
  for (const { entry, access, write } of recent) {
    if (entry.failed && access.writes.some(({ path }) => open.has(path))) return true
    if (entry.request >= requests - 1 && layoutOf(entry)?.gaps.length && keyOf(access) === keyOf(asked)) return true
    if (write) open.delete(write.path)
    else if (entry.request < requests) for (const path of access.reads) open.delete(path)
  }
  return false
}

/**
 * Each line's row in the original, from 1. Lines that trimming wrote, or that stand before its gaps, become `kept`.
 * @type {(incoming: Incoming, kept: Uint8Array) => (at: number) => number}
 */
function rowsInOriginal({ text, frame, isTrimmed, cleaned = '' }, kept) {
  if (!isTrimmed) return (at) => frame.start + at + 1
  const rows = new Uint32Array(kept.length)
  for (const { at, from, count } of alignLines(text, [cleaned])[0])
    for (let line = 0; line < count - 1; line++) rows[at + line] = from + line + 1
  for (const [at, row] of rows.entries()) if (row === 0) kept[at] = 1
  return (at) => rows[at]
}

/** @type {(target: Target, sources: Known[], memory: Memory) => Known | undefined} */
function findIdentical({ frame: { count, numberings }, lines, kept }, sources, memory) {
  const isAlike = (/** @type {Frame} */ known) =>
    known.count === count && isDeepStrictEqual(known.numberings, numberings)
  const asLong = kept.includes(1) ? [] : sources.filter((known) => isAlike(memory.frameOf(known)))
  const joined = asLong.length > 0 && lines.join('\n')
  return asLong.find((known) => memory.linesOf(known) === joined && memory.canPointTo(memory.needsOf(known, 0, count)))
}

/** One reference for the whole of a result. @type {(incoming: Incoming, source: Known, isJson: boolean, memory: Memory) => Omit<Folded, 'limits' | 'verdict'>} */
function referTo({ frame: { count }, rows, original }, source, isJson, memory) {
  const whole = { at: 0, from: 0, count }
  const originalRows = original?.split('\n').length ?? rows.length
  return {
    stretches: [{ source, ...whole }],
    inserts: [
      { at: 0, word: (id) => words.identical(source, isJson, id), gaps: [{ ...whole, ...memory.nameOf(source) }] },
    ],
    hidden: [[1, originalRows - (rows.length - count)]],
  }
}

/**
 * @param {Memory} memory
 * @param {Incoming} incoming
 * @param {Settings} settings
 * @returns {Folded | undefined}
 */
export function fold(memory, incoming, { repeats, structuredOutput }) {
  const { text, access, rows, frame, isTrimmed, judge } = incoming
  const recent = memory.recent(repeats.reachTokens)
  const isReadSpared = () => !repeats.reads || isNeededWhole(incoming, recent, memory.history.requests)
  const kind = frame.style === 'diff' ? 'diff' : access.reads.length > 0 ? 'file' : 'output'
  if (access.reads.length > 0 && isReadSpared()) return undefined
  const sources = recent.filter((known) =>
    kind === 'diff' ? known.write : kind === 'file' ? touches(known, access.reads) : memory.isOutput(known),
  )
  if (sources.length === 0) return undefined

  const target = targetOf(rows, frame)
  const identical = kind !== 'diff' && findIdentical(target, kind === 'file' ? sources.slice(0, 1) : sources, memory)
  const found = { diff: compareDiff, file: compareFile, output: compareOutput }[kind](target, sources, memory)
  if (!identical && !found.stretches.some(({ count }) => count >= OUTPUT.minLines)) return undefined
  if (kind !== 'diff' && !frame.isWindow && endsInFailure(target.lines)) return undefined

  // Asked only now: most results repeat nothing, and judging one costs as much as trimming it.
  const { treatment, reason } = frame.isWindow ? FILE_VIEW : judge()
  const verdict = { treatment, reason }
  const isRead = access.reads.length > 0 || reason === 'file'
  if (isRead && isReadSpared()) return undefined
  const limits = isRead ? READ : OUTPUT
  const output = memory.dialect.readOutput(text)
  const isJson = frame.style === 'plain' && structuredOutput.mode !== 'off' && jsonOf(output) !== undefined
  if (identical && (isJson || (!isRead && treatment !== 'run')))
    return { ...referTo(incoming, identical, isJson, memory), limits, verdict }
  if (isJson) return undefined

  const kept = new Uint8Array(frame.count)
  const rowOf = rowsInOriginal(incoming, kept)
  if (output.stderr.label) kept[rows.findIndex((row) => `${row}\n` === output.stderr.label)] = 1
  // A marker's lines are numbered straight on, or not at all.
  for (const { at, count } of frame.numberings ?? []) [kept[at], kept[at + count - 1]] = [1, 1]
  if (treatment === 'run') keepEvidence(target.lines, kept)
  const numberOf = frame.style === 'read' ? (/** @type {number} */ at) => Number(frame.first) + at : rowOf
  const { hidden, stretches, inserts } = markersFor(found, { ...target, kept, numberOf }, limits, memory)
  if (stretches.length === 0) return undefined
  const pointedTo = stretches.map(({ source }) => source)
  if (!(isTrimmed && words.hasBanner(text))) inserts.unshift({ at: 0, word: (id) => words.note(frame, pointedTo, id) })
  return {
    stretches,
    inserts,
    hidden: hidden.map(({ at, count }) => [rowOf(at), rowOf(at) + count - 1]),
    limits,
    verdict,
  }
}
