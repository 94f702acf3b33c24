// Words a marker for each gap of a sheet. A marker says only what is true of its own lines.
import { Kind } from '../engine/kinds.js'
import { State } from './sheet.js'
import { MARKER_CHARS } from './tuning.js'
import { counted, grouped } from './words.js'

/** @import { Sheet } from './sheet.js' */
/** @typedef {{ from: number, to: number, marker: string }} Gap boilerplate has no marker */
/**
 * @typedef {object} Wording
 * @property {number} linesBefore in the original
 * @property {boolean} countsErrors in a view, error words are mostly just words
 * @property {number} room what markers may take beyond what was set aside for them
 */

const KINDS = Object.keys(Kind).length
/** By kind, the folded lines of one gap, and then those that were cut. */
const tally = new Uint32Array(KINDS * 2)

/** @type {(sheet: Sheet, from: number, to: number) => number} */
function countLines({ kinds, states }, from, to) {
  let cut = 0
  tally.fill(0)
  for (let line = from; line < to; line++) {
    const isCut = Number(states[line] === State.cut)
    tally[isCut * KINDS + kinds[line]]++
    cut += isCut
  }
  return cut
}

/**
 * What a gap held, in the fewest words, with all its counts of evidence, and in full.
 * @type {(sheet: Sheet, from: number, to: number, countsErrors: boolean) => string[]}
 */
function describe(sheet, from, to, countsErrors) {
  const others = countLines(sheet, from, to) - tally[KINDS + Kind.blank]
  const all = (/** @type {number} */ kind) => (countsErrors ? tally[kind] + tally[KINDS + kind] : 0)
  const errors = all(Kind.error) + all(Kind.failure) + all(Kind.verdict)
  const warnings = all(Kind.warning)
  const similar = tally[Kind.repeat] + tally[Kind.summary]

  const phrases = []
  if (errors > 0) phrases.push(counted(errors, 'more error'))
  if (warnings > 0) phrases.push(counted(warnings, 'more warning'))
  const brief = phrases[0] ?? counted(to - from, 'line')
  const counts = phrases.join(', ') || brief
  if (tally[Kind.pass] > 0) phrases.push(`${grouped(tally[Kind.pass])} passing`)
  else if (tally[Kind.progress] > 0) phrases.push('progress')
  if (tally[Kind.skip] > 0) phrases.push(`${grouped(tally[Kind.skip])} skipped`)
  if (tally[Kind.frame] > 0) phrases.push('library frames')
  if (similar > 0) phrases.push(counted(similar, 'similar line'))
  // Without this, the gap would read as all noise.
  if (others > 0 && phrases.length > 0 && errors + warnings === 0) phrases.push(counted(others, 'other line'))
  for (const [line, note] of sheet.notes) if (line >= from && line < to) phrases.push(note)
  return [brief, counts, phrases.join(', ') || brief]
}

/** Each marker is brief, and then, the largest gap first, as full as the room allows. @type {(sheet: Sheet, wording: Wording) => Gap[]} */
export function gapsOf(sheet, { linesBefore, countsErrors, room }) {
  /** @type {(Gap & { forms: string[] })[]} */
  const gaps = []
  let left = room
  sheet.forEachGap((from, to) => {
    if (
      sheet.states[from] === State.dropped &&
      sheet.states.subarray(from, to).every((state) => state === State.dropped)
    )
      return void gaps.push({ from, to, marker: '', forms: [] })
    if (sheet.chars(from, to) <= MARKER_CHARS) return
    const [first, last] = [linesBefore + from + 1, linesBefore + to]
    const range = first === last ? `line ${first}` : `lines ${first}-${last}`
    const ending = sheet.slice(to - 1).endsWith('\r\n') ? '\r\n' : '\n'
    const [marker, ...forms] = describe(sheet, from, to, countsErrors).map(
      (held) => `[... ${range}: ${held} ...]${ending}`,
    )
    left += MARKER_CHARS - marker.length
    gaps.push({ from, to, marker, forms })
  })
  const bySize = gaps.toSorted((one, other) => other.to - other.from - (one.to - one.from))
  for (const level of [0, 1]) {
    for (const gap of bySize) {
      const longer = gap.forms[level] ?? ''
      if (longer.length - gap.marker.length > left) continue
      left -= longer.length - gap.marker.length
      gap.marker = longer
    }
  }
  return gaps
}
