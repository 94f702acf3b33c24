// The types of js/repeats/. No code. A *row* is a line of a result, and a *line* is a row without its number, sign or
// carriage return, so that the same line is found in a read, a shell's output, a diff and an edit. Both count from 0.

/** @import { Entry } from '../history/types.js' */
/** @import { Output } from '../trim/output.js' */

/** @typedef {'plain' | 'read' | 'nl' | 'view' | 'diff'} Style what stands before each line of a result */

/**
 * @typedef {object} Frame which rows of a result hold its lines, and how
 * @property {Style} style
 * @property {number} start
 * @property {number} count
 * @property {boolean} crlf
 * @property {number} [first] the number of its first line: the file's in a window, else the original's
 * @property {boolean} [isWindow] the lines are one unbroken part of one file
 * @property {boolean} [toEnd] that part runs to the end of the file
 * @property {Numbering[]} [numberings] in order, where a command prints files and is no window
 */
/** @typedef {{ at: number, count: number, first: number, width: number, separator: string }} Numbering lines that a command numbered one after another */

/** @typedef {{ path: string, text: string, replaced?: string }} Write without `replaced`, the whole file */

/**
 * @typedef {object} Access what a call asks for
 * @property {string} subject its command, or what else it would be called by
 * @property {string[]} reads paths
 * @property {Write[]} writes
 * @property {Window} [window] where it prints one part of one file and nothing else
 */
/** @typedef {{ style: Style, first?: number, limit: number }} Window at most `limit` lines, from line `first` if that is known */

/**
 * @typedef {object} Dialect what has to be known of the host's tools
 * @property {(tool: string, args: Record<string, any>) => Access | undefined} accessOf undefined for a call to ignore
 * @property {(text: string) => Output} readOutput
 * @property {(text: string) => boolean | undefined} reachesEnd what a numbered page says of itself
 */

/**
 * @typedef {object} Arrival a result that is not in the history yet
 * @property {string} tool
 * @property {Record<string, any>} args
 * @property {string} text as trimming left it
 * @property {boolean} failed an error, or a run that did not end well
 * @property {string} [original] the text before trimming, where it is at hand
 * @property {() => Verdict} judge asks the planner
 */
/** @typedef {Pick<import('../../lib.js').Reduction, 'treatment' | 'reason'>} Verdict */

/**
 * @typedef {object} Gap lines that a marker stands for
 * @property {number} at
 * @property {number} count
 * @property {string} id of the source: the latest earlier result with that id
 * @property {[copy: number, write: number]} [written] instead, a write in the call of that copy of the id
 * @property {number} from the source's line
 */

/**
 * @typedef {object} Layout how to get a result's whole text back from what was delivered. It holds no content
 * @property {Frame} frame
 * @property {Gap[]} gaps
 * @property {number[]} added the delivered rows that are ours
 */

/**
 * @typedef {object} Known a text that the model has been sent, or has written
 * @property {Entry} entry
 * @property {Access} access
 * @property {Write} [write] where it is the call's text and not the result's
 */

/**
 * @typedef {object} Stretch lines of a new result that are equal to a source's
 * @property {Known} source
 * @property {number} at
 * @property {number} from
 * @property {number} count
 */
/** @typedef {{ source: Known, at: number, count: number }} Removal lines that the source has before line `at`, and the result lacks */

export {}
