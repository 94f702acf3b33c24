// One headless task that trims, is reminded, archives and checkpoints; then its session restarted, forked and
// opened by stock DSH.
import assert from 'node:assert/strict'
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pith, statsOf } from '../../stats/command.js'
import { writeBuild } from '../../support/build-log.js'
import {
  bash,
  call,
  converse,
  drive,
  dshPlugin,
  HOSTS,
  messagesOf,
  scratch,
  together,
  toolNames,
} from '../../support/host.js'
import { idIn } from '../../support/results.js'
import { lines } from '../../support/text.js'
import { assertHolds, assertTrimmed, oncePerHost, recall } from './shared.js'

const FILES = ['archived', 'covered', 'kept']
const WAITS = 8

const lineOf = (name, n) => `export const ${name}${n} = lookUp('${name}', ${n})`
const delegate = (tool, prompt) => call(tool, { description: 'Look it up', prompt, run_in_background: false })
const idLineIn = (result) => /^\[#([0-9a-f]+)\]$/m.exec(result)[1]
const remindersIn = (request) =>
  messagesOf(request).filter(({ role, text }) => role === 'user' && text.includes('context_archive'))

const checkpointOf = (ref) => ({
  state: {
    ...Object.fromEntries(['subgoal', 'nextStep', 'changes', 'validation'].map((field) => [field, 'Survey'])),
    ...Object.fromEntries(['constraints', 'hypotheses', 'findings', 'unresolved'].map((field) => [field, []])),
  },
  covered: [
    { ref, conclusion: 'It only wraps lookUp', evidenceQuote: lineOf('covered', 2), noLongerDirectlyNeeded: true },
  ],
  retain: [],
  previousCheckpoint: null,
  now: true,
})

const first = oncePerHost(async (on) => {
  const cwd = scratch()
  const env = { TMPDIR: scratch() }
  const build = writeBuild(cwd)
  for (const name of FILES)
    writeFileSync(
      join(cwd, `${name}.js`),
      lines(600, (at) => lineOf(name, at + 1)),
    )
  function* task() {
    const { results: arrived } = yield together(
      bash(build.command),
      ...FILES.map((name) => call('read', { file_path: `${name}.js` })),
    )
    const [archived, covered] = arrived.slice(1).map(idLineIn)
    let request
    for (let step = 0; step < WAITS; step++) ({ request } = yield bash(`echo ${step}`))
    yield call('context_archive', { ids: [archived], now: true })
    const end = yield call('context_checkpoint', checkpointOf(covered))
    return { arrived, ids: { trimmed: idIn(arrived[0]), archived, covered }, reminded: request, end }
  }
  const { home, seen } = await converse(task(), { ...on, cwd, env, config: { archive: { noticeChars: 20_000 } } })
  for (const name of readdirSync(env.TMPDIR)) rmSync(join(env.TMPDIR, name), { recursive: true })
  return { ...seen, build, again: { ...on, home, cwd, env, resume: true } }
})

function* recallEach({ trimmed, archived, covered }) {
  const { results } = yield together(recall(trimmed, '1700'), recall(archived, '295-305'), recall(covered, '295-305'))
  return results.slice(-3)
}

function assertRecalled(pages, build) {
  for (const [index, line] of [build.lines[1699], lineOf('archived', 300), lineOf('covered', 300)].entries()) {
    assertHolds(pages[index], line)
  }
}

const restarted = oncePerHost(async (on) => {
  const { ids, again } = await first(on)
  function* task() {
    const own = yield* recallEach(ids)
    yield delegate('subagent_fork', 'inFork')
    yield delegate('subagent', 'inSubagent')
    return own
  }
  const children = { inFork: recallEach(ids), inSubagent: recallEach(ids) }
  const { seen, seenBy } = await converse(task(), { ...again, children })
  return { ...seenBy, own: seen }
})

export const TASK_FEATURES = {
  async Trim(on) {
    const { arrived, build } = await first(on)
    assertTrimmed(arrived[0], build.error, /\n\[exit code: 2\]$/)
  },

  async Reminder(on) {
    const { reminded, end } = await first(on)
    assert.equal(remindersIn(reminded).length, 1)
    assert.deepEqual(remindersIn(end.request), [])
    assert.ok(messagesOf(end.request).every(({ role, text }) => role !== 'user' || text !== ''))
  },

  async Archive(on) {
    const { arrived, ids, end } = await first(on)
    assert.ok(end.results[1].startsWith(`[archived #${ids.archived} · read · `), end.results[1])
    assert.equal(end.results[3], arrived[3])
  },

  async Checkpoint(on) {
    const stub = (await first(on)).end.results[2]
    assertHolds(stub, 'It only wraps lookUp')
    assert.ok(stub.length < 1000)
  },

  async 'Recall after a restart'(on) {
    assertRecalled((await restarted(on)).own, (await first(on)).build)
  },

  async "Recall in a subagent's fork"(on) {
    const { inFork, inSubagent } = await restarted(on)
    assertRecalled(inFork, (await first(on)).build)
    assert.doesNotMatch(inSubagent.join(), /lookUp|Building/)
  },

  async 'Recall and archive in a fork with no named parent'(on) {
    const { ids, again, build } = await first(on)
    function* task() {
      const inherited = yield* recallEach(ids)
      const { results } = yield call('context_archive', { ids: [ids.trimmed], now: true })
      return { inherited, stub: results[0], archived: yield* recallEach(ids) }
    }
    const { seen } = await converse(task(), { ...again, asOrphan: true })
    assert.ok(seen.stub.startsWith(`[archived #${ids.trimmed} · bash · `), seen.stub)
    for (const pages of [seen.inherited, seen.archived]) assertRecalled(pages, build)
  },

  async '`stats` and `doctor` from stored logs'(on) {
    await restarted(on)
    const { home } = (await first(on)).again
    const live = statsOf(home)
    assert.ok(live.results > WAITS && live.unreadableSessions === 0)
    assert.deepEqual(statsOf(home, '--rebuild'), live)
    assert.match(pith(home, ['doctor']).stdout, new RegExp(`^ok +features: .*format ${HOSTS[on.host].format}`, 'm'))
  },

  async 'Reload without the plugin'(on) {
    const { again, end } = await first(on)
    await dshPlugin(['remove', 'dsh-pith'], again)
    const { requests, results } = await drive(again)
    assert.ok(!toolNames(requests[0]).includes('context_recall'))
    assert.deepEqual(results.slice(0, end.results.length), end.results)
  },
}
