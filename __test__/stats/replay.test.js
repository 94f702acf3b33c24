// A replay of a session that stock DSH stored, against the same work done in the real host with the plugin.
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { storagePath } from '../../js/store/files.js'
import { sourceOf } from '../release/support/task.js'
import { bash, call, drive, HOSTS, MAIN_HOST, messagesOf, scratch, together, toolResults } from '../support/host.js'
import { pith, statsOf } from './command.js'
import { metered } from './provider.js'
import { prepareTask } from './task.js'

const cwd = scratch()
const read = (file) => call('read', { file_path: file })
const idle = (requests) => Array.from({ length: requests }, (_, step) => bash(`echo ${step}`))
const PARTS = Array.from('abcdefghijklmnopqrstuvwxyz0', (letter) => `part${letter}.js`)
for (const file of PARTS) writeFileSync(join(cwd, file), sourceOf(file.slice(0, 5), 240))

const WORK = [
  ...prepareTask(cwd).stockTurns.slice(0, -1),
  read('a.js'),
  bash('cat b.js'),
  bash('./make -k', { run_in_background: true }),
  (request) => call('job_output', { job_id: toolResults(request).at(-1).split(' ').at(-1), wait: true }),
  ...idle(10),
  together(...PARTS.slice(0, 4).map((file) => bash(`cat ${file}`))),
  ...idle(10),
]

/** Plays turns to a model that caches, and that answers the host's requests for a summary out of turn. */
async function record(turns, { settings, ...options }) {
  const waiting = [...turns]
  function next(request) {
    if (messagesOf(request).at(-1).text.includes('acting as a compaction engine')) return 'A summary of the work.'
    const turn = waiting.shift() ?? 'done'
    return typeof turn === 'function' ? turn(request) : turn
  }
  const { script, totals } = metered(Array(2 * turns.length + 1).fill(next))
  const home = scratch()
  if (settings) writeFileSync(join(home, 'pith.json'), JSON.stringify(settings))
  return { ...(await drive({ host: MAIN_HOST, cwd, home, script, ...options })), totals }
}

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs])

/** Holds the replay of one run to the other, and gives its figures. */
function compare(stock, ours, { settings = {}, within = 0.01 } = {}) {
  const home = scratch()
  cpSync(join(stock.home, 'sessions'), join(home, 'sessions'), { recursive: true })
  writeFileSync(join(home, 'pith.json'), JSON.stringify(settings))
  // The first save of a running plugin would sweep this away.
  const expired = storagePath(home, 'originals', '00000000-00000000.txt')
  mkdirSync(dirname(expired), { recursive: true })
  writeFileSync(expired, 'old')
  utimesSync(expired, 0, 0)
  const before = contentsOf(home)
  const { stdout, stderr, status } = pith(home, ['replay', '--json'])
  assert.deepEqual([status, stderr], [0, ''])
  assert.deepEqual(contentsOf(home), before)

  const replayed = JSON.parse(stdout)
  const figures = {
    'stock tokens': [replayed.net.stockTokens / stock.totals.tokens, 1],
    'saved share': [replayed.net.savedShare, 1 - ours.totals.tokens / stock.totals.tokens],
    'change in cost': [replayed.net.costChange, ours.totals.cost / stock.totals.cost - 1],
  }
  for (const [name, [estimate, truth]] of Object.entries(figures))
    assert.ok(Math.abs(estimate - truth) < within, `${name}: ${estimate} against ${truth}`)
  return replayed
}

const resultsByFamily = ({ families }) => Object.fromEntries(families.map(({ name, results }) => [name, results]))
const itemOf = ({ net }, item) => net.items.find(({ name }) => name === item)

const stockRuns = {}
for (const [host, { format }] of Object.entries(HOSTS)) {
  test(`format ${format}: a replay does to each result what the plugin then does in DSH ${host}`, async () => {
    const [stock, ours] = await Promise.all([record(WORK, { host, plugin: false }), record(WORK, { host })])
    stockRuns[host] = stock
    const replayed = compare(stock, ours)
    assert.deepEqual(resultsByFamily(replayed), resultsByFamily(statsOf(ours.home)))
    for (const family of ['test', 'reread', 'none']) assert.ok(resultsByFamily(replayed)[family], family)
    assert.deepEqual([replayed.results, replayed.stockChars], [stock.results.length, stock.results.join('').length])

    const { sessions, alreadyHandled } = JSON.parse(pith(ours.home, ['replay', '--json']).stdout)
    assert.deepEqual([sessions, alreadyHandled], [0, ours.results.length])
    assert.match(pith(scratch(), ['replay', join(ours.home, 'sessions')]).stdout, /^Nothing to replay\..* plugin: 1\./)
  })
}

