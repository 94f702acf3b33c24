// The `context_archive` tool: lists candidates, or releases results and gives each id its own status.
import { parseId, problemLines, statusLine } from '../history/marks.js'
import { archiveOrder, freshCopyOf } from '../history/orders.js'
import { shapeProblems, shown } from './arguments.js'
import { releaseDue } from './batch.js'
import { deadestFirst } from './idle.js'
import { archiveRefusal, sourcesOf } from './protections.js'
import { queuedDetail, waitingLines } from './queue.js'
import { ARCHIVE, MAX_IDS } from './schemas.js'
import { listed, outputPreview } from './stubs.js'

/** @import { Entry, Order } from '../history/types.js' */
/** @import { LiveSession } from './batch.js' */
/** @typedef {{ id: string, status?: string, detail?: string, entries?: Entry[] }} Verdict */

const DEFAULT_LIMIT = 40
const MAX_LIMIT = 200

/** A bad id gets a status of its own, so that it does not hold up the others. */
const CHECKED = { ...ARCHIVE.parameters, properties: { ...ARCHIVE.parameters.properties, ids: { type: 'array' } } }

/** @param {LiveSession} session @param {any} args */
function listCandidates({ history, settings: { archive } }, args) {
  const keepTurns = args.keep_turns ?? archive.keepTurns
  const minChars = args.min_chars ?? archive.minChars
  const held = history.heldEntries()
  const sources = sourcesOf(held, history)
  const candidates = held.filter(
    (entry) =>
      entry.currentChars >= minChars &&
      !archiveRefusal(entry, history, history.requests, keepTurns) &&
      !history.queue.has(entry),
  )
  const distinct = [...new Map(candidates.reverse().map((entry) => [entry.id, entry])).values()]
  const page = distinct
    .sort((a, b) => Number(sources.has(a)) - Number(sources.has(b)) || deadestFirst(a, b))
    .slice(0, Math.min(args.limit || DEFAULT_LIMIT, MAX_LIMIT))
  return [
    `${distinct.length} results can be archived (${minChars}+ chars, not from the last ${keepTurns} requests); ${history.queue.size} already queued. Send up to ${MAX_IDS} ids a call.`,
    ...page.map((entry) => `${listed(entry, sources)} · ${outputPreview(entry.body)}`),
    ...(page.length < distinct.length ? [`These are the first ${page.length}; raise limit for more.`] : []),
  ].join('\n')
}

/** @param {LiveSession} session @param {unknown} value @param {number} position @param {Order} order @returns {Verdict} */
function judge({ history, settings }, value, position, order) {
  const { request, keepTurns = settings.archive.keepTurns } = order
  const id = parseId(value)
  if (!id)
    return {
      id: shown(value).replaceAll(' ', '_'),
      status: 'invalid_id',
      detail: 'an id is 8 hex digits, like a1b2c3d4',
    }
  if (position >= MAX_IDS) return { id, status: 'over_limit', detail: `${MAX_IDS} ids a call; send it in another` }
  const copies = history.copiesOf(id)
  if (copies.length === 0) return { id, status: 'not_found', detail: 'call with {} to list the ids' }
  const fresh = freshCopyOf(history, id, order)
  const meant = copies.filter((entry) => entry !== fresh)
  const refusals = meant.map((entry) => archiveRefusal(entry, history, request, keepTurns))
  const entries = meant.filter((_, i) => !refusals[i])
  if (entries.length === 0) return { id, ...refusals.at(-1) }
  return { id, entries, detail: fresh && 'its latest copy is in use, and stays' }
}

/** @param {Verdict} verdict @param {Awaited<ReturnType<typeof releaseDue>>} outcome */
function lineOf({ id, status = '', detail, entries }, { plan, failures }) {
  if (!entries) return statusLine(id, status, detail)
  const failed = entries.find((entry) => failures.has(entry))
  if (failed) return statusLine(id, 'failed', `${String(failures.get(failed)).split('\n')[0]}; it is unchanged`)
  if (entries.every(({ state }) => state === 'released')) return statusLine(id, 'archived', detail)
  return statusLine(id, 'queued', queuedDetail(plan, id) || detail)
}

/** @param {LiveSession} session @param {any} args */
async function archive(session, args) {
  const order = archiveOrder(args, session.history.requests)
  const values = [...new Set(/** @type {unknown[]} */ (args.ids).map((value) => parseId(value) ?? value))]
  const verdicts = values.map((value, position) => judge(session, value, position, order))
  const asked = new Map(verdicts.flatMap(({ entries = [] }) => entries.map((entry) => [entry, order])))
  const outcome = await releaseDue(session, { asked })
  return [...verdicts.map((verdict) => lineOf(verdict, outcome)), ...waitingLines(outcome.plan, order)].join('\n')
}

/** @param {LiveSession} session @param {any} sent @returns {Promise<string>} */
export async function runArchive(session, sent) {
  const args = typeof sent.ids === 'string' ? { ...sent, ids: sent.ids.match(/[^\s,"'[\]]+/g) } : sent
  const problems = shapeProblems(CHECKED, args)
  if (problems.length > 0) {
    return ['Nothing was archived. A call looks like {"ids":["a1b2c3d4"]}.', ...problemLines(problems)].join('\n')
  }
  if (args.stats) return session.statistics()
  return args.ids?.length > 0 ? archive(session, args) : listCandidates(session, args)
}
