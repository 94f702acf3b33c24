// Spends a budget on lines. It starts with nothing shown, and sets a marker's size aside for every gap.
import { anyOf, isNoise, Kind } from '../../engine/kinds.js'
import { State } from '../sheet.js'
import { BRIDGE_CHARS, MARKER_CHARS, MARKERS_SHARE, MIN_LINE_CHARS } from '../tuning.js'

/** @import { Sheet } from '../sheet.js' */

/**
 * @typedef {object} Reach
 * @property {(line: number) => boolean} [stopsAt]
 * @property {number} [reopens] the longest run of folded lines that is shown after all
 * @property {boolean} [takesLast] the line in which the reach ends is shown too
 * @property {boolean} [stopsAtNoise] rather than passing over it
 */

/** Too short a run of these is not folded, and still says nothing. */
const isFiller = anyOf('progress', 'pass', 'repeat')

export const [DOWN, UP] = [1, -1]

export class Picker {
  /** Spending stops here. */
  #floor = 0
  /** Shown lines that had to be shortened. @type {{ sheet: Sheet, line: number }[]} */
  #shortened = []
  #gaps

  /** @param {Sheet[]} sheets @param {number} budget */
  constructor(sheets, budget) {
    this.sheets = sheets
    this.budget = budget
    this.#gaps = sheets.length
    // One marker's size more lets the largest gap say all that it held.
    this.left = budget - (sheets.length + 1) * MARKER_CHARS
    for (const sheet of sheets) {
      const { states } = sheet
      for (let line = 0; line < states.length; line++) if (states[line] === State.shown) states[line] = State.cut
      // Under a small budget a line still has to fit beside others.
      sheet.lineChars = Math.min(MIN_LINE_CHARS, Math.floor(budget / 3))
    }
  }

  get isSpent() {
    return this.left - this.#floor < MARKER_CHARS
  }

  /** Whether markers have had their share of the budget. */
  get isScattered() {
    return this.#gaps * MARKER_CHARS >= this.budget * MARKERS_SHARE
  }

  /** Lets `spend` take no more than `chars`. @type {(chars: number, spend: () => void) => void} */
  within(chars, spend) {
    const floor = this.#floor
    this.#floor = Math.max(floor, this.left - chars)
    spend()
    this.#floor = floor
  }

  /** False if the line does not fit. @type {(sheet: Sheet, line: number) => boolean} */
  show(sheet, line) {
    const { states } = sheet
    if (states[line] === State.shown) return true
    const cost = sheet.cost(line)
    // The line splits its gap, shortens it, or closes it.
    const newGaps = Number(states[line - 1] > State.shown) + Number(states[line + 1] > State.shown) - 1
    const left = this.left - cost - newGaps * MARKER_CHARS
    if (left < this.#floor) return false
    this.left = left
    this.#gaps += newGaps
    states[line] = State.shown
    if (cost === sheet.lineChars) this.#shortened.push({ sheet, line })
    return true
  }

  /**
   * Shows the lines from one onwards until they come to `chars`; those already shown count. Folded lines are passed
   * over, but for a short run of them, which would only break the stretch.
   * @param {Sheet} sheet
   * @param {number} from
   * @param {number} step `DOWN` or `UP`
   * @param {number} chars
   * @param {Reach} [reach]
   * @returns {number} how much of `chars` they came to
   */
  extend(sheet, from, step, chars, { stopsAt, reopens = 0, stopsAtNoise, takesLast } = {}) {
    const { kinds, states } = sheet
    let passed = 0
    for (let line = from, reopened = from; line >= 0 && line < sheet.count && !stopsAt?.(line); line += step) {
      if (sheet.isFolded(line) && (line - reopened) * step >= 0) {
        let [end, hasNoise] = [line, false]
        for (; sheet.isFolded(end); end += step) hasNoise ||= isNoise(kinds[end]) || states[end] === State.dropped
        const size = step === DOWN ? sheet.chars(line, end) : sheet.chars(end + 1, line + 1)
        if (size <= (hasNoise ? Math.min(reopens, BRIDGE_CHARS) : reopens)) reopened = end
        else if (stopsAtNoise && (hasNoise || kinds[line] === Kind.repeat)) break
        else {
          line = end - step
          continue
        }
      }
      const cost = sheet.cost(line)
      // A reach that ends inside an over-long line takes it, since it is shortened to fit.
      const isWithin =
        passed + (takesLast ? 1 : cost) <= chars || (passed === 0 && chars > 0 && cost === sheet.lineChars)
      if (!isWithin || !this.show(sheet, line)) break
      if (reopens > 0 || !isFiller(kinds[line])) passed += cost
    }
    return passed
  }

  /** Closes the gap on one side of a shown line, if it is short. @type {(sheet: Sheet, line: number, step: number) => void} */
  bridge(sheet, line, step) {
    let [end, chars] = [line + step, 0]
    for (; sheet.states[end] > State.shown && chars <= BRIDGE_CHARS; end += step) chars += sheet.cost(end)
    if (chars > BRIDGE_CHARS || chars > this.left - this.#floor) return
    for (let at = line + step; at !== end; at += step) this.show(sheet, at)
  }

  /** Whether a line is near enough to a shown one to join its stretch. @type {(sheet: Sheet, line: number) => boolean} */
  isNearShown({ states }, line) {
    return states.subarray(Math.max(0, line - 3), line + 4).includes(State.shown)
  }

  /** Shows shortened lines whole, in the order in which they were picked, as far as they fit. */
  restore() {
    this.#shortened = this.#shortened.filter(({ sheet, line }) => {
      const more = sheet.chars(line, line + 1) - sheet.lineChars
      if (more > this.left - this.#floor) return true
      this.left -= more
      sheet.wholeLines.add(line)
      return false
    })
  }

  /** Gives what is left to the lines that were shortened. @param {number} [most] for each */
  finish(most = Infinity) {
    const extra = Math.floor(Math.max(0, this.left) / (this.#shortened.length || Infinity))
    for (const sheet of this.sheets)
      sheet.lineChars = Math.max(sheet.lineChars, Math.min(most, sheet.lineChars + extra))
  }
}
