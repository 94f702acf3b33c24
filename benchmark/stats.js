// How the page's endpoints grow with history and with an original's size, and how long they hold the event loop.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { startCordis } from '../__test__/support/cordis.js'
import { scratch } from '../__test__/support/scratch.js'
import { DEFAULTS } from '../js/config/index.js'
import { digest } from '../js/engine/index.js'
import { counterFileOf, readCounters, writeCounters } from '../js/stats/counter-files.js'
import { openLedger } from '../js/store/ledger.js'
import { createStore } from '../js/store/originals.js'
import { duration, elapsed, medians, printTable, times, whole } from './measure.js'

const SIZES = [3000, 300_000]
const RESULTS_A_SESSION = 100
const FAMILIES = ['test', 'git', 'build', 'lint', 'log']
const SAVED_CHARS = 9000
const ANSWERS = 300
const LISTED = [
  { sessions: 1, each: 20 },
  { sessions: 20, each: 500 },
]
const TRIMMED_BODY = 'a line that the model was shown of a trimmed result\n'.repeat(60)
const ROW = 'compiling one more module of the project, as a build does\n'
const ORIGINALS = {
  '20 KB': [ROW, 20_000],
  '20 MB': [ROW, 19_900_000],
  '20 MB, coloured': [`\x1b[32m${ROW}\x1b[0m`, 19_900_000],
  '20 MB, one line': ['{"名称":"one more item of a long list"},', 19_900_000],
}

