// Chooses which of the stretches that were found become markers, and words them.
import { partsOf } from './compare.js'
import { isNumbered, shownNumberOf } from './frame.js'
import { MIN_STRETCH_CHARS } from './tuning.js'
import * as words from './wording.js'

/** @import { Found, Target } from './compare.js' */
/** @import { Insert } from './layout.js' */
/** @import { Memory } from './memory.js' */
/** @import { Limits } from './tuning.js' */
/** @import { Frame, Known, Removal, Stretch } from './types.js' */
/** @typedef {Target & { numberOf(at: number): number }} Result */
/** @typedef {Stretch & { pages?: Stretch[] }} Span what one marker hides. With `pages`, it runs on past its source's end */

const NEAR_LINES = 4

/** @type {(span: Span, start: number, end: number) => Span} */
const clip = (span, start, end) => ({ ...span, at: start, from: span.from + start - span.at, count: end - start })

/** @param {Stretch} stretch */
const endOf = ({ at, count }) => at + count

/** @type {(span: Span) => Stretch[]} */
const stretchesOf = (span) =>
  (span.pages ?? [span])
    .map((page) => clip(page, Math.max(page.at, span.at), Math.min(endOf(page), endOf(span))))
    .filter(({ count }) => count > 0)

/** Only between two windows on one file is a line known to be unchanged, and not just equal. @type {(frame: Frame, known: Frame) => boolean} */
const isSamePlace = (frame, known) => Boolean(frame.isWindow && known.isWindow)

/**
 * A file that was read page by page is as one read, where its lines are numbered straight on.
 * @type {(stretches: Stretch[], frame: Frame, removals: Removal[], memory: Memory) => Span[]}
 */
function joinPages(stretches, frame, removals, memory) {
  /** By how far their lines have moved. @type {Map<number, Span & { pages: Stretch[] }>} */
  const open = new Map()
  const spans = []
  for (const stretch of stretches.toSorted((a, b) => a.at - b.at || b.count - a.count)) {
    const known = memory.frameOf(stretch.source)
    if (stretch.source.write || !known.first || !isSamePlace(frame, known)) continue
    const shift = known.first + stretch.from - stretch.at
    const span = open.get(shift)
    const end = span ? endOf(span) : -1
    if (endOf(stretch) <= end) continue
    if (span && stretch.at <= end && !removals.some(({ at }) => stretch.at <= at && at <= end)) {
      span.pages.push(clip(stretch, end, endOf(stretch)))
      span.count = endOf(stretch) - span.at
    } else {
      spans.push({ ...stretch, pages: [stretch] })
      open.set(shift, spans[spans.length - 1])
    }
  }
  return spans.filter(({ pages }) => pages.length > 1)
}

/**
 * Shown lines say where a stretch starts and ends. None are needed at a window's edge, if nothing was removed there
 * and the source has numbers or ends there too.
 * @type {(stretch: Span, result: Result, known: Frame, removals: Removal[], limits: Limits) => Span}
 */
function lessContext(stretch, { frame, lines }, known, removals, { contextLines }) {
  const { at, from, count } = stretch
  /** @type {(edge: number, isSourceEdge: boolean) => boolean} */
  const isPlain = (edge, isSourceEdge) =>
    isSamePlace(frame, known) && (isSourceEdge || isNumbered(known)) && !removals.some(({ at }) => at === edge)
  let [start, end] = [at, at + count]
  const isAnchored = (/** @type {number} */ line) => start >= end || isNumbered(frame) || lines[line].trim() !== ''
  if (start > 0 || !isPlain(start, from === 0)) for (start += contextLines; !isAnchored(start - 1); ) start++
  if (end < frame.count || !isPlain(end, from + count === known.count))
    for (end -= contextLines; !isAnchored(end); ) end--
  return clip(stretch, start, end)
}

/**
 * The largest stretches that do not touch, largest first. Of two alike, the newer source wins.
 * @type {(stretches: Span[], result: Result, limits: Limits) => Span[]}
 */
