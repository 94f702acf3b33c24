// Finds the stretches of a new result that an earlier text can stand for.
import { alignLines } from '../engine/index.js'
import { OUTPUT } from './tuning.js'

/** @import { Run } from '../engine/fallback/align.js' */
/** @import { Memory } from './memory.js' */
/** @import { Frame, Known, Removal, Stretch } from './types.js' */
/**
 * @typedef {object} Target
 * @property {Frame} frame
 * @property {string[]} rows
 * @property {string[]} lines
 * @property {Uint8Array} kept 1 for each line that has to be shown
 */
/** @typedef {{ stretches: Stretch[], removals: Removal[] }} Found */

/** A shorter run at either end of a match is chance: a brace, a blank line. */
const MIN_EDGE_LINES = 3
/** Only the newest sources are compared, and only so many characters of them, since a marker can stand for any number. */
const MAX_SOURCES = 64
const MAX_SOURCE_CHARS = 400_000

/** @type {(target: Target, sources: Known[], memory: Memory) => { source: Known, runs: Run[] }[]} */
function align({ lines }, sources, memory) {
  const texts = []
  let chars = 0
  for (const source of sources.slice(0, MAX_SOURCES)) {
    if (chars > MAX_SOURCE_CHARS) break
    texts.push(memory.linesOf(source))
    chars += texts[texts.length - 1].length
  }
  const isSure = (/** @type {Run} */ run) => run.count >= MIN_EDGE_LINES
  return alignLines(lines.join('\n'), texts).map((runs, index) => ({
    source: sources[index],
    runs: runs.slice(runs.findIndex(isSure), runs.findLastIndex(isSure) + 1),
  }))
}

/** The parts of a stretch that lie between the `kept` lines. @type {(stretch: Stretch, kept: Uint8Array) => Stretch[]} */
export function partsOf({ source, at, from, count }, kept) {
  /** @type {Stretch[]} */
  const parts = []
  for (let line = 0; line < count; line++) {
    if (kept[at + line]) continue
    if (line > 0 && !kept[at + line - 1]) parts[parts.length - 1].count++
    else parts.push({ source, at: at + line, from: from + line, count: 1 })
  }
  return parts
}

/** The parts of a run that the model can read in the context, and that are not `kept`. @type {(source: Known, run: Run, kept: Uint8Array, memory: Memory) => Stretch[]} */
function usableParts(source, run, kept, memory) {
  /** @type {Stretch[]} */
  const readable = []
  for (const { from, count, needs } of memory.trace(source, run.from, run.count)) {
    if (!memory.canPointTo(needs)) continue
    const last = readable.at(-1)
    if (last && last.from + last.count === from) last.count += count
    else readable.push({ source, at: from + run.at - run.from, from, count })
  }
  return readable.flatMap((stretch) => partsOf(stretch, kept))
}

/** Where the source has more lines between two runs than the result has. @type {(source: Known, runs: Run[]) => Removal[]} */
const removalsBetween = (source, runs) =>
  runs.slice(1).flatMap(({ at, from }, index) => {
    const before = runs[index]
    const count = from - at - (before.from - before.at)
    return count > 0 ? { source, at: before.count > 0 ? before.at + before.count : at, count } : []
  })

/**
 * Compares any output with earlier ones, each by itself.
 * @type {(target: Target, sources: Known[], memory: Memory) => Found}
 */
export function compareOutput(target, sources, memory) {
  const matches = align(target, sources, memory)
  return {
    stretches: matches.flatMap(({ source, runs }) =>
      runs.flatMap((run) => (run.count < OUTPUT.minLines ? [] : usableParts(source, run, target.kept, memory))),
    ),
    removals: matches.flatMap(({ source, runs }) => removalsBetween(source, runs)),
  }
}

/** Tools differ on whether a file ends with a blank line. @param {string} text */
const closingBlanks = (text) => text.slice(text.trimEnd().length).split('\n').length

/**
 * The runs, with an empty one at each end of the file that both texts reach.
 * @type {(runs: Run[], target: Target, source: Known, memory: Memory) => Run[]}
 */
