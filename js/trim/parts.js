// A text as parts, each of which shows some of its first lines and some of its last. Folding and cutting only move
// those two edges, so what is shown is always verbatim and in order.
import { Kind } from '../engine/kinds.js'

/** @import { Segment } from '../engine/kinds.js' */

const MAX_BLANK_LINES = 3

/** @type {(start: number, line: number) => Segment} */
const plain = (start, line) => ({
  kind: Kind.text,
  rule: -1,
  start,
  line,
  count: 1,
  template: 0,
  rank: 0,
  total: 0,
  first: 0,
  kin: 1,
})

export class Part {
  /** What a gap's marker should say about this part, beyond its kind. */
  note = ''
  /** Dropped with no marker. */
  silent = false

  /**
   * @param {Segment} segment
   * @param {{ start: number, line: number }} next
   */
  constructor(segment, next) {
    this.kind = segment.kind
    this.rule = segment.rule
    this.count = segment.count
    this.template = segment.template
    this.rank = segment.rank
    this.total = segment.total
    this.first = segment.first
    this.kin = segment.kin
    this.start = segment.start
    this.line = segment.line
    this.end = next.start
    this.endLine = next.line
    /** The text from `hideFrom` to `hideTo` is hidden. */
    this.hideFrom = this.hideTo = this.end
    this.hideFromLine = this.hideToLine = this.endLine
  }

  get isWhole() {
    return this.hideFrom === this.hideTo
  }

  get showsStart() {
    return this.hideFrom > this.start || this.isWhole
  }

  get showsEnd() {
    return this.hideTo < this.end || this.isWhole
  }

  hide() {
    this.hideFrom = this.start
    this.hideFromLine = this.line
    this.hideTo = this.end
    this.hideToLine = this.endLine
    return this
  }

  /**
   * Shows up to `lines` more lines from one end, blank ones aside, for as long as `admit` takes their lengths.
   * @param {string} text
   * @param {'first' | 'last'} side
   * @param {number} lines
   * @param {(length: number) => boolean} [admit]
   * @returns {boolean} false if `admit` refused a line
   */
  show(text, side, lines, admit) {
    for (let left = lines, blanks = 0; left > 0 && blanks <= MAX_BLANK_LINES && !this.isWhole; ) {
      const from = side === 'first' ? this.hideFrom : this.hideTo < 2 ? 0 : text.lastIndexOf('\n', this.hideTo - 2) + 1
      const to = side === 'first' ? text.indexOf('\n', from) + 1 || text.length : this.hideTo
      if (admit && !admit(to - from)) return false
      if (side === 'first') {
        this.hideFrom = to
        this.hideFromLine++
      } else {
        this.hideTo = from
        this.hideToLine--
      }
      blanks = to - from < 3 && text.charCodeAt(from) <= 32 ? blanks + 1 : 0
      if (blanks === 0) left--
    }
    return true
  }

  /** @param {string} text */
  firstLine(text) {
    return text.slice(this.start, text.indexOf('\n', this.start) + 1 || this.end).trim()
  }
}

/**
 * @param {string} text
 * @param {number} [from]
 * @param {number} [to]
 */
export function countFeeds(text, from = 0, to = text.length) {
  let count = 0
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++
  return count
}

/**
 * Parts that start at the given line starts.
 * @param {string} text
 * @param {number[]} starts ascending, from 0
 */
export function partsAt(text, starts) {
  let line = 1
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length
    const first = plain(start, line)
    line += countFeeds(text, start, end) + Number(text[end - 1] !== '\n')
    return new Part(first, { start: end, line })
  })
}

/** @param {Segment[]} segments */
export function partsOf(segments) {
  const parts = []
  for (let index = 1; index < segments.length; index++) parts.push(new Part(segments[index - 1], segments[index]))
  if (segments[0].start === 0) return parts
  // Blank lines at the very start belong to no segment.
  for (const part of parts) part.first++
  return [new Part(plain(0, 1), segments[0]), ...parts]
}

/** @type {(text: string, parts: Part[]) => number} */
export function shownChars(text, parts) {
  let chars = text.length
  for (const { hideFrom, hideTo } of parts) chars -= hideTo - hideFrom
  return chars
}
