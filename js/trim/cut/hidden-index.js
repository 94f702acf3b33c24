// Tells of the failing tests and the diagnostics that a run does not show. One list says it in far less than the lines
// and their markers would.
import { Kind } from '../../engine/kinds.js'
import { endsReport } from '../fold/reports.js'
import { placeOf, quoteOf } from '../messages.js'
import { State } from '../sheet.js'
import { INDEX, MARKER_CHARS, REPORT } from '../tuning.js'
import { naming } from '../words.js'
import { indexLines } from './index-lines.js'

/** @import { Segment } from '../../engine/kinds.js' */
/** @import { Sheet } from '../sheet.js' */
/** @import { Entry } from './index-lines.js' */
/** @typedef {{ sheet: Sheet, segment: Segment }} Found */

/** @typedef {Found & { error?: Segment }} Failure */

/** @param {Found} found */
const isHidden = ({ sheet, segment }) => sheet.states[segment.line] !== State.shown
/** @param {Found} found */
const isFolded = ({ sheet, segment }) => sheet.isFolded(segment.line)

/** @type {(failure: Failure) => string} */
function nameOf({ sheet, segment, error }) {
  const name = `"${quoteOf(sheet, segment, !error && sheet.lastOf(segment) === segment.line + 1)}"`
  return error ? `${name} with "${quoteOf(sheet, error, false)}"` : name
}

/**
 * Each failure's first line with its first error. Those that have one come first, and one of each template before a
 * second of any. An error that several share is said once.
 * @type {(failures: Failure[], room: number) => string}
 */
function failureNames(failures, room) {
  const distinct = failures.filter(({ sheet, segment }) => sheet.segments[segment.original] === segment)
  if (distinct.length === 0 || room < MARKER_CHARS * 2) return ''
  const seen = new Set()
  const explained = distinct.filter(({ error }) => error)
  const firsts = explained.filter(({ segment }) => !seen.has(segment.template) && seen.add(segment.template))
  const ordered = [...new Set([...firsts, ...explained, ...distinct])]
  const said = new Set()
  /** @type {string[]} */
  const names = []
  for (let chars = 0; chars <= room && names.length < ordered.length; chars += names[names.length - 1].length) {
    const failure = ordered[names.length]
    const original = failure.error && failure.sheet.segments[failure.error.original]
    names.push(nameOf(said.has(original) || !said.add(original) ? { ...failure, error: undefined } : failure))
  }
  return `[... also failing: ${naming(names, room - MARKER_CHARS, 'failure', ordered.length)} ...]\n`
}

export class HiddenIndex {
  /** @type {Failure[]} */
  failures = []
  /** @type {Entry[]} */
  errors = []
  /** @type {Entry[]} */
  warnings = []

  /** @param {Sheet[]} sheets @param {number} budget @param {boolean} failed */
  constructor(sheets, budget, failed) {
    this.sheets = sheets
    this.namesRoom = budget * INDEX.namesShare
    // Beside what made a run fail, the markers' counts of warnings are enough.
    const skipsWarnings =
      failed && sheets.some(({ kinds }) => kinds.includes(Kind.error) || kinds.includes(Kind.failure))
    for (const sheet of sheets) {
      let heading
      /** @type {Failure | undefined} */
      let unexplained
      for (const segment of sheet.segments) {
        const { kind } = segment
        if (kind === Kind.heading) heading = segment
        else if (kind === Kind.failure) {
          unexplained = { sheet, segment, error: undefined }
          this.failures.push(unexplained)
        } else if (unexplained && (kind === Kind.error || endsReport(kind))) {
          if (kind === Kind.error && segment.line < unexplained.segment.line + REPORT.lines) unexplained.error = segment
          unexplained = undefined
        }
        if (segment.placeEnd === segment.placeStart || (skipsWarnings && kind === Kind.warning)) continue
        const place = placeOf(sheet, segment, heading)
        if (place) (kind === Kind.error ? this.errors : this.warnings).push({ sheet, segment, ...place })
      }
    }
  }

  /**
   * What to set aside: for what was folded, and for the rest too where it cannot all be shown.
   * @param {number} left of the budget
   */
  roomNeeded(left) {
    const hidden = (this.errors.length > 0 ? this.errors : this.warnings).filter(isHidden)
    const unfolded = hidden.filter((entry) => !isFolded(entry))
    const chars = unfolded.reduce((sum, { sheet, segment }) => sum + sheet.chars(segment.line, segment.end), 0)
    const names = failureNames(this.failures.filter(isHidden), Math.min(left, this.namesRoom)).length
    return names + indexLines(chars > left ? hidden : hidden.filter(isFolded), (left - names) * INDEX.share).length
  }

  /** Puts the index of what is hidden now into the sheets, and returns its size. @param {number} room */
  write(room) {
    let left = room
    for (const sheet of this.sheets) sheet.indexes = []
    /** @template {Found} T @param {T[]} all @param {(hidden: T[], room: number) => string} word @param {number} most */
    function add(all, word, most) {
      const hidden = all.filter(isHidden)
      const text = word(hidden, Math.min(left, most))
      const last = hidden.at(-1)
      last?.sheet.indexes.push({ line: last.segment.line, text })
      left -= text.length
    }
    add(this.failures, failureNames, this.namesRoom)
    add(this.errors, indexLines, Infinity)
    add(this.warnings, indexLines, Infinity)
    return room - left
  }
}
