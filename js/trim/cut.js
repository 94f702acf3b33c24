// Chooses what to show of a text that is still over its budget: evidence by rank, then a head and a tail.
import { Kind } from '../engine/kinds.js'
import { BARE_PLACE, headingOf } from './fold.js'

/** @import { Part } from './parts.js' */
/**
 * @typedef {object} Cut
 * @property {number} budget
 * @property {number} head
 * @property {number} tail
 * @property {number} lineChars a longer line is shortened to this
 * @property {number} stderr where that stream starts
 * @property {boolean} isRun evidence comes before the head and tail; in a file or a page it is mostly just words
 */

const MARKER_CHARS = 36
const LAST_SUMMARIES = 6
const LAST_LINES = 2
const FIRST_EXPLAINED = 3
const CHATTER_LINES = 3
const MAX_ODD_CHARS = 2000
const ODD_PARTS = 4

/** @param {Part | undefined} part */
const isUnusual = (part) => part?.kind === Kind.text && part.kin < 2 && part.total <= CHATTER_LINES
/** Beside evidence, lines that all look alike get this share of the head and the tail. */
const SHARE_BESIDE_EVIDENCE = 0.2

/** What folding left of each part, which is all that a cut may show of it. @param {Part[]} parts */
export const leftByFolding = (parts) => ({
  folded: parts.map((part) => !part.isWhole),
  firstLines: parts.map((part) => part.showsStart),
  lastLines: parts.map((part) => part.showsEnd),
})

/**
 * @param {string} text
 * @param {Part[]} parts
 * @param {ReturnType<typeof leftByFolding>} available
 * @param {Cut} cut
 */
