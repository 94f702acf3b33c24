// Folds pieces that recur with only a name changed, such as one warning for each of many types, or the lines that a
// build prints for each module. The names move into the marker. Errors never fold this way.
import { Kind } from '../engine/kinds.js'

/** @import { Part } from './parts.js' */
/** @typedef {{ parts: Part[], names: string[] }} Piece */

const MIN_PIECES = 10
const PIECES_KEPT = 2
/** A place with fewer different words holds a state, such as `up` or `down`, and not a name. */
const MIN_NAMES = 8
const MAX_NAMES_A_PIECE = 2
const MAX_PIECE_CHARS = 600
const MAX_PIECES = 400
const QUOTES = '"\'`‘'
/** Quoted text is one word. */
const WORD =
  /"[^"\n]*"|'[^'\n]*'|`[^`'\n]*[`']|‘[^’\n]*’|[A-Za-z_\xc0-\u1fff\u3040-\ud7ff][\w\xc0-\u1fff\u3040-\ud7ff]*/g

/** The carets under a name are as many as its letters. */
const ALL_BUT_MARKS = /[\w\s^~\xc0-\u1fff\u3040-\ud7ff]+/g

/** @template T @param {T[]} items @param {(item: T) => unknown} keyOf */
function crowds(items, keyOf) {
  /** @type {Map<unknown, T[]>} */
  const groups = new Map()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return [...groups.values()].filter((group) => group.length >= MIN_PIECES)
}

/** How many different words stand in one place, up to as many as make it a name. @type {(pieces: { words: string[] }[], place: number) => number} */
function variety(pieces, place) {
  const seen = [pieces[0].words[place]]
  for (const { words } of pieces) {
    if (words[place] !== seen[0] && !seen.includes(words[place]) && seen.push(words[place]) === MIN_NAMES) break
  }
  return seen.length
}

/** Without those that only hold another, as `CartTest` holds `cart`. @param {string[]} words */
function distinctNames(words) {
  const names = words.map((word) => (QUOTES.includes(word[0]) ? word.slice(1, -1) : word))
  const stems = names.map((name) => name.toLowerCase())
  return names.filter(
    (_, at) => stems.findIndex((stem, other) => stems[at].includes(stem) && (stem !== stems[at] || other < at)) < 0,
  )
}

/** The sets of runs that differ only in names and numbers. @type {(text: string, runs: Part[][]) => Piece[][]} */
function namesakes(text, runs) {
  if (runs.length < MIN_PIECES) return []
  const pieces = []
  for (const parts of runs.slice(0, MAX_PIECES)) {
    const { start } = parts[0]
    const { end } = parts[parts.length - 1]
    const whole = text.slice(start, end)
    if (whole.length <= MAX_PIECE_CHARS) pieces.push({ parts, whole, words: whole.match(WORD) ?? [] })
  }
  return crowds(pieces, ({ words }) => words.length).flatMap((alike) => {
    const varieties = alike[0].words.map((_, at) => variety(alike, at))
    const named = [...varieties.keys()].filter((at) => varieties[at] === MIN_NAMES)
    const states = [...varieties.keys()].filter((at) => varieties[at] > 1 && varieties[at] < MIN_NAMES)
    if (named.length === 0 || named.length === varieties.length) return []
    const sets = crowds(alike, ({ whole, words }) => whole.replace(ALL_BUT_MARKS, '') + states.map((at) => words[at]))
    return sets.map((same) =>
      same
        .map(({ parts, words }) => ({ parts, names: distinctNames(named.map((at) => words[at])) }))
        .filter(({ names }) => names.length <= MAX_NAMES_A_PIECE),
    )
  })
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
