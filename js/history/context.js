// Mirrors the order and size of the messages that the model sees, and how much of that is still cached.

/** @import { Message, Placed } from './types.js' */

/** The host's own rule of thumb, which is all that a ratio of two sizes needs. */
export const CHARS_PER_TOKEN = 4

export class Context {
  /** @type {Message[]} */
  messages = []
  tokens = 0
  /** The first position rewritten since the last request: the provider's cache ends there. */
  rewrittenFrom = Infinity
  /** @type {Map<number, Message>} */
  #bySeq = new Map()
  #sentCount = 0

  /** @param {Placed} event @returns {Message} */
  append({ seq, tokens, logged }) {
    const message = { seq, index: this.messages.length, tokens, logged }
    this.messages.push(message)
    this.#bySeq.set(seq, message)
    this.tokens += tokens
    return message
  }

  /**
   * Puts an event in place of a range. The range's first message lives on as the new one.
   * @param {Placed} event @param {{ startSeq: number, endSeq: number }} range
   * @returns {Message[]} the messages that stood there
   */
  replace({ seq, tokens, logged }, { startSeq, endSeq }) {
    const first = this.#bySeq.get(startSeq)
    const last = this.#bySeq.get(endSeq)
    if (!first || !last) throw new Error(`event ${seq} replaces ${startSeq}-${endSeq}, which is not in the context`)
    const removed = this.messages.splice(first.index + 1, last.index - first.index)
    const replaced = [first, ...removed]
    for (const message of replaced) {
      this.#bySeq.delete(message.seq)
      this.tokens -= message.tokens
    }
    this.#sentCount -= removed.filter(({ index }) => index < this.#sentCount).length
    for (const message of removed) message.index = -1
    if (removed.length > 0) for (const [index, message] of this.messages.entries()) message.index = index
    this.#bySeq.set(seq, Object.assign(first, { seq, tokens, logged }))
    this.tokens += tokens
    this.rewrittenFrom = Math.min(this.rewrittenFrom, first.index)
    return replaced
  }

  /** Notes that the provider has now seen, and cached, every message. */
  markSent() {
    this.#sentCount = this.messages.length
    this.rewrittenFrom = Infinity
  }

  /** @param {number[]} indexes ascending @returns {number[]} the tokens from each position on that have been sent before */
  sentTokensFrom(indexes) {
    const totals = new Array(indexes.length)
    let total = 0
    let at = this.#sentCount
    for (let i = indexes.length - 1; i >= 0; i--) {
      while (at > indexes[i]) total += this.messages[--at].tokens
      totals[i] = total
    }
    return totals
  }
}
