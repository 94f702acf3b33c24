// Counters as the real host leaves them, against a rebuild from its logs.
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { counterPath, listCounterFiles, readCounters } from '../../js/stats/counter-files.js'
import { replacePart } from '../../js/stats/counts.js'
import { buildReport } from '../../js/stats/report.js'
import { storagePath } from '../../js/store/files.js'
import { ledgerPath } from '../../js/store/ledger.js'
import { submission } from '../release/support/task.js'
import { bash, call, drive as driveAny, MAIN_HOST, scratch, sessionIds, toolResults } from '../support/host.js'
import { pith, statsOf } from './command.js'
import { metered } from './provider.js'
import { idOf, prepareTask } from './task.js'

const SECRET = 'hunter2secret'
const cwd = scratch()
// Inside the workspace, since the host's sandbox hides the rest of the temporary folder from commands.
const home = join(cwd, '.home')
const { turns, stockTurns, stock } = prepareTask(cwd)
const drive = (options) => driveAny({ host: MAIN_HOST, cwd, ...options })
let first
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

test('net tokens and cost come close to those of the same work on stock DSH', async () => {
  const [ours, theirs] = [turns, stockTurns].map(metered)
  mkdirSync(home)
  ;[first] = await Promise.all([drive({ home, script: ours.script }), drive({ plugin: false, script: theirs.script })])
  const { net, results, archived, queue, recalls, usage } = await checkedReport()
  assert.deepEqual([results, archived, queue.results, recalls, net.requests], [17, 2, 1, 1, 9])
  assert.deepEqual(
    [usage.inputTokens + usage.cacheReadTokens, usage.cacheReadTokens],
    [ours.totals.tokens, ours.totals.cachedTokens],
  )
  const [savedTokens, costChange] = [
    theirs.totals.tokens - ours.totals.tokens,
    ours.totals.cost / theirs.totals.cost - 1,
  ]
  assert.ok(Math.abs(net.savedTokens / savedTokens - 1) < 0.01, `${net.savedTokens} against ${savedTokens}`)
  assert.ok(Math.abs(net.costChange - costChange) < 0.01, `${net.costChange} against ${costChange}`)
  const dearer = net.items.filter((item) => item.costChange > 0).map(({ name }) => name)
  assert.deepEqual(dearer, ['schemas', 'idLines', 'banners', 'recalls', 'releaseCalls', 'brokenCache'])
})

test('counts equal a full rebuild after a resume, a fork and two hosts at once', async () => {
  const before = await checkedReport()
  const original = /saved to (\S+\.txt)/.exec(first.results[0])[1]
  const [released, , ...live] = toolResults(first.requests[3]).slice(stock.length).map(idOf)
  const covered = live.map((ref) => ({
    ref,
    conclusion: SECRET,
    evidenceQuote: 'export const ',
    noLongerDirectlyNeeded: true,
  }))
  for (const [i, item] of covered.entries()) item.evidenceQuote += `${'cdef'[i]}1 = lookUp`
  const inFork = [call('context_recall', { id: released }), bash('seq 10000 15000'), 'Looked.']
  const resumed = [
    bash(`cat ${original}`),
    call('context_checkpoint', submission([])),
    call('context_checkpoint', submission(covered, { now: true })),
    call('subagent_fork', { description: 'Look', prompt: 'Look.', run_in_background: false }),
    ...inFork,
  ]
  const { results, requests } = await drive({ home, resume: true, script: resumed })
  const later = await checkedReport()
  assert.deepEqual([later.sessions, later.results, later.usage.requests], [2, 17 + 3 + 1, 9 + requests.length])
  const tests = [before, later].map(({ families }) => families.find(({ name }) => name === 'test'))
  assert.deepEqual([later.recalls, tests[1].results, tests[1].recalled], [3, tests[0].results, 1])
  assert.equal(tests[1].savedChars, tests[0].savedChars - results[first.results.length].length)
  assert.deepEqual(later.checkpoints, { submitted: 2, valid: 1, released: 1, results: 4 })
  assert.equal(later.recalledAfterRelease, 1)

  const secretive = [
    bash(`yes ${SECRET} | head -3000 | cat -n # /home/${SECRET}`),
    call(SECRET),
    call('read', { file_path: SECRET }),
  ]
  // The first loses an escape code, and then reads like the second, which saved nothing.
  const alike = [bash("printf '\\033[1mok\\n'"), bash('echo ok')]
  await Promise.all([secretive, alike].map((script) => drive({ home, script })))
  const all = await checkedReport()
  assert.deepEqual([all.sessions, all.results, sessionIds(home).length], [4, 26, 3])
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
  const counters = (fields) =>
    JSON.stringify({ v: 2, asOf: Date.now(), activeAt: 1, counts: { 'result.count': 99 }, ...fields })
  const damage = [
    '{"v":1,"asOf',
    counters({ v: 3 }),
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
    /^[\d,]+ tokens kept out of context · All sessions \(4\)[\s\S]+\n {2}Tests +3 +[\d,]+ +33.3%\n/,
  )
})

test('a host at work removes the files of a session whose log was deleted, and the totals stay', async () => {
  const expected = statsOf(home)
  const id = sessionIds(home).find((one) => !readFileSync(ledgerPath(home, one), 'utf8').includes('"release"'))
  const [workspace] = readdirSync(join(home, 'sessions'))
  rmSync(join(home, 'sessions', workspace, id), { recursive: true })
  const counters = counterPath(home, `${id}.json`)
  writeFileSync(counters, JSON.stringify({ ...JSON.parse(readFileSync(counters)), activeAt: 1 }))
  writeFileSync(counterPath(home, 'swept'), '')
  utimesSync(counterPath(home, 'swept'), 1, 1)
  assert.deepEqual(statsOf(home, '--rebuild'), expected)
  await drive({ home, script: [bash(`while [ -e ${counters} ]; do sleep 0.1; done`)] })
  assert.throws(() => statSync(ledgerPath(home, id)), /ENOENT/)
  const after = statsOf(home, '--rebuild')
  assert.deepEqual([after.sessions, after.results, after.families], [5, expected.results + 1, expected.families])
})