export function cut(text, parts, { folded, firstLines, lastLines }, { budget, head, tail, lineChars, stderr, isRun }) {
  for (const part of parts) part.hide()
  let left = budget - MARKER_CHARS

  /** @type {(index: number, side: 'first' | 'last', lines: number, allowance?: { chars: number }) => boolean} */
  function show(index, side, lines, allowance = { chars: Infinity }) {
    const part = parts[index]
    if (!part || !(side === 'first' ? firstLines : lastLines)[index]) return true
    const touches =
      side === 'first' ? part.showsStart || parts[index - 1]?.showsEnd : part.showsEnd || parts[index + 1]?.showsStart
    let marker = touches === false ? MARKER_CHARS : 0
    const room = folded[index] ? Number(!(side === 'first' ? part.showsStart : part.showsEnd)) : lines
    return part.show(text, side, Math.min(lines, room), (length) => {
      const cost = Math.min(length, lineChars)
      if (cost + marker > left || allowance.chars <= 0 || (cost > allowance.chars && length <= lineChars)) return false
      left -= cost + marker
      allowance.chars -= cost
      marker = 0
      return true
    })
  }

  /** @param {number} index */
  function introduce(index) {
    if (parts[index].showsStart) return
    if (!show(index, 'first', 1)) return
    // A diagnostic's place is on its second line, or in the heading above it.
    if (/^ *--> /.test(text.slice(parts[index].hideFrom, parts[index].hideFrom + 12))) show(index, 'first', 1)
    const above = headingOf(parts, index)
    const { start } = parts[index]
    if (parts[above]?.showsEnd !== false) return
    if (parts[above].kind === Kind.heading || BARE_PLACE.test(text.slice(start, start + 30))) show(above, 'last', 1)
  }

  /** @type {(index: number, lines: number) => void} */
  function explain(index, lines) {
    if (!parts[index].showsStart) return
    const reach = parts[index].line + lines
    for (let at = index; at < parts.length && parts[at].line < reach; at++) {
      const { kind, hideFromLine } = parts[at]
      if (at > index && (kind >= Kind.summary || kind === Kind.skip || (kind === Kind.progress && parts[at].count > 0)))
        break
      // Lines of a shape that is everywhere are mostly the run going on, not the error's explanation.
      const isChatter =
        kind === Kind.repeat || (kind === Kind.text && (parts[at].kin === 2 || parts[at].total > CHATTER_LINES))
      if (isChatter && parts[at].line - parts[index].line > CHATTER_LINES) break
      if (!show(at, 'first', isChatter ? Number(!parts[at].showsStart) : reach - hideFromLine)) break
    }
    if (parts[index - 1]?.kind === Kind.text || parts[index - 1]?.kind === Kind.repeat)
      show(index - 1, 'last', Number(!parts[index - 1].showsEnd))
  }

  /** @type {(from: number, to: number, side: 'first' | 'last', chars: number) => void} */
  function showEdge(from, to, side, chars) {
    const allowance = { chars }
    for (let step = 0; step < to - from; step++) {
      const index = side === 'first' ? from + step : to - 1 - step
      if (parts[index].kind === Kind.frame && isRun) continue
      if (!show(index, side, Infinity, allowance)) return
    }
  }

  const boundary = parts.findIndex((part) => part.start >= stderr)
  const streams =
    boundary > 0
      ? [
          [0, boundary],
          [boundary, parts.length],
        ]
      : [[0, parts.length]]
  /** @param {number} share */
  function showEdges(share) {
    // Each end gets its part of what is left, so a small budget still shows both.
    const scale = Math.min(share, left / (head + tail + MARKER_CHARS * 2)) / streams.length
    for (const [from, to] of streams) showEdge(from, to, 'first', head * scale)
    for (const [from, to] of streams) showEdge(from, to, 'last', tail * scale)
  }

  /**
   * Parts still in the running, one of each kind before a second of any, the two streams taking turns.
   * @param {(part: Part) => boolean} wanted
   */
  function ranked(wanted) {
    const turns = [0, 0]
    const found = []
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index]
      if (!firstLines[index] || !wanted(part)) continue
      const copy = part.kind >= Kind.summary && part.first !== index
      found.push({ index, round: copy ? 1e9 : part.rank * 1e5 + part.kin, turn: turns[Number(part.start >= stderr)]++ })
    }
    return found.sort((a, b) => a.round - b.round || a.turn - b.turn).map(({ index }) => index)
  }

  const errors = ranked((part) => part.kind >= Kind.error)
  const warnings = ranked((part) => part.kind === Kind.warning)
  const summaries = ranked((part) => part.kind === Kind.summary).sort((a, b) => b - a)
  // Mentions of trouble come first, then the latest.
  const odd = ranked((part) => part.kind === Kind.text && part.kin === 0).sort(
    (a, b) => Math.sign(parts[b].rule) - Math.sign(parts[a].rule) || b - a,
  )

  for (const index of ranked((part) => part.kind === Kind.status).slice(0, 6)) show(index, 'first', 1)
  if (!isRun) showEdges(1)
  for (const index of errors.slice(0, 1)) introduce(index)
  for (const index of summaries.slice(0, LAST_SUMMARIES)) show(index, 'first', 1)
  for (const [, to] of streams)
    show(to - (parts[to - 1].kind === Kind.status ? 2 : 1), 'last', LAST_LINES, { chars: Math.min(tail, left / 8) })
  for (const index of errors.slice(0, FIRST_EXPLAINED)) {
    introduce(index)
    explain(index, 4)
  }
  for (const index of errors) introduce(index)
  if (!isRun) return
  for (const index of errors) explain(index, 10)
  for (const index of warnings) introduce(index)
  for (const index of summaries) show(index, 'first', 1)
  const forOdd = { chars: MAX_ODD_CHARS }
  for (const index of odd) {
    // An odd line may be an error in words that we do not know, with a few lines of its own below.
    for (let at = index; at < index + ODD_PARTS && (at === index || isUnusual(parts[at])); at++)
      show(at, 'first', at === index ? 1 : 2, forOdd)
  }
  for (const index of errors) explain(index, 40)
  for (const index of warnings.slice(0, FIRST_EXPLAINED * 2)) explain(index, 6)
  showEdges(errors.length + summaries.length > 0 ? SHARE_BESIDE_EVIDENCE : 1)
}
