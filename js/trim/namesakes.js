// Folds pieces that recur with only a name changed, such as one warning for each of many types, or the lines that a
// build prints for each module. The names move into the marker. Errors never fold this way.
import { Kind } from '../engine/kinds.js'
import { shownChars } from './parts.js'
import { mix, wordsOf } from './words.js'

/** @import { Part } from './parts.js' */
/** @import { Words } from './words.js' */
/** @typedef {{ parts: Part[], names: string[] }} Piece */

const MIN_PIECES = 10
const PIECES_KEPT = 2
/** A place with fewer different words holds a state, such as `up` or `down`, and not a name. */
const MIN_NAMES = 8
const MAX_NAMES_A_PIECE = 2
const MAX_PIECE_CHARS = 600
const MAX_PIECES = 400
/** Less than this is shown already, so there is little to save. */
const MIN_SHOWN_CHARS = 1500

/** @template T @param {T[]} items @param {(item: T) => number} keyOf */
function crowds(items, keyOf) {
  /** @type {Map<number, T[]>} */
  const groups = new Map()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return [...groups.values()].filter((group) => group.length >= MIN_PIECES)
}

/** How many different words stand in one place, up to as many as make it a name. @type {(pieces: Words[], place: number) => number} */
function variety(pieces, place) {
  const seen = [pieces[0].hashes[place]]
  for (const { hashes } of pieces) {
    if (hashes[place] !== seen[0] && !seen.includes(hashes[place]) && seen.push(hashes[place]) === MIN_NAMES) break
  }
  return seen.length
}

/**
 * The words in the given places, without those that only hold another, as `CartTest` holds `cart`.
 * @type {(text: string, words: Words, places: number[]) => string[]}
 */
function namesIn(text, { bounds }, places) {
  const names = places.map((at) => text.slice(bounds[2 * at], bounds[2 * at + 1]))
  if (names.length === 1) return names
  const stems = names.map((name) => name.toLowerCase())
  return names.filter(
    (_, at) => !stems.some((stem, other) => (stem === stems[at] ? other < at : stems[at].includes(stem))),
  )
}

/** The sets of runs that differ only in names and numbers. @type {(text: string, runs: Part[][]) => Piece[][]} */
function namesakes(text, runs) {
  if (runs.length < MIN_PIECES) return []
  const pieces = []
  for (const parts of runs.slice(0, MAX_PIECES)) {
    const { start } = parts[0]
    const { end } = parts[parts.length - 1]
    if (end - start > MAX_PIECE_CHARS) continue
    const { hashes, bounds, marks } = wordsOf(text, start, end)
    pieces.push({ parts, hashes, bounds, marks })
  }
  const sets = []
  for (const alike of crowds(pieces, ({ marks, hashes }) => mix(marks, hashes.length))) {
    const places = [...alike[0].hashes.keys()]
    const named = places.filter((at) => variety(alike, at) === MIN_NAMES)
    const fixed = places.filter((at) => !named.includes(at))
    if (named.length === 0 || fixed.length === 0) continue
    for (const same of crowds(alike, ({ hashes }) => fixed.reduce((hash, at) => mix(hash, hashes[at]), 0))) {
      const set = same.map((piece) => ({ parts: piece.parts, names: namesIn(text, piece, named) }))
      sets.push(set.filter(({ names }) => names.length <= MAX_NAMES_A_PIECE))
    }
  }
  return sets
}

/** @type {(pieces: Piece[], may: (parts: Part[]) => boolean) => void} */
function fold(pieces, may) {
  const folded = pieces.slice(PIECES_KEPT).filter(({ parts }) => may(parts))
  if (folded.length === 0) return
  for (const { parts } of folded) for (const part of parts) part.hide()
  const names = new Set(folded.map(({ names }) => names.join(' ')))
  folded[0].parts[0].note = `${folded.length} more like line ${pieces[0].parts[0].line}, for ${[...names].join(', ')}`
}

/**
 * The runs of parts that are shown between gaps. One just before a passing line is what that test printed, and takes
 * the line in, which makes it no ordinary run.
 * @param {Part[]} parts
 */
function islandsOf(parts) {
  /** @type {Part[][]} */
  const islands = [[]]
  for (const part of parts) {
    const last = islands[islands.length - 1]
    if (part.showsStart || (part.kind === Kind.progress && part.count > 0 && last.length > 0)) last.push(part)
    if (!part.isWhole && last.length > 0) islands.push([])
    if (!part.isWhole && part.showsEnd) islands[islands.length - 1].push(part)
  }
  return islands
}

/** @param {Part} part */
const isOrdinary = ({ isWhole, kind, kin }) => isWhole && kind < Kind.summary && (kind !== Kind.text || kin > 0)

/** @type {(text: string, parts: Part[], may: (part: Part) => boolean) => void} */
export function foldNamesakes(text, parts, may) {
  if (shownChars(text, parts) < MIN_SHOWN_CHARS) return
  const warnings = parts.filter((part) => part.kind === Kind.warning && part.isWhole).map((part) => [part])
  for (const pieces of namesakes(text, warnings)) fold(pieces, ([warning]) => may(warning))

  const islands = islandsOf(parts)
  const sets = namesakes(
    text,
    islands.filter((island) => island.length > 0 && island.every(isOrdinary)),
  )
  if (sets.length === 0) return
  // The last one before something else may be its heading, such as the name of a file with an error.
  const recurring = new Set(sets.flat().map(({ parts }) => parts))
  const followed = new Set(islands.filter((_, at) => recurring.has(islands[at + 1])))
  for (const pieces of sets) fold(pieces, (island) => followed.has(island))
}
