// The vocabulary that both engines share: kinds of line, rules and segments.

/**
 * In the order of `Kind` in src/rules.rs. Summary and the kinds after it are evidence. Three come from no rule: `repeat`
 * is a run of repeated text, `copies` a run of repeated evidence, and `overflow` whatever found no room.
 */
export const Kind = /** @type {const} */ ({
  text: 0,
  boilerplate: 1,
  progress: 2,
  pass: 3,
  skip: 4,
  notice: 5,
  frame: 6,
  heading: 7,
  row: 8,
  detail: 9,
  pointer: 10,
  mention: 11,
  prefix: 12,
  repeat: 13,
  copies: 14,
  overflow: 15,
  summary: 16,
  status: 17,
  warning: 18,
  error: 19,
  failure: 20,
})

export const FAMILIES = /** @type {const} */ (['test', 'git', 'packageManager', 'build', 'lint', 'log'])

/** From this many lines of one template on, they are repeats. */
export const MANY_LINES = 8

/**
 * @typedef {object} Rule
 * @property {keyof typeof Kind} kind
 * @property {typeof FAMILIES[number]} family
 * @property {string} pattern
 * @property {number} file 0 is the general rules
 * @property {boolean} opens
 * @property {boolean} closes
 * @property {boolean} [innermostLast] its frames lead down to the error
 * @property {boolean} contiguous its file closes at the first line that it does not match
 */

/**
 * @typedef {object} Segment
 * @property {number} kind passing lines come as `progress`, with which they mingle, and mentions as `text`
 * @property {number} rule its first line's, or -1
 * @property {number} start
 * @property {number} line 1-based
 * @property {number} count the lines in a run; for progress, the passing lines; for overflow, the errors
 * @property {number} template a hash of its first line without numbers or place
 * @property {number} rank text: earlier lines of its template; evidence: earlier different messages of its template
 * @property {number} total text: all lines of its template; evidence: its copies, on the first; overflow: the warnings
 * @property {number} first evidence: the index of its first copy
 * @property {number} kin text: 0 the odd one out, 1 ordinary, 2 of a shape seen everywhere; evidence: earlier look-alikes
 */
