import { Kind, MANY_LINES } from '../kinds.js'
import { Tally } from './census.js'
import { aroundPlace, exact, mix, SEED, shape, template, unpadded } from './fingerprint.js'
import { reader } from './rules.js'
import { withinTime } from './timeout.js'

/** @import { Rule, Segment } from '../kinds.js' */
/** @typedef {Segment & { indent: number, shape: number[], mayBeOdd: boolean }} Draft */

const NO_SHAPE = [0, 0, 0]
const MANY_COPIES = 11
const MANY_VARIANTS = 400
const CROWDED = 2500
const MAX_BLOCK_LINES = 60
const MAX_SEGMENTS = [10_000, 20_000, 30_000]

/** @type {(kind: number, rule: number, start: number, line: number, count: number, indent: number) => Draft} */
function draft(kind, rule, start, line, count, indent) {
  return {
    kind,
    rule,
    start,
    line,
    count,
    template: 0,
    rank: 0,
    total: 0,
    first: 0,
    kin: 0,
    indent,
    shape: NO_SHAPE,
    mayBeOdd: false,
  }
}

/** @param {Draft} one */
const isOrdinary = (one) => one.kind === Kind.text && one.rank === 0 && !one.mayBeOdd

class Segmenter {
  /** @type {Draft[]} */
  segments = []
  /** @type {{ head: Draft, message: string, variant: number } | null} */
  block = null
  templates = new Tally()
  shapes = new Tally()
  /** @type {Map<number, Map<number, number>>} */
  variants = new Map()

  /** @param {Rule[]} rules */
  constructor(rules) {
    this.rules = rules
  }

  /** @type {(next: Draft, line: string, isPointedAt: boolean) => void} */
  addLine(next, line, isPointedAt) {
    const { block } = this
    const { kind } = next
    const isText = kind === Kind.text || kind === Kind.mention
    if (block && next.line - block.head.line < MAX_BLOCK_LINES) {
      if (kind === Kind.detail || kind === Kind.pointer) return
      if (isText && isPointedAt && (kind === Kind.text || next.line - block.head.line <= 1)) return
      if (isText && next.indent > block.head.indent) {
        block.variant = exact(block.variant, line)
        return
      }
    }
    this.closeBlock()
    if (isText) this.addText(next, line)
    else if (kind === Kind.pass || kind === Kind.progress) this.addNoise(next)
    else if (kind === Kind.heading) this.push(next, 0)
    else if (kind === Kind.frame) this.block = { head: next, message: line, variant: 0 }
    else if (kind < Kind.summary) this.extend(next)
    else {
      const [before, padded] = kind === Kind.warning || kind === Kind.error ? aroundPlace(line) : ['', line]
      const message = unpadded(padded)
      next.template = template(template(mix(SEED, kind), before), message)
      const variant = exact(exact(SEED, before), message)
      this.block = { head: next, message, variant }
      if (kind <= Kind.status) this.closeBlock()
    }
  }

  /** @type {(next: Draft, line: string) => void} */
  addText(next, line) {
    const seed = next.kind
    next.kind = Kind.text
    next.template = template(SEED, line)
    next.rank = this.templates.add(next.template)
    if (next.rank >= MANY_LINES) return this.repeat(next, Kind.repeat)
    if (next.rank === 0) {
      next.shape = shape(seed, line)
      this.shapes.addShape(next.shape)
      next.mayBeOdd = this.shapes.mayBeOdd(next.shape)
    }
    const last = this.segments.at(-1)
    const isLike = this.segments.length > CROWDED || (next.indent === 0 && last?.shape[0] === next.shape[0])
    if (last && isLike && isOrdinary(next) && isOrdinary(last)) last.count++
    else this.push(next, 0)
  }

  /** @param {Draft} next */
  addNoise(next) {
    let indent = next.kind === Kind.pass && this.rules[next.rule].file > 0 ? next.indent : 0
    for (let last = this.segments.at(-1); last; last = this.segments.at(-1)) {
      const isTitle = last.kind === Kind.text && last.count === 1 && last.indent > 0 && last.indent + 2 === indent
      if (!isTitle && last.kind !== Kind.heading) break
      indent = last.indent
      next.start = last.start
      next.line = last.line
      this.segments.pop()
    }
    next.count = Number(next.kind === Kind.pass)
    next.kind = Kind.progress
    this.extend(next)
  }

