// Stubs, the queue and checkpoints in the real DSH, across everything that can happen to a session.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, drive, dshPlugin, MAIN_HOST as host, sessionIds, toolNames } from '../support/host.js'
import {
  archive,
  checkpointIdOf,
  cover,
  play,
  readAll,
  statusesOf,
  submission,
  wait,
  workspace,
} from './support/task.js'

const FILES = { gone: 100, small: 70, covered: 135, alpha: 600, beta: 600, gamma: 600 }
const isStub = (result) => /^\[(archived|released) /.test(result)

/** Leaves one stub, one queued archive and one queued checkpoint ahead of a long history. */
function* setUp() {
  const ids = yield* readAll(...Object.keys(FILES))
  yield archive([ids.gone], { now: true })
  yield archive([ids.small])
  const state = { constraints: ['Keep the public names'] }
  const { last, results } = yield call('context_checkpoint', submission([cover(ids.covered, 'covered')], { state }))
  assert.match(last, /stay visible for now/)
  assert.deepEqual(results.slice(-9, -6).map(isStub), [true, false, false])
  return { ...ids, checkpoint: checkpointIdOf(last) }
}

/** Archives enough for the whole queue to pay back. */
function* drain(ids) {
  assert.match(
    (yield call('context_checkpoint')).last,
    new RegExp(`"${ids.checkpoint}".*Keep the public names.*"queued"`),
  )
  const { results } = yield archive([ids.alpha, ids.beta, ids.gamma])
  assert.ok(results.slice(0, 6).every(isStub))
  assert.ok(results[2].includes(ids.checkpoint))
  assert.match((yield call('context_recall', { id: ids.gone, pattern: 'gone42 ' })).last, /'gone', 42/)
}

test('they survive a restart and a fork, and the session loads without the plugin', async () => {
  let ids
  const { home, cwd } = await play(
    function* () {
      ids = yield* setUp()
    },
    { cwd: workspace(FILES) },
  )
  const [resume] = sessionIds(home)
  await play(
    function* () {
      const inherited = submission([cover(ids.alpha, 'alpha')], { previousCheckpoint: ids.checkpoint })
      assert.match((yield call('context_checkpoint', inherited)).last, /it is inherited/)
      yield* drain(ids)
    },
    { home, cwd, resume, asOrphan: true },
  )
  const { results: withPlugin } = await play(
    function* () {
      assert.deepEqual((yield* wait(1)).results.slice(0, 3).map(isStub), [true, false, false])
      yield* drain(ids)
    },
    { home, cwd, resume },
  )
  await dshPlugin(['remove', 'dsh-pith'], { host, home })
  const { results, requests } = await drive({ host, home, cwd, resume })
  assert.ok(toolNames(requests[0]).every((name) => !name.startsWith('context_')))
  assert.deepEqual(results, withPlugin)
})

test('a host killed in mid-batch loads again, and finishes the batch', async () => {
  const cwd = workspace({ alpha: 300, beta: 300, gamma: 300 })
  const { home, signal } = await play(
    function* () {
      const ids = yield* readAll('alpha', 'beta', 'gamma')
      yield* wait(1)
      yield call('die_in_next_batch')
      yield call('context_checkpoint', submission(Object.entries(ids).map(([name, id]) => cover(id, name))))
    },
    { cwd, mayFail: true },
  )
  assert.equal(signal, 'SIGKILL')
  const { results } = await drive({ host, home, cwd, resume: true, config: { enabled: false } })
  assert.deepEqual(results.slice(0, 3).map(isStub), [true, false, false])
  const mended = await drive({ host, home, cwd, resume: true })
  assert.deepEqual(mended.results.slice(0, 3).map(isStub), [true, true, true])
})

test("they survive the host's pruner, whose rewrite lets the queue go free", async () => {
  await play(
    function* () {
      const { early } = yield* readAll('early')
      const ids = yield* setUp()
      const doomed = submission([cover(early, 'early')], { previousCheckpoint: ids.checkpoint })
      const previousCheckpoint = checkpointIdOf((yield call('context_checkpoint', doomed)).last)
      const { results, last } = yield call('prune')
      assert.equal(last, '4')
      assert.deepEqual(results.slice(0, 5).map(isStub), [false, true, true, true, false])

      assert.match((yield call('context_checkpoint')).last, new RegExp(`"${early}":"not released"`))
      const changed = submission([cover(ids.alpha, 'alpha')], { previousCheckpoint })
      assert.match((yield call('context_checkpoint', changed)).last, /changed since it arrived/)
      assert.doesNotMatch(results[0], /early200 /)
      assert.deepEqual(statusesOf((yield archive([early], { now: true })).last), ['archived'])
      assert.match((yield call('context_recall', { id: early, pattern: 'early200 ' })).last, /'early', 200/)
    },
    { cwd: workspace({ ...FILES, early: 400 }) },
  )
})

test("they survive the host's compaction", async () => {
  let ids
  const { home, cwd } = await play(
    function* () {
      ids = yield* setUp()
    },
    { cwd: workspace({ ...FILES, late: 300 }) },
  )
  const patch = [{ id: 'compaction-basic', config: { thresholdRatio: 0.009, retainTokens: 100 } }]
  await drive({
    host,
    home,
    cwd,
    resume: true,
    patch,
    config: { release: { auto: 'off' } },
    script: () => ({ text: 'A summary.', usage: { prompt_tokens: 9000 } }),
  })
  await play(
    function* () {
      assert.match((yield archive([ids.alpha])).last, /not_found: compaction has already removed it/)
      for (const name of ['gone', 'small', 'covered']) {
        assert.match((yield call('context_recall', { id: ids[name], pattern: `${name}42 ` })).last, /', 42\)/)
      }
      const { late } = yield* readAll('late')
      yield* wait(2)
      const next = submission([cover(late, 'late')], { previousCheckpoint: ids.checkpoint })
      const { last, results } = yield call('context_checkpoint', next)
      assert.match(last, /Carried over, constraint: "Keep the public names"/)
      assert.ok(isStub(results.at(-4)))
    },
    { home, cwd, resume: true },
  )
})