test('the settings in force decide on automatic release, line numbers and reminders', async () => {
  const [releasing, reminding] = await Promise.all(
    [{ release: { auto: 'payback' }, readNumberEvery: 10 }, { archive: { noticeChars: 1000 } }].map(
      async (settings) => {
        const ours = await record(WORK, { settings })
        const [replayed, live] = [compare(stockRuns[MAIN_HOST], ours, { settings }), statsOf(ours.home)]
        assert.deepEqual(resultsByFamily(replayed), resultsByFamily(live))
        assert.equal(itemOf(replayed, 'reminders').savedTokens, itemOf(live, 'reminders').savedTokens)
        return replayed
      },
    ),
  )
  const { auto, numbers } = resultsByFamily(releasing)
  assert.ok(auto > 0 && numbers > 0 && itemOf(releasing, 'brokenCache').costChange > 0)
  assert.ok(itemOf(reminding, 'reminders').savedTokens < 0)
})

test('the report leads with tokens and cost, and names the overhead and the families', () => {
  const { stdout } = pith(stockRuns[MAIN_HOST].home, ['replay'])
  assert.match(stdout, /^[\d,]+ tokens would have been kept out of context.*\n.*\n\n-[\d.]+% estimated change in cost/)
  assert.match(stdout, /tool descriptions +-[\d,]+ +\+.*Files read again +\d/s)
})

test("a program's output is judged by the calls that it made", async () => {
  const run = (code) => call('run_code', { code, description: 'Run it' })
  const turns = [
    run("return (await tools.bash({ command: './cargo test', description: 'Test' })).stdout.text.repeat(2)"),
    run("return (await tools.read({ file_path: 'partg.js' })).lines.map(({ text }) => text.repeat(4)).join('\\n')"),
  ]
  const patch = [{ id: 'tools', config: { mode: 'ptc' } }]
  const [stock, ours] = await Promise.all([record(turns, { patch, plugin: false }), record(turns, { patch })])
  const replayed = compare(stock, ours)
  assert.deepEqual(resultsByFamily(replayed), resultsByFamily(statsOf(ours.home)))
  assert.deepEqual([replayed.families.length, resultsByFamily(replayed).none], [2, 1])
})

test('a fork counts its own requests, which carry what was saved of the results that it copied', async () => {
  const { home } = stockRuns[MAIN_HOST]
  const replay = () => JSON.parse(pith(home, ['replay', '--json']).stdout)
  const parent = replay()
  await record([read('c.js')], { plugin: false, home, resume: true, asOrphan: true })
  const both = replay()
  assert.deepEqual(
    [both.sessions, both.results, both.net.requests, resultsByFamily(both).reread],
    [2, parent.results + 1, parent.net.requests + 2, resultsByFamily(parent).reread + 1],
  )
  assert.ok(both.net.savedTokens - parent.net.savedTokens > (2 * 0.9 * parent.savedChars) / 4)
})

test("under a small window, the host's pruning and summaries wait until our context is as full", async () => {
  const patch = [
    { id: 'llm-deepseek', config: { models: [{ id: 'small', contextWindow: 131_072, maxTokens: 32_768 }] } },
    { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'small' } },
  ]
  // The host's meter and our estimate can reach the limit a request apart, so the work ends well after a batch.
  const turns = PARTS.map(read)
  const off = { release: { auto: 'off' } }
  const [stock, ours, without] = await Promise.all(
    [{ plugin: false }, {}, { settings: off }].map((options) => record(turns, { patch, ...options })),
  )
  assert.match(JSON.stringify(stock.requests), /tool result middle pruned.*A summary of the work/)
  const replayed = compare(stock, ours, { within: 0.05 })
  assert.ok(resultsByFamily(replayed).auto > 0 && itemOf(replayed, 'compaction').savedTokens < 0)
  assert.equal(resultsByFamily(compare(stock, without, { settings: off, within: 0.05 })).auto, undefined)
})