  closeBlock() {
    if (!this.block) return
    const { head, message, variant } = this.block
    this.block = null
    if (head.kind === Kind.frame) return this.extend(head)
    const first = this.variants.get(head.template)?.get(variant)
    if (first !== undefined) {
      const original = this.segments[first]
      head.rank = original.rank
      if (++original.total <= MANY_COPIES || head.kind === Kind.status) return this.push({ ...head, first }, 0)
      return this.repeat(head, Kind.copies)
    }
    head.rank = this.templates.add(head.template)
    if (head.rank >= MANY_VARIANTS) return this.overflow(head)
    head.kin = head.rank || this.shapes.add(shape(head.kind, message)[2])
    head.first = this.segments.length
    head.total = 1
    const room = head.kin === 0 ? 2 : Number(head.kind >= Kind.error)
    if (head.first < MAX_SEGMENTS[room]) {
      this.variants.set(head.template, (this.variants.get(head.template) ?? new Map()).set(variant, head.first))
    }
    this.push(head, room)
  }

  /** @type {(next: Draft, kind: number) => void} */
  repeat(next, kind) {
    next.kind = this.segments.length > CROWDED ? Kind.repeat : kind
    next.rule = -1
    this.extend(next)
  }

  /** @param {Draft} next */
  extend(next) {
    const last = this.segments.at(-1)
    const joins =
      last?.kind === next.kind &&
      (last.rule === next.rule || this.rules[last.rule].family === this.rules[next.rule].family)
    if (joins) last.count += next.count
    else this.push(next, 0)
  }

  /** @type {(next: Draft, room: number) => void} */
  push(next, room) {
    if (this.segments.length < MAX_SEGMENTS[room]) this.segments.push(next)
    else this.overflow(next)
  }

  /** @param {Draft} next */
  overflow({ kind, start, line }) {
    if (this.segments.at(-1)?.kind !== Kind.overflow) this.segments.push(draft(Kind.overflow, -1, start, line, 0, 0))
    const last = this.segments[this.segments.length - 1]
    last.count += Number(kind >= Kind.error)
    last.total += Number(kind === Kind.warning)
  }
}

/** @type {WeakMap<Rule[], ReturnType<typeof reader>>} */
const compiled = new WeakMap()

/**
 * @param {string} text
 * @param {Rule[]} rules
 * @param {number[]} opened the rule files that apply from the start
 * @param {boolean} [guarded] some rules are a user's
 * @returns {Segment[] | undefined} undefined if guarded rules ran out of time
 */
export function segment(text, rules, opened, guarded) {
  if (guarded) return withinTime(text.length, () => segment(text, rules, opened))
  const read = compiled.get(rules) ?? reader(rules)
  compiled.set(rules, read)
  const state = new Segmenter(rules)
  const open = [...opened]
  let number = 1
  let waiting
  let waitingLine = ''
  for (let start = 0; start < text.length; number++) {
    let end = text.indexOf('\n', start)
    if (end < 0) end = text.length
    const line = text.slice(start, end > start && text.charCodeAt(end - 1) === 13 ? end - 1 : end)
    const next = read(line, open)
    if (waiting) state.addLine(waiting, waitingLine, next?.kind === Kind.pointer)
    if (!next && state.block?.head.kind === Kind.frame) state.closeBlock()
    waiting = next && draft(next.kind, next.rule, start, number, 1, next.indent)
    waitingLine = line
    start = end + 1
  }
  if (waiting) state.addLine(waiting, waitingLine, false)
  state.closeBlock()
  for (const one of state.segments) {
    if (one.kind !== Kind.text) continue
    one.total = state.templates.get(one.template)
    one.kin = one.mayBeOdd && state.shapes.isOdd(one.shape) ? 0 : 1 + Number(state.shapes.isEverywhere(one.shape))
  }
  state.segments.push(draft(Kind.text, -1, text.length, number, 0, 0))
  return state.segments
}