function withFileEnds(runs, { frame, lines }, source, memory) {
  const known = memory.frameOf(source)
  if (!frame.isWindow || !known.isWindow) return runs
  const start = frame.first === 1 && known.first === 1 ? [{ at: 0, from: 0, count: 0 }] : []
  if (!frame.toEnd || !known.toEnd) return [...start, ...runs]
  const from = known.count - closingBlanks(memory.linesOf(source)) + closingBlanks(lines.join('\n'))
  return [...start, ...runs, { at: frame.count, from, count: 0 }]
}

/**
 * Where an earlier text of the file lies in the result: by its matches if they fill half of that span, and else by its
 * line numbers. Matches outside the span are look-alikes from elsewhere in the file.
 * @type {(runs: Run[], frame: Frame, known: Frame) => { start: number, end: number, runs: Run[] }}
 */
function place(runs, frame, known) {
  /** @type {(start: number, end: number) => { start: number, end: number }} */
  const span = (start, end) => ({
    start: known.isWindow && frame.isWindow && known.first === 1 ? 0 : Math.max(0, start),
    end: known.toEnd && frame.isWindow ? frame.count : Math.max(0, Math.min(frame.count, end)),
  })
  const [first, last] = [runs[0], runs[runs.length - 1]]
  // Where either holds more than this file, only the matches say where the file is.
  if (!frame.isWindow || !known.isWindow) {
    const long = runs.filter(({ count }) => count >= OUTPUT.minLines)
    return { start: long[0]?.at ?? 0, end: Math.max(0, ...long.slice(-1).map(({ at, count }) => at + count)), runs }
  }
  if (first) {
    const { start, end } = span(first.at - first.from, last.at - last.from + known.count)
    if (2 * runs.reduce((sum, { count }) => sum + count, 0) >= end - start) return { start, end, runs }
  }
  if (!frame.first || !known.first) return { start: 0, end: 0, runs: [] }
  const { start, end } = span(known.first - frame.first, known.first - frame.first + known.count)
  return { start, end, runs: runs.filter(({ at, count }) => at < end && at + count > start) }
}

/** Keeps the lines that still hold, or hold again, what an edit replaced. @type {(lines: string[], replaced: string, kept: Uint8Array) => void} */
function keepUndone(lines, replaced, kept) {
  const parts = replaced.replace(/\r?\n$/, '').split(/\r?\n/)
  const last = parts.length - 1
  /** @type {(line: string, index: number) => boolean} */
  const fits = (line, index) => (index === 0 || index === last ? line.includes(parts[index]) : line === parts[index])
  for (let at = 0; at + last < lines.length; at++) {
    let length = 0
    while (length <= last && fits(lines[at + length], length)) length++
    if (length > last) kept.fill(1, at, at + length)
  }
}

/**
 * Compares a file's lines with the earlier reads and writes of it, newest first. An older one stands for no line
 * that a newer one has otherwise: the model would take a reverted line for what it saw or wrote last.
 * @type {(target: Target, sources: Known[], memory: Memory) => Found}
 */
export function compareFile(target, sources, memory) {
  const { frame, lines } = target
  const kept = target.kept.slice()
  /** The places between lines of which a newer read or write has spoken. */
  const claimed = new Uint8Array(lines.length + 1)
  /** @type {Found} */
  const found = { stretches: [], removals: [] }
  for (const { source, runs: matches } of align(target, sources, memory)) {
    const known = memory.frameOf(source)
    const { start, end, runs } = place(matches, frame, known)
    const replaced = source.write?.replaced
    // Only the shell shows line ends, and there a change of them is a change of every line.
    const isConverted = !source.write && known.style === frame.style && known.crlf !== frame.crlf
    const stretches = isConverted ? [] : runs.flatMap((run) => usableParts(source, run, kept, memory))
    const removals = removalsBetween(source, withFileEnds(runs, target, source, memory))
    found.stretches = found.stretches.concat(stretches)
    found.removals = found.removals.concat(removals.filter(({ at }) => !claimed[at]))

    kept.fill(1, start, end)
    for (const { at, count } of stretches) kept.fill(0, at, at + count)
    for (const { at } of removals) kept.fill(1, Math.max(0, at - 1), at + 1)
    if (replaced) keepUndone(lines, replaced, kept)
    else claimed.fill(1, start && start + 1, end + Number(known.toEnd === true))
  }
  return found
}
