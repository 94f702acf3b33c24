// The limits on each kind of result.

/**
 * @typedef {object} Limits
 * @property {number} contextLines shown on each side of a marker, the last of them never blank
 * @property {number} minLines that a marker hides
 * @property {number} maxMarkers removals included
 * @property {number} minSavedChars by the whole result, net of our own lines
 */

/** @type {Limits} */
export const READ = { contextLines: 3, minLines: 20, maxMarkers: 6, minSavedChars: 2000 }
/** A diff's added lines, and every other output. Half these sizes gain 0.2% and leave searches in shreds. @type {Limits} */
export const OUTPUT = { contextLines: 1, minLines: 8, maxMarkers: 12, minSavedChars: 400 }

/** A read of so few lines is how the model asks to see them. */
export const SHORT_READ_LINES = 80
/** What a stretch must be worth: a marker takes about 25 tokens, and some attention. */
export const MIN_STRETCH_CHARS = 400
/** Shorter text cannot save enough, and is no source either. */
export const MIN_TEXT_CHARS = 500
/** Longer text is left as it is. */
export const MAX_COMPARED_CHARS = 1_000_000
