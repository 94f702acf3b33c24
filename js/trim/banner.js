// The one line that says how much of a result is left out, and where all of it is.
import { grouped } from './words.js'

/** @typedef {{ id?: string, locator: string, hint?: string, partial?: boolean }} Saved */

/**
 * @param {number} chars
 * @param {number} lines
 * @param {Saved} [saved]
 */
export function banner(chars, lines, saved) {
  let where = 'the rest is unsaved'
  if (saved) {
    where = `${saved.partial ? 'received' : 'full'} output saved to ${saved.locator}`
    if (saved.hint) where += ` (${saved.hint})`
    if (saved.id) where += `; context_recall id ${saved.id}`
  }
  return `[... tool output trimmed: omitted ${grouped(chars)} characters (~${grouped(lines)} lines); ${where} ...]\n`
}
