// Counters as the real host leaves them, against a rebuild from its logs; and a replay of a stock session.
import assert from 'node:assert/strict'
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { counterPath, listCounterFiles, readCounters } from '../../js/stats/counter-files.js'
import { replacePart } from '../../js/stats/counts.js'
import { buildReport } from '../../js/stats/report.js'
import { storagePath } from '../../js/store/files.js'
import { submission } from '../release/support/task.js'
import { bash, call, drive, scratch, sessionIds, toolResults } from '../support/host.js'
import { pith, statsOf } from './command.js'
import { idOf, prepareTask, USAGE } from './task.js'

const SECRET = 'hunter2secret'
const [home, cwd] = [scratch(), scratch()]
const { script, stock } = prepareTask(cwd)
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())

/** What the hosts wrote as they ran, which must be what the logs and ledgers alone give. */
async function checkedReport() {
  const counts = {}
  for (const file of await listCounterFiles(home)) replacePart(counts, {}, (await readCounters(home, file)).counts)
  const copy = scratch()
  for (const folder of ['sessions', 'storages/dsh-pith/ledgers'])
    cpSync(join(home, folder), join(copy, folder), { recursive: true })
  assert.deepEqual(buildReport(counts), statsOf(copy))
  return buildReport(counts)
}

test('counts equal a full rebuild after a run, a resume, a fork and two hosts at once', async () => {
  const first = await drive({ home, cwd, script })
  const { results, archived, queue, recalls, usage } = await checkedReport()
  assert.deepEqual([results, archived, queue.results, recalls, usage.requests], [15, 2, 1, 1, 6])

  const [released, , ...live] = toolResults(first.requests[2]).slice(stock.length).map(idOf)
  const covered = live.map((ref) => ({
    ref,
    conclusion: SECRET,
    evidenceQuote: 'export const ',
    noLongerDirectlyNeeded: true,
  }))
  for (const [i, item] of covered.entries()) item.evidenceQuote += `${'cdef'[i]}1 = lookUp`
  const inFork = [call('context_recall', { id: released }), bash('seq 10000 15000'), 'Looked.']
  const resumed = [
    call('context_checkpoint', submission([])),
    call('context_checkpoint', submission(covered, { now: true })),
    call('subagent_fork', { description: 'Look', prompt: 'Look.', run_in_background: false }),
    ...inFork,
  ].map((turn) => (turn.calls ? { ...turn, usage: USAGE } : turn))
  await drive({ home, cwd, resume: true, script: resumed })
  const later = await checkedReport()
  assert.deepEqual([later.sessions, later.results, later.usage.requests], [2, 15 + 3 + 1, 6 + 7])
  assert.deepEqual(later.checkpoints, { submitted: 2, valid: 1, released: 1, results: 4 })
  assert.equal(later.recalledAfterRelease, 1)

  const secretive = [
    bash(`yes ${SECRET} | head -3000 | cat -n # /home/${SECRET}`),
    call(SECRET),
    call('read', { file_path: SECRET }),
  ]
  // The first loses an escape code, and then reads like the second, which saved nothing.
  const alike = [bash("printf '\\033[1mok\\n'"), bash('echo ok')]
  await Promise.all([secretive, alike].map((script) => drive({ home, cwd, script })))
  const all = await checkedReport()
  assert.deepEqual([all.sessions, all.results, sessionIds(home).length], [4, 24, 3])
  assert.equal(all.families.find(({ name }) => name === 'clean').savedChars, 4)
})

test('statistics, ledgers and diagnostics hold no output, command or path', () => {
  const folders = ['stats', 'ledgers'].flatMap((folder) => filesUnder(storagePath(home, folder)))
  const diagnostics = readFileSync(storagePath(home, 'diagnostics.jsonl'), 'utf8')
  assert.match(diagnostics, /"type":"release","reason":"waiting"/)
  assert.ok(filesUnder(storagePath(home, 'originals')).some((path) => readFileSync(path).includes(SECRET)))
  for (const text of [
    diagnostics,
    JSON.stringify(statsOf(home)),
    ...folders.map((path) => readFileSync(path, 'utf8')),
  ]) {
    for (const planted of [SECRET, cwd, home, 'pytest', 'lookUp']) assert.ok(!text.includes(planted), planted)
  }
})

test('a damaged, foreign or stale counter file is rebuilt, and a wrong one on request', async () => {
  const expected = statsOf(home)
  const paths = (await listCounterFiles(home)).map((file) => counterPath(home, file))
  const counters = (fields) => JSON.stringify({ v: 1, asOf: Date.now(), counts: { 'result.count': 99 }, ...fields })
  const damage = [
    '{"v":1,"asOf',
    counters({ v: 2 }),
    counters({ asOf: 1 }),
    counters({ counts: { 'result.count': '9' } }),
  ]
  for (const [i, path] of paths.entries()) writeFileSync(path, damage[i])
  assert.deepEqual(statsOf(home), expected)
  assert.deepEqual(await checkedReport(), expected)
  writeFileSync(paths[0], counters({ asOf: Date.now() - 1000 }))
  assert.deepEqual(statsOf(home, '--rebuild'), expected)
  assert.match(
    pith(home, ['stats']).stdout,
    /^[\d,]+ characters kept out of context\n[\s\S]+\n {2}Tests +3 +[\d,]+ +0%\n/,
  )
})

test('counters outlive their logs', () => {
  const expected = statsOf(home)
  rmSync(join(home, 'sessions'), { recursive: true })
  assert.deepEqual(statsOf(home, '--rebuild'), expected)
})

test('replay predicts from a stock session what the plugin then saves, and changes nothing', async () => {
  const runs = await Promise.all(
    [{ plugin: false }, {}].map((options) => drive({ cwd, script: script.slice(0, 2), ...options })),
  )
  const [without, withPlugin] = runs.map(({ results }) => results.join('').length)
  const listing = () => filesUnder(join(runs[0].home, 'sessions')).map((path) => [path, statSync(path).mtimeMs])
  const before = listing()
  const replayed = JSON.parse(pith(runs[0].home, ['replay', '--json']).stdout)
  assert.deepEqual([replayed.results, replayed.stockChars, replayed.savedChars], [13, without, without - withPlugin])
  assert.match(pith(runs[0].home, ['replay']).stdout, /^[\d,]+ characters would have been kept out of context/)
  assert.deepEqual(listing(), before)
  assert.throws(() => statSync(storagePath(runs[0].home)), /ENOENT/)
  assert.equal(JSON.parse(pith(runs[1].home, ['replay', '--json']).stdout).alreadyHandled, 13)
})
