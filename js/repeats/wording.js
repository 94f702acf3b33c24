// What the model reads in place of repeated lines. Between them, a result's lines name every source's id: the ledger
// knows a result by its text, so two that read alike must have the same layout.
import { RECALL_TOOL } from '../history/marks.js'
import { nameOf as callOf, preview } from '../release/stubs.js'
import { counted } from '../trim/words.js'
import { SHORT_READ_LINES } from './tuning.js'

/** @import { Frame, Known } from './types.js' */

/** @type {(first: number, count: number) => string} */
const range = (first, count) => `${first}-${first + count - 1}`

/** @param {string} text */
const marker = (text) => `[... ${text} ...]`

/** Trimming's, which says how to recall for both of us. @param {string} text */
export const hasBanner = (text) => /^\[\.\.\. tool output trimmed: /m.test(text)

/** @param {Known} source */
const deedOf = ({ write }) =>
  !write ? 'your last read' : write.replaced === undefined ? 'your last write' : 'your edit'

/** A result with no id line is also named by its call. @param {Known} source */
function nameOf({ entry, write }) {
  if (write) return `what you wrote to ${preview(write.path.slice(write.path.lastIndexOf('/') + 1))}`
  return entry.tagged ? `#${entry.id}` : `#${entry.id} (${callOf(entry)})`
}

/**
 * @typedef {object} Place
 * @property {number} line the number of its first line, as recall takes it
 * @property {number} [fileLine] the same in the file
 * @property {number} [sourceLine] the same in the source
 * @property {number} [shown] the number that the command put before it
 * @property {number} [shownInSource]
 * @property {number} count
 */

/** @type {(source: Known, place: Place) => string} */
export function unchanged(source, { line, fileLine = line, sourceLine, count }) {
  const inFile = fileLine === line ? '' : ` (${range(fileLine, count)} of the file)`
  const were = sourceLine ? ` (were ${range(sourceLine, count)})` : ''
  return marker(`lines ${range(line, count)}${inFile} unchanged since ${deedOf(source)}${were}`)
}

/** @type {(source: Known, count: number) => string} */
export const removed = (source, count) => marker(`${counted(count, 'line')} removed here since ${deedOf(source)}`)

/** @type {(source: Known, place: Place) => string} */
export const added = (_, { line, count }) =>
  marker(`lines ${range(line, count)}: ${counted(count, 'line')} added, as you wrote them`)

/** @type {(source: Known, place: Place) => string} */
export function sameAs(source, { line, sourceLine, shown, shownInSource, count }) {
  /** @type {(first?: number, number?: number) => string} */
  const lines = (first, number) =>
    `lines${first ? ` ${range(first, count)}` : ''}${number && number !== first ? ` (numbered from ${number})` : ''}`
  const there = sourceLine || shownInSource ? `${lines(sourceLine, shownInSource)} of` : 'in'
  return marker(`${lines(line, shown)} same as ${there} ${nameOf(source)}`)
}

/** @type {(source: Known, count: number) => string} */
export const lacking = (source, count) => marker(`not here: ${counted(count, 'more line')} of ${nameOf(source)}`)

/** @param {string | undefined} id of the saved original */
const recall = (id) => (id ? `${RECALL_TOOL} id ${id}` : undefined)

/** @type {(source: Known, isJson: boolean, id?: string) => string} */
export function identical(source, isJson, id) {
  const text = `identical to ${nameOf(source)}${id ? `; ${recall(id)} returns it` : ''}`
  return isJson ? JSON.stringify({ _pith: 'repeat', id, note: text }) : marker(`output ${text}`)
}

/** Says once how to get the lines. @type {(frame: Frame, sources: Known[], id?: string) => string} */
export function note({ isWindow }, sources, id) {
  const ids = new Set(sources.flatMap(({ entry, write }) => (write ? [] : `#${entry.id}`)))
  const opening = isWindow && ids.size > 0 ? `compared with ${[...ids].join(', ')}` : 'shortened'
  const ways = [isWindow && `read up to ${SHORT_READ_LINES} lines`, recall(id)].filter(Boolean)
  return marker(ways.length > 0 ? `${opening}; to see omitted lines: ${ways.join(', or ')}` : opening)
}
