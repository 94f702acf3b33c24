// The texts that a session's context holds within reach, as lines. Everything here is worked out from the history
// and the layouts in its ledger records, so a restart or a fork finds the same; the rest is a cache of what is in reach.
import { argumentsOf } from '../history/calls.js'
import { frameOf, lineOf, rowOf } from './frame.js'
import { unfold } from './layout.js'
import { MIN_TEXT_CHARS } from './tuning.js'
import { hasBanner } from './wording.js'

/** @import { History } from '../history/index.js' */
/** @import { Entry } from '../history/types.js' */
/** @import { Dialect, Frame, Gap, Known, Layout } from './types.js' */
/** @typedef {{ rows: string[], frame: Frame, gaps: Gap[], joined?: string }} Page a gap's rows are blank until `joined` is set */

/** Stands for a line whose source is not in the log. */
const UNKNOWN = '\0'

/** @param {Entry} entry @returns {Layout | undefined} */
export const layoutOf = (entry) => entry.record?.layout

/** Whether rows were dropped, added or rewritten before it was delivered. @param {Entry} entry */
const isTrimmed = ({ record, saved, spilled, body }) =>
  saved || spilled || (record?.family === 'clean' ? hasBanner(body) : ![undefined, 'none'].includes(record?.family))

export class Memory {
  /** By entry: its writes, and last its result. @type {Map<Entry, Known[]>} */
  #known = new Map()
  /** @type {WeakMap<Known, Page>} */
  #pages = new WeakMap()
  /** @type {Set<Entry>} */
  #inReach = new Set()

  /** @param {History} history @param {Dialect} dialect */
  constructor(history, dialect) {
    this.history = history
    this.dialect = dialect
  }

  /** What lies within reach, newest first, whether or not it still stands there. The rest is forgotten. @param {number} reachTokens */
  recent(reachTokens) {
    const { messages } = this.history.context
    /** @type {Map<Entry, Known[]>} */
    const kept = new Map()
    const recent = []
    let tokens = 0
    for (let index = messages.length - 1; index >= 0; index--) {
      const { entry, tokens: size } = messages[index]
      tokens += size
      if (tokens > reachTokens) break
      if (!entry) continue
      const known = this.#knownOf(entry)
      kept.set(entry, known)
      for (let at = known.length - 1; at >= 0; at--) recent.push(known[at])
    }
    this.#known = kept
    this.#inReach = new Set(kept.keys())
    return recent
  }

  /** @param {Known} known */
  frameOf(known) {
    return this.#pageOf(known).frame
  }

  /** Its lines, with those behind its markers put back. @param {Known} known */
  linesOf(known) {
    const page = this.#pageOf(known)
    page.joined ??= this.#lines(known, 0, page.frame.count).join('\n')
    return page.joined
  }

