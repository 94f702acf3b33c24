// What is released unasked, and what is spared.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { planRelease } from '../../js/release/queue.js'
import { startHistory } from './support/history.js'

/** So full that everything that may go is needed. */
const full = (session) => session.going({ usedTokens: 1e6, limitTokens: 1e6 })
const superseded = ({ history, namesOf }) =>
  namesOf(history.entries.filter((entry) => entry.superseded).map((entry) => ({ entry })))

test('a result is superseded once its lines are read or written, or its command is run, again', () => {
  const session = startHistory()
  session.read('page', 'a.js', { offset: 10, limit: 20 })
  session.read('whole', 'a.js')
  session.read('part', 'a.js', { offset: 5, limit: 5 })
  session.read('unreadable', 'a.js', {}, { failed: true })
  session.read('far page', 'big.js', { offset: 900, limit: 50 })
  session.read('capped', 'big.js', {}, { text: '(Output capped. Showing lines 1-800. Use offset=801 to continue.)' })
  session.read('overwritten', 'b.js')
  session.add('write', 'write', { file_path: 'b.js' })
  session.run('red', 'npm test', { failed: true })
  session.run('green', 'npm test')
  session.add('elsewhere', 'bash', { command: 'npm test', workdir: 'web' })
  for (const poll of ['first poll', 'second poll']) session.add(poll, 'job_output', { job_id: 'j1' })
  assert.deepEqual(superseded(session), ['page', 'overwritten', 'red'])
})

test('nothing goes below the limit; at it, spent results go first, then the old and large, until there is room', () => {
  const session = startHistory()
  session.read('old and small', 'a.js', {}, { chars: 1000 })
  session.read('old and large', 'b.js', {}, { chars: 40_000 })
  session.wait(10)
  session.read('newer and large', 'c.js', {}, { chars: 40_000 })
  session.read('superseded', 'd.js', {}, { chars: 1000 })
  session.read('again', 'd.js', {}, { chars: 1001 })
  session.run('log', 'make', { chars: 1000 })
  session.wait(3)
  const going = (usedTokens, limitTokens) => session.going({ usedTokens, limitTokens })
  assert.deepEqual(going(19_999, 20_000), [])
  assert.deepEqual(going(1000, 1000), ['superseded', 'log'])
  assert.deepEqual(going(20_000, 20_000), ['old and large', 'superseded', 'log'])
  assert.deepEqual(going(50_000, 20_000), [], 'no batch would be enough')
})

test('protected kinds, instructions, open failures, files in use and recent results are spared', () => {
  const session = startHistory()
  for (const tool of ['skill', 'ask_user_question', 'exit_plan_mode', 'subagent']) session.add(tool, tool, {})
  session.add('picture', 'read_image', {}, { textOnly: false })
  session.read('instructions', '/app/AGENTS.md')
  session.read('in use', '/app/src/a.js')
  session.run('in use, by the shell', "sed -n '1,200p' src\\b.js")
  session.read('left behind', '/app/src/c.js')
  session.run('mended', 'npm test', { failed: true })
  session.run('green', 'npm test', { chars: 100 })
  session.run('open failure', 'npm run lint', { failed: true })
  session.add('poll', 'job_output', {}, { failed: true, running: true })
  session.wait(30)
  session.edit('src/a.js')
  session.add('patch', 'apply_patch', { patch: '*** Update File: src/b.js\n' }, { chars: 20 })
  session.run('recent', 'git diff')
  assert.deepEqual(full(session), ['left behind', 'mended', 'poll'])
})

test('a source stays while a recent result points to it, through any number of others', () => {
  const session = startHistory()
  session.run('first', 'git diff')
  session.run('second', 'git diff', { sources: ['first'] })
  session.run('unrelated', 'git log')
  session.wait(30)
  session.run('third', 'git diff', { sources: ['second'], chars: 200 })
  session.wait(4)
  assert.deepEqual(full(session), ['unrelated'])
  session.wait(4)
  assert.deepEqual(full(session), ['first', 'second', 'unrelated'])
})

test("the model's own order for a source waits too, and with `now` only until the pointer has been sent", () => {
  const session = startHistory()
  const source = session.read('source', 'a.js')
  session.wait(10)
  session.read('pointer', 'a.js', {}, { sources: ['source'], chars: 200 })
  const asking = (now) => ({ asked: new Map([[source, { request: session.history.requests, now }]]) })
  assert.deepEqual(session.going(asking(true)), [])
  session.wait(1)
  assert.deepEqual(session.going(asking(true)), ['source'])
  assert.deepEqual(session.namesOf(planRelease(session.history, session.settings, asking(false)).pointedTo), ['source'])
  session.wait(7)
  assert.deepEqual(session.going(asking(false)), ['source'])
})

test('`payback` releases what is stale, and waits longer for a file that is yet to be edited', () => {
  const session = startHistory({ release: { auto: 'payback' } })
  const work = (requests) => Array.from({ length: requests }, (_, i) => session.run('step', `echo ${i}`, { chars: 4 }))
  session.wait(60)
  session.read('unedited', 'a.js', {}, { chars: 20_000 })
  session.read('edited', 'b.js', {}, { chars: 20_000 })
  session.edit('b.js')
  session.run('log', 'make', { chars: 20_000 })
  work(2)
  assert.deepEqual(session.going(), [])
  work(2)
  assert.deepEqual(session.going(), ['edited', 'log'])
  work(12)
  assert.deepEqual(session.going(), ['edited', 'log'])
  work(1)
  assert.deepEqual(session.going(), ['unedited', 'edited', 'log'])
})

test('a file that was read for an earlier prompt no longer waits for an edit', () => {
  const session = startHistory({ release: { auto: 'payback' } })
  session.wait(60)
  session.read('unedited', 'a.js')
  session.wait(3)
  assert.deepEqual(session.going(), ['unedited'])
})

test('a young session counts on only half as many requests as it has had', () => {
  const session = startHistory({ release: { auto: 'payback' } })
  session.run('log', 'make', { chars: 80_000 })
  session.add('rules', 'skill', {}, { chars: 20_000 })
  session.wait(22)
  assert.deepEqual(session.going(), [])
  session.wait(6)
  assert.deepEqual(session.going(), ['log'])
})

for (const config of [{ release: { auto: 'off' } }, { archive: { enabled: false }, release: { auto: 'payback' } }]) {
  test(`${JSON.stringify(config)} leaves it all to the model`, () => {
    const session = startHistory(config)
    session.run('log', 'make', { chars: 80_000 })
    session.wait(100)
    assert.deepEqual([session.going(), full(session)], [[], []])
  })
}

test("the model's queue goes near the host's limit, even far under release.pressure", () => {
  const session = startHistory()
  session.apply({ type: 'model', provider: 'any', windowTokens: 131_072 })
  const asked = new Map([[session.run('small', 'ls', { chars: 2000 }), { request: 9, now: false }]])
  session.add('rules', 'skill', {}, { chars: 80_000 })
  session.wait(10)
  assert.deepEqual(session.going({ asked, limitTokens: 32_768, usedTokens: 29_000 }), [])
  assert.deepEqual(session.going({ asked, limitTokens: 32_768, usedTokens: 30_000 }), ['small'])
})
