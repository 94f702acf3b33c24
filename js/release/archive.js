// The `context_archive` tool: lists candidates, or releases results and gives each id its own status.
import { parseId, problemLines, statusLine } from '../history/marks.js'
import { archiveOrder } from '../history/orders.js'
import { shapeProblems, shown } from './arguments.js'
import { releaseDue } from './batch.js'
import { archiveCandidates, archiveRefusal } from './protections.js'
import { waitingLine } from './queue.js'
import { ARCHIVE, MAX_IDS } from './schemas.js'
import { preview } from './stubs.js'

/** @import { Entry, Order } from '../history/types.js' */
/** @import { Desk } from './batch.js' */
/** @typedef {{ id: string, status?: string, detail?: string, entries?: Entry[] }} Verdict */

const DEFAULT_LIMIT = 40
const MAX_LIMIT = 200

/** A bad id gets a status of its own, so that it does not hold up the others. */
const CHECKED = { ...ARCHIVE.parameters, properties: { ...ARCHIVE.parameters.properties, ids: { type: 'array' } } }

/** @param {Desk} desk @param {any} args */
function listCandidates({ history, settings: { archive } }, args) {
  const filter = { keepTurns: args.keep_turns ?? archive.keepTurns, minChars: args.min_chars ?? archive.minChars }
  const candidates = archiveCandidates(history, history.requests, filter)
  const distinct = [...new Map(candidates.map((entry) => [entry.id, entry])).values()]
  const listed = distinct
    .sort((a, b) => b.currentChars - a.currentChars)
    .slice(0, Math.min(args.limit || DEFAULT_LIMIT, MAX_LIMIT))
  return [
    `${distinct.length} results can be archived (${filter.minChars}+ chars, not from the last ${filter.keepTurns} requests); ${history.queue.size} already queued.`,
    ...listed.map(({ id, tool, currentChars, body }) => `#${id} · ${tool} · ${currentChars} chars · ${preview(body)}`),
    ...(listed.length < distinct.length ? [`These are the ${listed.length} largest; raise limit for more.`] : []),
  ].join('\n')
}

/** @param {Desk} desk @param {unknown} value @param {number} position @param {Order} order @returns {Verdict} */
function judge({ history, settings }, value, position, { request, keepTurns = settings.archive.keepTurns }) {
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
  const refusals = copies.map((entry) => archiveRefusal(entry, history, request, keepTurns))
  const entries = copies.filter((_, i) => !refusals[i])
  return entries.length > 0 ? { id, entries } : { id, ...refusals.at(-1) }
}

/** @param {Entry[]} entries @param {Map<Entry, unknown>} failures */
function outcome(entries, failures) {
  const failed = entries.find((entry) => failures.has(entry))
  if (failed) return { status: 'failed', detail: `${String(failures.get(failed)).split('\n')[0]}; it is unchanged` }
  return { status: entries.every(({ state }) => state === 'released') ? 'archived' : 'queued', detail: '' }
}

/** @param {Desk} desk @param {any} args */
async function archive(desk, args) {
  const order = archiveOrder(args, desk.history.requests)
  const values = [...new Set(/** @type {unknown[]} */ (args.ids).map((value) => parseId(value) ?? value))]
  const verdicts = values.map((value, position) => judge(desk, value, position, order))
  const asked = new Map(verdicts.flatMap(({ entries = [] }) => entries.map((entry) => [entry, order])))
  const { failures, paybackRequests } = await releaseDue(desk, asked)
  const settled = verdicts.map(({ id, status = '', detail, entries }) => ({
    id,
    ...(entries ? outcome(entries, failures) : { status, detail }),
  }))
  const lines = settled.map(({ id, status, detail }) => statusLine(id, status, detail))
  if (settled.some(({ status }) => status === 'queued')) lines.push(waitingLine(paybackRequests))
  return lines.join('\n')
}

/** @param {Desk} desk @param {any} args @returns {Promise<string>} */
export async function runArchive(desk, args) {
  const problems = shapeProblems(CHECKED, args)
  if (problems.length > 0) {
    return ['Nothing was archived. A call looks like {"ids":["a1b2c3d4"]}.', ...problemLines(problems)].join('\n')
  }
  if (args.stats) return desk.statistics()
  return args.ids?.length > 0 ? archive(desk, args) : listCandidates(desk, args)
}