  /**
   * Cuts some lines of a text into pieces, each with every text that the model needs in order to read it.
   * @param {Known} known @param {number} from @param {number} count
   * @returns {{ from: number, count: number, needs: (Known | undefined)[] }[]} undefined for one that is not in the log
   */
  trace(known, from, count) {
    return this.#pieces(known, from, count).flatMap(({ gap, ...piece }) => {
      const source = gap && this.#sourceOf(known.entry, gap)
      if (!gap || !source) return { ...piece, needs: gap ? [known, undefined] : [known] }
      const shift = gap.from - gap.at
      return this.trace(source, piece.from + shift, piece.count).map((inner) => ({
        from: inner.from - shift,
        count: inner.count,
        needs: [known, ...inner.needs],
      }))
    })
  }

  /** Whether the context still has it as it was. A write is in the call, which outlasts its result. @param {Known | undefined} known */
  stands(known) {
    return known?.write ? known.entry.state !== 'removed' : known?.entry.state === 'live'
  }

  /** @type {(known: Known, from: number, count: number) => (Known | undefined)[]} */
  needsOf(known, from, count) {
    return this.trace(known, from, count).flatMap(({ needs }) => needs)
  }

  /** As of the last `recent`. A gap names a result by its id alone, and so can mean only the latest copy. @param {(Known | undefined)[]} needs the first is the one pointed to */
  canPointTo(needs) {
    const [source] = needs
    if (!source?.write && this.history.copiesOf(source?.entry.id ?? '').at(-1) !== source?.entry) return false
    return needs.every((known) => known && this.stands(known) && this.#inReach.has(known.entry))
  }

  /** Whether it is a result that an output could point to. @param {Known} known */
  isOutput(known) {
    const { entry, write } = known
    if (write || !this.stands(known) || (entry.chars < MIN_TEXT_CHARS && !layoutOf(entry))) return false
    return this.frameOf(known).style !== 'diff'
  }

  /** How a gap names its source. @param {Known} known @returns {Pick<Gap, 'id' | 'written'>} */
  nameOf({ entry, access, write }) {
    const { id } = entry
    return write ? { id, written: [this.history.copiesOf(id).indexOf(entry), access.writes.indexOf(write)] } : { id }
  }

  /** @param {Entry} entry */
  resultOf(entry) {
    return this.#knownOf(entry).find(({ write }) => !write)
  }

  /** A shortened result's text with no markers of ours, if its sources are in the log. @param {Known} known */
  wholeOf(known) {
    const { rows, frame } = this.#pageOf(known)
    if (this.trace(known, 0, frame.count).some(({ needs }) => needs.includes(undefined))) return undefined
    const lines = this.#lines(known, 0, frame.count)
    const whole = [...rows]
    for (const { from, count, gap } of this.#pieces(known, 0, frame.count))
      if (gap || frame.style === 'read')
        for (let at = from; at < from + count; at++) whole[frame.start + at] = rowOf(frame, lines[at], at)
    return whole.join('\n')
  }

  /** @param {Entry} entry */
  #knownOf(entry) {
    let known = this.#known.get(entry)
    if (!known) {
      const access = this.dialect.accessOf(entry.tool, argumentsOf(entry))
      const writes = access && !entry.failed ? access.writes.map((write) => ({ entry, access, write })) : []
      known = access ? [...writes, { entry, access }] : []
      this.#known.set(entry, known)
    }
    return known
  }

  /** @type {(pointer: Entry, gap: Gap) => Known | undefined} */
  #sourceOf(pointer, { id, written }) {
    const copies = this.history.copiesOf(id)
    const entry = written ? copies[written[0]] : copies.findLast(({ seq }) => seq < pointer.seq)
    if (!entry || entry.seq >= pointer.seq) return undefined
    return written ? this.#knownOf(entry)[written[1]] : this.resultOf(entry)
  }

  /** @param {Known} known */
  #pageOf(known) {
    let page = this.#pages.get(known)
    if (!page) {
      page = this.#read(known)
      this.#pages.set(known, page)
    }
    return page
  }

  /** @param {Known} known @returns {Page} */
  #read({ entry, access, write }) {
    if (write) {
      const rows = write.text.replace(/\r?\n$/, '').split(/\r?\n/)
      const whole = write.replaced === undefined && { first: 1, toEnd: true }
      return {
        rows,
        frame: { style: 'plain', start: 0, count: rows.length, crlf: false, isWindow: true, ...whole },
        gaps: [],
      }
    }
    const layout = layoutOf(entry)
    if (layout) return { rows: unfold(entry.body, layout), frame: layout.frame, gaps: layout.gaps }
    const rows = entry.body.split('\n')
    const call = { ...access, window: entry.failed ? undefined : access.window, isTrimmed: isTrimmed(entry) }
    return { rows, frame: frameOf(entry.body, rows, call, this.dialect), gaps: [] }
  }

  /** Some lines of a text, cut where its gaps start and end. @param {Known} known @param {number} from @param {number} count */
  #pieces(known, from, count) {
    /** @type {{ from: number, count: number, gap?: Gap }[]} */
    const pieces = []
    const end = from + count
    /** @type {(to: number, gap?: Gap) => void} */
    function advance(to, gap) {
      const length = Math.min(to, end) - from
      if (length <= 0) return
      pieces.push({ from, count: length, gap })
      from += length
    }
    for (const gap of this.#pageOf(known).gaps) {
      advance(gap.at)
      advance(gap.at + gap.count, gap)
    }
    advance(end)
    return pieces
  }

  /** @type {(known: Known, from: number, count: number) => string[]} */
  #lines(known, start, length) {
    const { rows, frame, joined } = this.#pageOf(known)
    if (joined !== undefined) return joined.split('\n').slice(start, start + length)
    const parts = this.#pieces(known, start, length).map(({ from, count, gap }) => {
      const source = gap && this.#sourceOf(known.entry, gap)
      if (gap) return source ? this.#lines(source, from + gap.from - gap.at, count) : new Array(count).fill(UNKNOWN)
      return rows.slice(frame.start + from, frame.start + from + count).map((row, at) => lineOf(frame, row, from + at))
    })
    return /** @type {string[]} */ ([]).concat(...parts)
  }
}
