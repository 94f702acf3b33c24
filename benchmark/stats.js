// How answering the statistics endpoint grows with history, and how long a rebuild holds the event loop.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { startCordis } from '../__test__/support/cordis.js'
import { scratch } from '../__test__/support/scratch.js'
import { digest } from '../js/engine/index.js'
import { counterFileOf, readCounters, writeCounters } from '../js/stats/counter-files.js'
import { openLedger } from '../js/store/ledger.js'
import { duration, elapsed, medians, printTable, times, whole } from './measure.js'

const SIZES = [3000, 300_000]
const RESULTS_A_SESSION = 100
const FAMILIES = ['test', 'git', 'build', 'lint', 'log']
const SAVED_CHARS = 9000
const ANSWERS = 300

/** Uncompressed logs in DSH 0.1's shape, in each of which one result of every family was trimmed. */
async function fillHome(results) {
  const home = scratch()
  for (let session = 0; session < results / RESULTS_A_SESSION; session++) {
    const id = `session-${session}`
    const texts = Array.from({ length: RESULTS_A_SESSION }, (_, i) => `result ${i} of ${id}`)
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
    for (const [i, family] of FAMILIES.entries()) {
      const delivered = digest(texts[i]).slice(0, 16)
      const stockChars = texts[i].length + SAVED_CHARS
      await ledger.append({ type: 'result', delivered, id: delivered.slice(0, 8), family, stockChars })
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
  return { home, stop: (await host).stop, stats: async (payload) => (await handler('stats', payload)).value }
}

async function rebuild(host, results) {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  // The monitor measures between two of its own ticks, so it needs one on either side.
  await setTimeout(5)
  const ms = await elapsed(async () => {
    const report = await host.stats({ rebuild: true })
    const savedChars = (results / RESULTS_A_SESSION) * FAMILIES.length * SAVED_CHARS
    assert.deepEqual([report.results, report.savedChars], [results, savedChars])
  })
  await setTimeout(5)
  delay.disable()
  return { ms, heldMs: delay.max / 1e6 }
}

const answerTimes = (hosts, prepare) =>
  medians(
    hosts.map((host) => () => host.stats()),
    { rounds: ANSWERS, prepare: (index) => prepare?.(hosts[index]) },
  )

async function writeAsAnotherHost({ home }) {
  const file = counterFileOf('session-0')
  await writeCounters(home, file, { ...(await readCounters(home, file)), asOf: Date.now() })
}

export default async function () {
  const hosts = []
  const rebuilds = []
  for (const results of SIZES) {
    hosts.push(await startHost(await fillHome(results)))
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
