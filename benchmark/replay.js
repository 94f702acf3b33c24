// How long `dsh-pith replay` takes on few and many sessions that stock DSH stored.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { CLI } from '../__test__/cli/command.js'
import { cases, SETS } from '../__test__/corpus/cases.js'
import { scratch } from '../__test__/support/scratch.js'
import { listLogs } from '../js/host/stored-logs.js'
import { recordingPaths } from './data.js'
import { duration, medians, printTable, sum, whole } from './measure.js'
import { play } from './traffic/play.js'

const COPIES = 10

/** A recording of each set of the corpus, one run a request. */
const corpusRecordings = () =>
  SETS.map((set) => {
    const steps = cases(set).map(({ command, text }) => ({
      ...{ idleMs: 0, userTokens: 0, proseTokens: 20, needs: [] },
      calls: [{ tool: 'bash', args: { command }, result: text }],
    }))
    const path = join(scratch(), `${set}.json.gz`)
    writeFileSync(path, gzipSync(JSON.stringify({ steps })))
    return path
  })

async function row(name, logs, rounds) {
  const home = scratch()
  for (const [at, { path }] of logs.entries())
    cpSync(dirname(path), join(home, 'sessions', 'work', `session-${at}`), { recursive: true })
  let report
  function replay() {
    const options = { env: { ...process.env, DSH_HOME: home } }
    report = JSON.parse(execFileSync(process.execPath, [CLI, 'replay', '--json'], options))
  }
  const [ms] = await medians([replay], { rounds })
  assert.ok(report.sessions === logs.length && report.results > 0)
  const { requests, costChange } = report.net
  const sizes = [logs.length, requests, report.stockChars].map(whole)
  return { requests, cells: [name, ...sizes, duration(ms), duration(ms / requests), (1 + costChange).toFixed(3)] }
}

export default async function ({ data, only }) {
  const { home, scores } = await play(data ? recordingPaths(data, only) : corpusRecordings())
  const logs = listLogs(join(home, 'sessions')).sort((a, b) => a.bytes - b.bytes)
  const all = await row('All', logs, 3)
  assert.equal(all.requests, sum(scores.map(({ requests }) => requests)))
  const rows = [
    await row('The smallest', logs.slice(0, 1), 5),
    await row('The largest', logs.slice(-1), 5),
    all,
    await row(`All, ${COPIES} times`, Array(COPIES).fill(logs).flat(), 1),
  ]
  printTable(
    `\`dsh-pith replay\`, with Node's start, on sessions of ${data ? 'the recordings' : "the project's own corpus"}`,
    ['Work', 'Sessions', 'Requests', 'Characters of results', 'Time', 'A request', 'Its estimate of cost'],
    rows.map(({ cells }) => cells),
  )
}
