// One page of a search across many results, or of the list of them.
import { setImmediate } from 'node:timers/promises'
import { plural } from './lines.js'
import { pageOfMatches } from './matches.js'

const MAX_HITS_A_RESULT = 10
const MAX_LINE_BYTES = 300
const MAX_LISTED = 40
/** For a result's id, its name and its count of matches. */
const LABEL_BYTES = 400
const READ_AHEAD = 4
const SLICE_MS = 10
const DEADLINE_MS = 3000

/** @import { Page } from './excerpt.js' */
/**
 * @typedef {object} Result
 * @property {string} id
 * @property {number} position its place in the session, which later results do not change
 * @property {() => string} name
 * @property {() => Promise<import('./lines.js').Text | undefined>} load undefined where nothing is left to search
 */

/** @type {(results: Result[], done: number) => string | undefined} */
const offsetAfter = (results, done) => (done < results.length ? `offset ${results[done].position}` : undefined)

/** @type {(results: Result[], room: number) => Page} */
export function pageOfResults(results, room) {
  const rows = []
  let left = room
  for (const { id, name } of results.slice(0, MAX_LISTED)) {
    const row = `[#${id} ${name()}]`
    left -= Buffer.byteLength(row) + 1
    if (left < 0 && rows.length > 0) break
    rows.push(row)
  }
  const title = `${rows.length < results.length ? `${rows.length} of ` : ''}${plural(results.length, 'result')}`
  return { title, body: rows.join('\n'), next: offsetAfter(results, rows.length) }
}

/**
 * Stops where the page is full or time is up, and says how to go on.
 * @param {Result[]} results
 * @param {import('./matches.js').MatchQuery} query
 * @param {{ room: number, deadlineMs?: number }} limits
 * @returns {Promise<Page>}
 */
export async function searchResults(results, query, { room, deadlineMs = DEADLINE_MS }) {
  const layout = {
    room: Math.max(room / 2, room - LABEL_BYTES),
    maxHits: MAX_HITS_A_RESULT,
    maxLineBytes: MAX_LINE_BYTES,
  }
  const started = performance.now()
  let sliceStart = started
  /** A text that cannot be read counts as gone. @param {Result} result */
  const load = (result) => result.load().catch(() => undefined)
  const loading = results.slice(0, READ_AHEAD).map(load)
  const sections = []
  /** A file that was read again and again has the same matches each time. @type {Map<string, string>} */
  const shownBy = new Map()
  let left = room
  let done = 0
  let gone = 0
  for (const { id, name } of results) {
    const text = await loading.shift()
    const upcoming = results[done + READ_AHEAD]
    if (upcoming) loading.push(load(upcoming))
    const page = text && pageOfMatches(text, query, layout)
    if (page?.total) {
      const twin = shownBy.get(page.body)
      const notes = `${twin ? `, as in #${twin}` : ''}${page.next ? '; search by its id for the rest' : ''}`
      const section = `[#${id} ${name()}: ${page.title}${notes}]${twin ? '' : `\n${page.body}`}`
      if (!twin) shownBy.set(page.body, id)
      left -= Buffer.byteLength(section) + 1
      if (left < 0 && sections.length > 0) break
      sections.push(section)
    }
    done++
    if (!text) gone++
    if (performance.now() - started >= deadlineMs) break
    if (performance.now() - sliceStart < SLICE_MS) continue
    await setImmediate()
    sliceStart = performance.now()
  }
  const searched = done < results.length ? `the newest ${done} of ${results.length} results` : plural(done, 'result')
  const next = offsetAfter(results, done)
  return {
    title: `matches in ${sections.length} of ${searched}${gone > 0 ? ` (${gone} no longer stored here)` : ''}`,
    body: sections.join('\n'),
    next: next && `this pattern and ${next}`,
  }
}