function choose(stretches, { rows, frame }, { contextLines, minLines, maxMarkers }) {
  const offsets = [0]
  for (let at = 0; at < frame.count; at++) offsets.push(offsets[at] + rows[frame.start + at].length + 1)
  const charsOf = (/** @type {Stretch} */ { at, count }) => offsets[at + count] - offsets[at]
  const isWorthIt = (/** @type {Stretch} */ stretch) =>
    stretch.count >= minLines && charsOf(stretch) >= MIN_STRETCH_CHARS
  const chosen = []
  for (let open = stretches.filter(isWorthIt); chosen.length < maxMarkers && open.length > 0; ) {
    const best = open.reduce((best, stretch) => (charsOf(stretch) > charsOf(best) ? stretch : best))
    const [start, end] = [best.at - contextLines, best.at + best.count + contextLines]
    chosen.push(best)
    open = open
      .flatMap((other) => [
        clip(other, other.at, Math.min(start, other.at + other.count)),
        clip(other, Math.max(end, other.at), other.at + other.count),
      ])
      .filter(isWorthIt)
  }
  return chosen
}

/** The number of a source's first line: the file's beside "were", and after an id the one that recall takes. @type {(source: Known, frame: Frame, known: Frame) => number | undefined} */
const firstNumberOf = (source, frame, known) =>
  isSamePlace(frame, known) || source.write || known.style === 'read' || !known.isWindow ? known.first : known.start + 1

/**
 * @param {Found} found
 * @param {Result} result
 * @param {Limits} limits
 * @param {Memory} memory
 * @returns {{ hidden: Span[], stretches: Stretch[], inserts: Insert[] }} in order; `stretches` is `hidden`, source by source
 */
export function markersFor(found, result, limits, memory) {
  const { frame, numberOf } = result
  const isFile = (/** @type {Known} */ source) => isSamePlace(frame, memory.frameOf(source))
  const framed = (/** @type {Stretch} */ stretch) =>
    lessContext(stretch, result, memory.frameOf(stretch.source), found.removals, limits)
  const parts = found.stretches.flatMap((stretch) => partsOf(stretch, result.kept))
  const stretches = choose([...parts, ...joinPages(parts, frame, found.removals, memory)].map(framed), result, limits)

  /** A file's removals are all stated; another text's, where they lie within a few lines of a marker that points to it. */
  function removalsToState() {
    /** @type {Map<number, Removal>} */
    const stated = new Map()
    for (const removal of found.removals) {
      const { source, at } = removal
      const distanceTo = (/** @type {Stretch} */ stretch) => Math.max(stretch.at - at, at - stretch.at - stretch.count)
      const isBeside = (/** @type {Stretch} */ stretch) =>
        stretch.source === source && distanceTo(stretch) <= NEAR_LINES
      if (stated.has(at) || stretches.some((stretch) => distanceTo(stretch) < 0)) continue
      if (isFile(source) || stretches.some(isBeside)) stated.set(at, removal)
    }
    return [...stated.values()]
  }
  while (stretches.length > 0 && stretches.length + removalsToState().length > limits.maxMarkers) stretches.pop()

  /** @type {Insert[]} */
  const removals = removalsToState().map(({ source, at, count }) => ({
    at,
    word: () => (isFile(source) ? words.removed : words.lacking)(source, count),
  }))
  const markers = stretches
    .sort((a, b) => a.at - b.at)
    .map((span) => {
      const { source, at, from, count } = span
      const known = memory.frameOf(source)
      const wording = frame.style === 'diff' ? words.added : isFile(source) ? words.unchanged : words.sameAs
      const first = firstNumberOf(source, frame, known)
      const fileLine = frame.isWindow && frame.first ? frame.first + at : undefined
      const [shown, shownInSource] = [shownNumberOf(frame, at), shownNumberOf(known, from)]
      const place = { line: numberOf(at), fileLine, sourceLine: first && first + from, shown, shownInSource, count }
      const gaps = stretchesOf(span).map(({ source, at, from, count }) => ({
        at,
        count,
        from,
        ...memory.nameOf(source),
      }))
      return { at, word: () => wording(source, place), gaps }
    })
  const inserts = [...removals, ...markers].sort((a, b) => a.at - b.at)
  return { hidden: stretches, stretches: stretches.flatMap(stretchesOf), inserts }
}
