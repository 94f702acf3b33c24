// Everything that the plugin adds to a tool call and its request, saving included, over recorded agents' work:
// `node benchmark/call-overhead.js RECORDINGS`. The times include the host's own dispatch and its append to the log.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { startSession } from '../__test__/repeats/support/session.js'
import { duration, elapsed, printTable, whole } from './measure.js'

/** Milliseconds for each call, a step's first with its request, and for each request by itself. */
async function play(session, recordings) {
  const times = { calls: [], requests: [] }
  for (const { calls } of recordings.flatMap(({ steps }) => steps)) {
    const request = await elapsed(session.prepare)
    const first = session.times.length
    await session.answer(...calls.map(({ tool, args, result }) => ({ name: tool, args, output: result })))
    times.calls.push(...session.times.slice(first).map((ms, index) => (index === 0 ? ms + request : ms)))
    times.requests.push(request)
  }
  return times
}

function row(name, plays) {
  const [calls, requests] = ['calls', 'requests'].map((part) =>
    plays.flatMap((times) => times[part]).sort((a, b) => a - b),
  )
  const percentiles = (sorted) => [0.5, 0.99].map((share) => duration(sorted[Math.floor(sorted.length * share)]))
  return [name, whole(calls.length), ...percentiles(calls), ...percentiles(requests)]
}

export default async function callOverhead(folder) {
  const recordings = readdirSync(folder).map((name) => JSON.parse(gunzipSync(readFileSync(join(folder, name)))))
  const apart = []
  const session = await startSession()
  for (const recording of recordings) {
    session.renew()
    apart.push(await play(session, [recording]))
  }
  // The same work again and again, so that only the session's length differs.
  session.renew()
  const rounds = []
  const some = recordings.filter((_, index) => index % 8 === 0)
  for (let round = 0; round < 10; round++) rounds.push(await play(session, some))
  await session.stop()
  printTable(
    'Time added to a tool call and its request',
    ['Work', 'Calls', 'Median', '99th percentile', 'Request alone: median', '99th percentile'],
    [
      row('Each recording in a session of its own', apart),
      row('One long session: its first tenth', [rounds[0]]),
      row('The same: its last tenth', [rounds[9]]),
    ],
  )
}

if (process.argv[1]?.endsWith('call-overhead.js')) await callOverhead(process.argv[2])