/** Uncompressed logs in DSH 0.1's shape, each of `each` results of which the first `trimmed` were trimmed. */
async function fillHome({ sessions, each = RESULTS_A_SESSION, trimmed = FAMILIES.length, body = '' }) {
  const home = scratch()
  for (let session = 0; session < sessions; session++) {
    const id = `session-${session}`
    const texts = Array.from({ length: each }, (_, i) => `${body}result ${i} of ${id}`)
    const events = texts.flatMap((text, i) => {
      const message = { role: 'user', content: [{ toolCallId: `c${i}`, content: [{ type: 'text', text }] }] }
      return [
        { type: 'tool/call', seq: 2 * i, data: { callId: `c${i}`, name: 'bash', arguments: '{}' } },
        { type: 'tool/result', seq: 2 * i + 1, data: { message }, surfaceOp: 'append' },
      ]
    })
    const folder = join(home, 'sessions', 'work', id)
    mkdirSync(folder, { recursive: true })
    const rows = [{ type: 'session', version: 0, id }, ...events]
    writeFileSync(join(folder, 'session.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
    const ledger = await openLedger(home, id)
    for (let i = 0; i < trimmed; i++) {
      const family = FAMILIES[i % FAMILIES.length]
      const delivered = digest(texts[i]).slice(0, 16)
      const stockChars = texts[i].length + SAVED_CHARS
      await ledger.append({
        type: 'result',
        delivered,
        id: delivered.slice(0, 8),
        family,
        stockChars,
        originalChars: stockChars,
        time: i,
      })
    }
  }
  return home
}

/** The plugin in plain Cordis, with its endpoint handler taken in place of the web server. */
async function startHost(home) {
  let host
  const handler = await new Promise((resolve) => {
    const connection = { rpc: { handle: (_, handle) => resolve(handle) } }
    host = startCordis({ home, before: (ctx) => ctx.provide('connection', connection) })
  })
  const call = async (endpoint, payload) => (await handler(endpoint, payload)).value
  return { home, stop: (await host).stop, call, stats: (payload) => call('stats', payload) }
}

/** How long some work takes, and the longest that it holds the event loop. */
async function watched(work) {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  // The monitor measures between two of its own ticks, so it needs one on either side.
  await setTimeout(5)
  const ms = await elapsed(work)
  await setTimeout(5)
  delay.disable()
  return { ms, heldMs: delay.max / 1e6 }
}

const rebuild = (host, results) =>
  watched(async () => {
    const report = await host.stats({ rebuild: true })
    const savedChars = (results / RESULTS_A_SESSION) * FAMILIES.length * SAVED_CHARS
    assert.deepEqual([report.results, report.savedChars], [results, savedChars])
  })

const answerTimes = (hosts, prepare) =>
  medians(
    hosts.map((host) => () => host.stats()),
    { rounds: ANSWERS, prepare: (index) => prepare?.(hosts[index]) },
  )

async function writeAsAnotherHost({ home }) {
  const file = counterFileOf('session-0')
  await writeCounters(home, file, { ...(await readCounters(home, file)), asOf: Date.now() })
}

async function timeList() {
  const columns = []
  for (const { sessions, each } of LISTED) {
    const host = await startHost(await fillHome({ sessions, each, trimmed: each, body: TRIMMED_BODY }))
    await host.stats()
    const list = async () => assert.equal((await host.call('recent')).results.length, Math.min(100, sessions * each))
    let firstRows = 0
    const filling = await watched(async () => {
      const start = performance.now()
      for (let answer; answer?.isLoading !== false; ) {
        answer = await host.call('recent')
        if (answer.results.length > 0) firstRows ||= performance.now() - start
      }
    })
    const [result] = (await host.call('recent')).results
    const open = async () => assert.ok((await host.call('result', result)).seen.startsWith(TRIMMED_BODY))
    columns.push(
      [firstRows, filling.ms, filling.heldMs, ...(await medians([list, open], { rounds: 30 }))].map(duration),
    )
    await host.stop()
  }
  const labels = [
    'First rows, from stored logs',
    'The whole list',
    'Longest hold of the event loop',
    'List again',
    'What the model saw',
  ]
  printTable(
    'The list of changed results',
    ['Work', ...LISTED.map(({ sessions, each }) => `${whole(sessions * each)} changed results`)],
    labels.map((label, row) => [label, ...columns.map((column) => column[row])]),
  )
}

async function timeOriginals() {
  const host = await startHost(scratch())
  const store = createStore(host.home, () => DEFAULTS, assert.ifError)
  const rows = []
  for (const [name, [unit, size]] of Object.entries(ORIGINALS)) {
    const bytes = Buffer.from(`${unit.repeat(size / Buffer.byteLength(unit))}the needle`)
    const target = { session: 'a', id: digest(bytes).slice(0, 8) }
    await store.save(target.session, target.id, bytes)
    const window = (place) => host.call('original', { ...target, ...place })
    const places = async (text) => (await host.call('search', { ...target, text })).places.length
    const open = await elapsed(window)
    const later = await medians(
      [
        async () => assert.match((await window({ near: bytes.length })).lines.at(-1), /the needle$/),
        async () => assert.equal(await places('NEEDLE'), 1),
        async () => assert.ok((await places('one more')) > 300),
      ],
      { rounds: 5 },
    )
    rows.push([name, ...[open, ...later].map(duration)])
  }
  printTable('The viewer', ['Original', 'Open', 'Last window', 'Search, one match', 'Search, matches all over'], rows)
  await host.stop()
}

async function timeTotals() {
  const hosts = []
  const rebuilds = []
  for (const results of SIZES) {
    hosts.push(await startHost(await fillHome({ sessions: results / RESULTS_A_SESSION })))
    rebuilds.push(await rebuild(hosts.at(-1), results))
  }
  const answerRow = (label, [few, many]) => [label, duration(few), duration(many), times(many / few)]
  printTable(
    `Statistics, at ${RESULTS_A_SESSION} results a session`,
    ['Work', ...SIZES.map((results) => `${whole(results)} results`), 'Growth'],
    [
      answerRow('Answer, nothing changed', await answerTimes(hosts)),
      answerRow('Answer, after another host wrote', await answerTimes(hosts, writeAsAnotherHost)),
      ['Full rebuild, in the worker', ...rebuilds.map(({ ms }) => `${whole(ms)} ms`), ''],
      ['Longest hold of the event loop during it', ...rebuilds.map(({ heldMs }) => `${heldMs.toFixed(1)} ms`), ''],
    ],
  )
  for (const host of hosts) await host.stop()
}

export default async function () {
  await timeTotals()
  await timeList()
  await timeOriginals()
}
