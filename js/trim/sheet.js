// One stream as numbered lines, each shown or hidden. Folds and cuts change only that, so what is shown is always
// verbatim and in order.
import { clean, lineStarts } from '../engine/index.js'
import { Kind } from '../engine/kinds.js'
import { MARKER_CHARS } from './tuning.js'

/** @import { Rule, Scan, Segment } from '../engine/kinds.js' */
/** @import { Reducer } from '../../lib.js' */

/** `folded` is noise, which no budget brings back; `dropped` is boilerplate, which needs no marker. */
export const State = /** @type {const} */ ({ shown: 0, cut: 1, folded: 2, dropped: 3 })

export class Sheet {
  /** What the marker of a gap says, by a line in it. @type {Map<number, string>} */
  notes = new Map()
  /** How much each family of rules has folded. @type {Map<Reducer, number>} */
  foldedChars = new Map()
  /** A longer line is shortened to this. */
  lineChars = Infinity
  /** But for these. @type {Set<number>} */
  wholeLines = new Set()
  /** How much of a line is said once for its whole stretch. @type {((line: number) => number) | undefined} */
  sharedChars
  /** Lines of ours that follow the gap in which a line lies. @type {{ line: number, text: string }[]} */
  indexes = []

  #raw
  /** Present while the text has not been cleaned as a whole. */
  #rawStarts

  /**
   * A scan may be of the text as cleaning would leave it. Then only the lines that are asked for get cleaned, which
   * for a long log are few.
   * @param {string} text
   * @param {{ scan: Scan, rules: Rule[], compares?: boolean }} [read] absent where no line's kind matters
   */
  constructor(text, read) {
    this.#raw = text
    this.#rawStarts = read?.scan.rawStarts
    this.starts = read?.scan.starts ?? lineStarts(text)
    this.count = this.starts.length - 1
    this.length = this.starts[this.count]
    this.redrawnChars = read?.scan.redrawnChars ?? 0
    this.kinds = read?.scan.kinds ?? new Uint8Array(this.count)
    this.segments = read?.scan.segments ?? []
    this.rules = read?.rules ?? []
    /** Whether repeats and odd lines were looked for. */
    this.isCompared = read?.compares ?? false
    this.states = new Uint8Array(this.count)
  }

  get text() {
    if (this.#rawStarts) this.#raw = this.slice(0, this.count)
    this.#rawStarts = undefined
    return this.#raw
  }

  /** @type {(from: number, to?: number) => string} */
  slice(from, to = from + 1) {
    const starts = this.#rawStarts ?? this.starts
    const raw = this.#raw.slice(starts[from], starts[to])
    return raw.length === this.chars(from, to) ? raw : clean(raw)[0]
  }

  /** About so many characters, in whole lines, from the line at an offset. @type {(offset: number, chars: number) => string} */
  sample(offset, chars) {
    return this.count === 0 ? '' : this.slice(this.lineAt(offset), this.lineAt(offset + chars) + 1).slice(0, chars)
  }

  /** A diagnostic's `file:line`, and what follows and what precedes it on its line. @param {Segment} segment */
  splitAtPlace({ line, placeStart, placeEnd }) {
    const on = placeStart < this.starts[line + 1] ? line : line + 1
    const text = this.slice(on)
    const [start, end] = [placeStart - this.starts[on], placeEnd - this.starts[on]]
    return [text.slice(start, end), text.slice(end), text.slice(0, start)]
  }

  /** @type {(from: number, to: number) => number} */
  chars(from, to) {
    return this.starts[to] - this.starts[from]
  }

  /** What showing a line takes of the budget. @param {number} line */
  cost(line) {
    const chars = this.starts[line + 1] - this.starts[line] - (this.sharedChars?.(line) ?? 0)
    return chars <= this.lineChars || this.wholeLines.has(line) ? chars : this.lineChars
  }

  /** @param {number} offset */
  lineAt(offset) {
    let [low, high] = [0, this.count - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if (this.starts[middle] <= offset) low = middle
      else high = middle - 1
    }
    return low
  }

  /** The last line of a segment that is not blank. @param {Segment} segment */
  lastOf({ line, end }) {
    let last = end - 1
    while (last > line && this.kinds[last] === Kind.blank) last--
    return last
  }

  /** A segment's lines of its own kind. @param {Segment} segment */
  linesOf({ kind, line, end }) {
    const lines = []
    for (let at = line; at < end; at++) if (this.kinds[at] === kind) lines.push(at)
    return lines
  }

  /** @param {Segment} segment */
  familyOf({ rule }) {
    return rule < 0 ? 'log' : this.rules[rule].family
  }

  /** @param {number} line */
  isFolded(line) {
    return this.states[line] === State.folded || this.states[line] === State.dropped
  }

  /** @type {(from: number, to: number, family: Reducer, state?: number) => void} */
  fold(from, to, family, state = State.folded) {
    this.states.fill(state, from, to)
    this.foldedChars.set(family, (this.foldedChars.get(family) ?? 0) + this.chars(from, to))
  }

  /** Shows every line again, boilerplate aside. */
  reopen() {
    this.states = this.states.map((state) => (state === State.dropped ? state : State.shown))
    if (!this.states.includes(State.dropped)) this.foldedChars.clear()
    this.lineChars = Infinity
  }

  get notesChars() {
    return [...this.notes.values()].reduce((sum, note) => sum + note.length, 0)
  }

  /** What it would take to write out, or some size above `most`. @param {number} most */
  size(most) {
    const { states, count } = this
    let size = this.indexes.reduce((sum, { text }) => sum + text.length, this.notesChars)
    for (let line = 0; line < count && size <= most; line++) {
      if (states[line] === State.shown) size += this.cost(line)
      else if (line === 0 || states[line - 1] === State.shown) size += MARKER_CHARS
    }
    return size
  }

  /** Calls `visit` with each run of hidden lines. @param {(from: number, to: number) => void} visit */
  forEachGap(visit) {
    const { states, count } = this
    for (let from = 0; from < count; from++) {
      if (states[from] === State.shown) continue
      const shown = states.indexOf(State.shown, from)
      const to = shown < 0 ? count : shown
      visit(from, to)
      from = to
    }
  }
}
