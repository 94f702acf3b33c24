// The order in which a run's budget is spent. Lines that an earlier row took cost a later one nothing, so evidence
// that comes up again gets more of what is around it.

/**
 * @typedef {object} Priority
 * @property {keyof import('./evidence.js').Evidence | 'ends' | 'index' | 'longLines'} show
 * @property {number} [most] findings
 * @property {number} [above] characters before each
 * @property {number} [below] characters after its first line
 * @property {number} [share] of the budget, at most
 * @property {number} [reopens] the longest run of folded lines among those that is shown after all
 * @property {boolean} [strong] leaves out the weak findings
 * @property {boolean} [chatter] takes those from the steps that did not fail too
 */

/** @type {Priority[]} */
export const PRIORITIES = [
  // How it ended, and why.
  { show: 'stepEnds', most: 3, share: 0.1 },
  { show: 'failures', most: 1 },
  { show: 'errors', most: 1 },
  { show: 'totals', most: 3, share: 0.1 },
  { show: 'ends', share: 0.5, reopens: 600 },
  { show: 'stepEnds', most: 2, above: 1000, share: 0.3, reopens: 600 },
  { show: 'failures', most: 2, above: 200, below: 1500, reopens: 600 },
  { show: 'errors', most: 3, above: 200, below: 600, reopens: 600 },
  // What else went wrong.
  { show: 'index' },
  { show: 'odd', most: 3, share: 0.05 },
  { show: 'verdicts', share: 0.05 },
  { show: 'errors', share: 0.15, chatter: true },
  { show: 'steps', most: 2, below: 200, share: 0.08 },
  { show: 'longLines', share: 0.25 },
  { show: 'failures', above: 200, below: 700, share: 0.3, reopens: 600, strong: true },
  { show: 'errors', above: 200, below: 400, share: 0.3, reopens: 600, strong: true },
  { show: 'warnings', share: 0.1 },
  // Whole reports.
  { show: 'failures', above: 300, below: 6000, reopens: 4000 },
  { show: 'errors', above: 300, below: 3000, reopens: 4000, strong: true },
  { show: 'stepEnds', most: 2, above: 3000, reopens: 1500 },
  // The rest of the evidence, and then of the steps that failed.
  { show: 'errors', above: 200, below: 400, chatter: true },
  { show: 'verdicts' },
  { show: 'totals', share: 0.1 },
  { show: 'odd', share: 0.2 },
  { show: 'warnings', below: 400 },
  { show: 'hints', most: 12, share: 0.1 },
  { show: 'stepEnds', most: 2, above: Infinity, reopens: 1500 },
  { show: 'warnings', above: 200, below: 400, chatter: true },
]
