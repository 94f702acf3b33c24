import { follows, isPlain, Kind, leads } from '../kinds.js'
import { readerOf } from './rules.js'

/** @import { Rule } from '../kinds.js' */

const MAX_BLOCK_LINES = 60
const MAX_WRAPPED_LINES = 4
const TAB_WIDTH = 8
export const NO_RULE = 0xffff

/** @param {string} text */
export function lineStarts(text) {
  let starts = new Uint32Array(1024)
  let count = 0
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length) {
    starts[count++] = at
    if (count < starts.length) continue
    const longer = new Uint32Array(count * 2)
    longer.set(starts)
    starts = longer
  }
  starts[count] = text.length
  return starts.subarray(0, count + 1)
}

export class Lines {
  /** @param {string} text @param {Rule[]} rules @param {number[]} open */
  constructor(text, rules, open) {
    this.text = text
    this.starts = lineStarts(text)
    this.count = this.starts.length - 1
    this.kinds = new Uint8Array(this.count)
    this.rules = new Uint16Array(this.count)
    this.prefixes = new Uint16Array(this.count)
    const read = readerOf(rules)
    for (let line = 0; line < this.count; line++) {
      const { kind, rule, prefix } = read(text.slice(this.starts[line], this.end(line)), open)
      this.kinds[line] = kind
      this.rules[line] = rule
      this.prefixes[line] = prefix > 0xffff ? 0 : prefix
    }
    for (let line = 0; line < this.count; line++) if (leads(this.kinds[line])) this.#adoptBelow(line)
  }

  /** @param {number} line */
  end(line) {
    let end = this.starts[line + 1]
    if (this.text.charCodeAt(end - 1) === 10) end--
    return end > this.starts[line] && this.text.charCodeAt(end - 1) === 13 ? end - 1 : end
  }

  /** @param {number} line */
  bodyStart(line) {
    return this.starts[line] + this.prefixes[line]
  }

  /** @param {number} line */
  #indent(line) {
    const start = this.bodyStart(line)
    let at = start
    while (this.text.charCodeAt(at) <= 32) at++
    return at - start + (this.text[start] === '\t' ? TAB_WIDTH - 1 : 0)
  }

  /** @param {number} head */
  #adoptBelow(head) {
    const { kinds } = this
    const indent = this.#indent(head)
    let pointer = head + 1
    while (pointer <= head + MAX_WRAPPED_LINES && pointer < this.count && isPlain(kinds[pointer])) pointer++
    if (kinds[pointer] !== Kind.pointer) pointer = -1
    for (let line = head + 1; line < Math.min(this.count, head + MAX_BLOCK_LINES); line++) {
      const kind = kinds[line]
      if ((kind === Kind.blank && kinds[head] !== Kind.frame) || follows(kind)) continue
      if (!isPlain(kind)) return
      if (kinds[line + 1] === Kind.pointer && (kind === Kind.text || line + 1 === pointer)) kinds[line] = Kind.detail
      else if (line < pointer || this.#indent(line) > indent) kinds[line] = Kind.explanation
      else return
    }
  }
}
