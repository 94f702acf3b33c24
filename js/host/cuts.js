// Puts back what the host cut from the start of a command's output, from the files in which it kept all of it.
import { readPrivate } from '../store/files.js'
import { readOutput } from './output.js'

/**
 * @typedef {object} Cut
 * @property {string} kept the tail that the host passed on
 * @property {string} notice what it wrote after that
 * @property {boolean} holdsStdout
 * @property {(maxBytes: number) => Promise<string | undefined>} readWhole undefined where it is gone or too large
 */

const COMPARED_CHARS = 1000

/** @type {(path: string | undefined, maxBytes: number) => Promise<string | undefined>} */
export const readSpill = async (path, maxBytes) =>
  path ? (await readPrivate(path, maxBytes).catch(() => undefined))?.toString() : undefined

/**
 * By which to tell that a file reaches as far as the tail does: the host stops writing one at a limit of its own.
 * It decodes a stream in pieces, so a character on a seam is not the file's.
 * @param {string} kept
 */
export function endOf(kept) {
  const end = kept.slice(-COMPARED_CHARS)
  return end.slice(end.lastIndexOf('\ufffd') + 1)
}

/**
 * The result as it would be had the host cut nothing, and the same with its pointers to the files left in.
 * Undefined where a whole cannot be had, or where `received` does not hold each tail as the host passed it on.
 * @param {string} received
 * @param {Cut[]} cuts in the order of the text
 * @param {number} maxBytes
 */
export async function restoreCuts(received, cuts, maxBytes) {
  let restored = ''
  let withNotices = ''
  let from = 0
  for (const { kept, notice, readWhole } of cuts) {
    const at = received.indexOf(kept, from)
    const whole = at === -1 ? undefined : await readWhole(maxBytes)
    if (whole === undefined) return undefined
    const before = received.slice(from, at)
    from = at + kept.length
    // A program may print a tail without its notice.
    const printed = received.startsWith(notice, from) ? notice : ''
    from += printed.length
    const hasOwnLineEnd = printed !== '' && received[from] === '\n' && whole.endsWith('\n')
    restored += before + (hasOwnLineEnd ? whole.slice(0, -1) : whole)
    withNotices += before + whole + printed
    if (restored.length > maxBytes) return undefined
  }
  const rest = received.slice(from)
  if (Buffer.byteLength(restored + rest) > maxBytes) return undefined
  return { restored: readOutput(restored + rest), withNotices: readOutput(withNotices + rest) }
}
