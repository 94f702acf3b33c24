// home-v1.json holds the files that version 1 of the plugin (commit 8c931b7) and DSH 0.1.0-rc.8 left after one task:
// two trimmed builds, one of them archived, and three reads, one archived and one checkpointed, with a spent reminder.
// Only DSH's own prompt and tool descriptions were taken out of the log.
import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { it } from 'node:test'
import { statsOf } from '../stats/command.js'
import { buildLog } from '../support/build-log.js'
import { bash, call, converse, scratch, together } from '../support/host.js'
import { assertHolds, recall } from './features/shared.js'

const FILES = JSON.parse(readFileSync(new URL('home-v1.json', import.meta.url), 'utf8'))
const LOG = Object.keys(FILES).find((path) => path.endsWith('/session.jsonl'))
const SESSION_ID = dirname(LOG).split('/').at(-1)
const BUILD_LINE = buildLog().lines[29]
/** A line of each result's original, which the context no longer holds but for the last. */
const LINES = [BUILD_LINE, BUILD_LINE, ...['archived', 'covered', 'kept'].map((name) => `lookUp('${name}', 30)`)]

/** A session runs only in a folder that exists, and is stored under that folder's name. */
const cwd = scratch()
const placed = (home, path) => join(home, path.replace('-tmp-v1-work', cwd.replaceAll('/', '-')))

function storedHome() {
  const home = scratch()
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(placed(home, path)), { recursive: true, mode: 0o700 })
    writeFileSync(placed(home, path), text.replace('"cwd":"/tmp/v1/work"', `"cwd":"${cwd}"`), { mode: 0o600 })
  }
  return home
}

function open(host, home, turns) {
  const patch = [{ id: 'session-persistence-jsonl', config: { root: join(home, 'sessions'), compression: 'none' } }]
  return converse(turns, { host, home, cwd, patch, resume: SESSION_ID })
}

function* recallAll() {
  const { results } = yield bash('true')
  const stored = results.slice(0, LINES.length)
  const ids = stored.map((text) => /#([0-9a-f]{8})/.exec(text)[1])
  const { results: pages } = yield together(...ids.map((id) => recall(id, '25-35')))
  for (const [index, page] of pages.slice(-ids.length).entries()) assertHolds(page, LINES[index])
  return { stored, ids }
}

it('a session that version 1 edited on 0.1.0-rc.8 opens on 0.2.1, recalls every id, and can be edited further', async () => {
  function* task() {
    const { stored, ids } = yield* recallAll()
    const { results } = yield call('context_archive', { ids: [ids[4]], now: true })
    return { stored, ids, stub: results[4] }
  }
  const { stored, ids, stub } = (await open('0.2.1', storedHome(), task())).seen
  assert.deepEqual(new Set(FILES[LOG].match(/(?<=#)[0-9a-f]{8}\b/g)), new Set(ids))
  for (const text of stored) assertHolds(FILES[LOG], JSON.stringify(text))
  assert.deepEqual(
    stored.map((text) => /^\[(archived|released)/.exec(text)?.[1]),
    [undefined, 'archived', 'archived', 'released', undefined],
  )
  assert.ok(stub.startsWith(`[archived #${ids[4]} · read · `), stub)
})

it('it also goes through 0.1.5, and is counted once though it is then stored in three formats', async () => {
  const home = storedHome()
  const before = statsOf(home, '--rebuild')
  for (const host of ['0.1.5', '0.2.1']) assert.ok((await open(host, home, recallAll())).seen)
  const logs = readdirSync(placed(home, dirname(LOG))).filter((name) => name.endsWith('.jsonl'))
  assert.deepEqual(logs.sort(), ['session.jsonl', 'session.v3.jsonl', 'session.v4.jsonl'])
  const after = statsOf(home, '--rebuild')
  for (const figure of ['trimmedChars', 'releasedChars']) {
    assert.ok(before[figure] > 0 && after[figure] === before[figure], `${figure}: ${before[figure]}, ${after[figure]}`)
  }
  assert.deepEqual([after.sessions, after.results, after.unreadableSessions], [1, before.results + 2, 0])
  assert.ok(after.recalledChars > before.recalledChars)
})
