import { follows, isError, isEvidence, Kind, leads } from '../kinds.js'
import { census } from './census.js'
import { clean } from './clean.js'
import { fingerprint } from './fingerprint.js'
import { Lines, lineStarts, NO_RULE } from './lines.js'
import { message } from './message.js'
import { withinTime } from './timeout.js'

/** @import { Rule, Scan, Scanning, Segment } from '../kinds.js' */

const CROWDED = 10_000
const MAX_SEGMENTS = 20_000
const RARE_LAYOUT = 100
const NOTABLE = 30

class Messages {
  /** @type {Map<string, number>} */
  originals = new Map()
  /** @type {Map<number, number>} */
  layouts = new Map()

  /** @type {(next: Segment, lines: Lines, all: Segment[]) => boolean} */
  describe(next, lines, all) {
    const isCrowded = all.length >= CROWDED
    if (isCrowded && (!isError(next.kind) || all.length >= MAX_SEGMENTS)) return false
    const { place, words, head } = message(lines, next.line, next.end)
    const key = `${words}\n${next.kind}`
    next.placeStart = place[0]
    next.placeEnd = place[1]
    const original = this.originals.get(key)
    if (original !== undefined) {
      next.original = original
      next.template = all[original].template
      next.rank = all[original].rank
      return !isCrowded
    }
    const { template, layout } = fingerprint(lines.text, head[0], head[1], [], [])
    const alike = this.layouts.get(layout ^ next.kind) ?? 0
    if (isCrowded && alike >= RARE_LAYOUT) return false
    next.template = template ^ next.kind
    next.rank = alike
    this.layouts.set(layout ^ next.kind, alike + 1)
    this.originals.set(key, next.original)
    return true
  }
}

/** @type {(kind: number, rule: number, line: number, end: number, surprise: number, index: number) => Segment} */
function segment(kind, rule, line, end, surprise, index) {
  return { kind, rule, line, end, surprise, original: index, template: 0, rank: 0, placeStart: 0, placeEnd: 0 }
}

/**
 * @param {string} raw
 * @param {Rule[]} rules
 * @param {Scanning} scanning
 * @returns {Scan | undefined} undefined if guarded rules ran out of time
 */
export function scan(raw, rules, { open = [], compares, cleans, guarded }) {
  if (guarded) return withinTime(raw.length, () => scan(raw, rules, { open, compares, cleans }))
  const [text, redrawnChars] = cleans ? clean(raw) : [raw, 0]
  const lines = new Lines(text, rules, [...open])
  const { starts, kinds } = lines
  const surprises = compares ? census(lines) : undefined
  const messages = new Messages()
  /** @type {Segment[]} */
  const segments = []
  /** @type {(one: Rule | undefined, other: Rule | undefined) => boolean} */
  const haveOneSource = (one, other) => one?.file === other?.file && one?.family === other?.family
  for (let line = 0, end = 1; line < lines.count; line = end++) {
    const kind = kinds[line]
    while (end < lines.count && (kinds[end] === Kind.blank || (leads(kind) && follows(kinds[end])))) end++
    const rule = lines.rules[line] === NO_RULE || kind === Kind.repeat ? -1 : lines.rules[line]
    const surprise = surprises && surprises[line] >= NOTABLE ? surprises[line] : 0
    let next = segment(kind, rule, line, end, surprise, segments.length)
    const hasRoom = isEvidence(kind) ? messages.describe(next, lines, segments) : segments.length < CROWDED
    if (!hasRoom) next = segment(Kind.text, -1, line, end, 0, segments.length)
    const last = segments.at(-1)
    const isRun = last?.kind === next.kind && !isEvidence(next.kind) && next.kind !== Kind.mention
    const joins = isRun && last.surprise + next.surprise === 0
    if (joins && (last.rule === next.rule || haveOneSource(rules[last.rule], rules[next.rule]))) last.end = end
    else segments.push(next)
  }
  return { starts, rawStarts: cleans ? lineStarts(raw) : undefined, redrawnChars, kinds, segments }
}
