const MAX_KEYS = 50_000
const FEW_WORDS = 8
const FEW_LINES = 3
const MOST_LINES = 40

export class Tally {
  /** @type {Map<number, number>} */
  #counts = new Map()

  /** @param {number} key */
  add(key) {
    const before = this.get(key)
    if (before > 0 || this.#counts.size < MAX_KEYS) this.#counts.set(key | 0, before + 1)
    return before
  }

  /** @param {number} key */
  get(key) {
    return this.#counts.get(key | 0) ?? 0
  }

  /** @param {number[]} shape */
  addShape(shape) {
    this.add(shape[0])
    for (let side = 1; side < 3; side++) {
      if (this.get(shape[0] + side) <= FEW_WORDS && this.add(shape[side]) === 0) this.add(shape[0] + side)
    }
  }

  /** @param {number[]} shape */
  isEverywhere(shape) {
    return this.get(shape[0]) > MOST_LINES
  }

  /** @param {number[]} shape */
  isOdd(shape) {
    const count = this.get(shape[0])
    return this.mayBeOdd(shape) && (count <= FEW_LINES || count > FEW_WORDS * FEW_LINES)
  }

  /** @param {number[]} shape */
  mayBeOdd(shape) {
    /** @param {number} side */
    const isRareWord = (side) => this.get(shape[0] + side) <= FEW_WORDS && this.get(shape[side]) <= FEW_LINES
    return this.get(shape[0]) <= FEW_LINES || isRareWord(1) || isRareWord(2)
  }
}
