// The vocabulary that both engines share: kinds of line, rules and segments.

/** In the order of `Kind` in src/kind.rs. docs/rules.md describes them, but for `blank` and `repeat`, which no rule gives. */
export const Kind = /** @type {const} */ ({
  text: 0,
  blank: 1,
  repeat: 2,
  boilerplate: 3,
  progress: 4,
  pass: 5,
  skip: 6,
  notice: 7,
  frame: 8,
  heading: 9,
  step: 10,
  row: 11,
  detail: 12,
  explanation: 13,
  pointer: 14,
  mention: 15,
  trace: 16,
  prefix: 17,
  summary: 18,
  status: 19,
  warning: 20,
  error: 21,
  failure: 22,
  verdict: 23,
})

/** @type {(...names: (keyof typeof Kind)[]) => (kind: number) => boolean} */
export function anyOf(...names) {
  const bits = names.reduce((all, name) => all | (1 << Kind[name]), 0)
  return (kind) => ((bits >> kind) & 1) === 1
}

export const isPlain = anyOf('text', 'mention', 'trace')
export const isNoise = anyOf('progress', 'pass')
export const isError = anyOf('error', 'failure', 'verdict')
export const isDiagnostic = anyOf('warning', 'error')
export const isEvidence = anyOf('summary', 'status', 'warning', 'error', 'failure', 'verdict')
/** The lines below it can belong to it. */
export const leads = anyOf('warning', 'error', 'failure', 'frame')
/** It belongs to a line above it. */
export const follows = anyOf('detail', 'explanation', 'pointer')

export const FAMILIES = /** @type {const} */ (['test', 'git', 'packageManager', 'build', 'lint', 'log'])
/** The file of the general rules, which is always open. */
export const GENERAL = 0

/**
 * @typedef {object} Rule
 * @property {keyof typeof Kind} kind
 * @property {typeof FAMILIES[number]} family
 * @property {string} pattern
 * @property {number} file
 * @property {boolean} opens
 * @property {boolean} closes
 * @property {boolean} [innermostLast] its frames lead down to the error
 * @property {boolean} [weak] it goes by a word that may mean nothing
 * @property {boolean} contiguous its file closes at the first line that it does not match
 * @property {boolean} byUser
 * @property {boolean} hintsNoise a text in which no line matches such a rule has no noise
 */

/**
 * A piece of evidence with the lines that belong to it, or a run of lines of one kind. Blank lines go with the segment
 * before them. Lines are counted from 0.
 * @typedef {object} Segment
 * @property {number} kind
 * @property {number} rule its first line's, or -1
 * @property {number} line its first
 * @property {number} end the line after its last
 * @property {number} surprise for a line that stands out from 30 or more, from how many; otherwise 0
 * @property {number} original the index of the first segment that says the same; only evidence has copies
 * @property {number} template of evidence: a hash of its message, numbers aside
 * @property {number} rank of evidence: how many different messages of its layout came before
 * @property {number} placeStart of a diagnostic: the offset of its `file:line`
 * @property {number} placeEnd the same as `placeStart` where it has none
 */

/**
 * @typedef {object} Scan
 * @property {Uint32Array} starts each line's offset, and then the text's length
 * @property {Uint32Array} [rawStarts] where the text was cleaned first: the same offsets before that
 * @property {number} redrawnChars what that cleaning removed, escape sequences aside
 * @property {Uint8Array} kinds each line's
 * @property {Segment[]} segments at most about 20,000: past that, lines of any kind join a segment of text
 */

/**
 * @typedef {object} Scanning
 * @property {number[]} [open] the rule files that apply from the start
 * @property {boolean} [compares] looks for repeats and odd lines
 * @property {boolean} [cleans] reads the text as `clean` would leave it
 * @property {boolean} [guarded] some rules are a user's
 */
