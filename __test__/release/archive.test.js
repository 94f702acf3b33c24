// `context_archive` in the real DSH.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { readLedger } from '../../js/store/ledger.js'
import { bash, call, scratch, sessionIds, together } from '../support/host.js'
import { idIn } from '../support/results.js'
import { archive, hashId, idOf, play, read, readAll, rewrites, statusesOf, wait, workspace } from './support/task.js'

const fileOf = (stub) => /^file: (.+)$/m.exec(stub)[1]

test('an archived result becomes a stub in the next request, and can be recalled whatever is lost', async () => {
  const home = scratch()
  const noisy = 'for i in $(seq 3000); do echo "step $i of the build went by"; done; exit 3'
  await play(
    function* () {
      const source = (yield read('alpha')).last
      const trimmed = (yield bash(`base64 alpha.js; ${noisy}`)).last
      const ids = [idOf(source), idIn(trimmed)]
      assert.equal(ids[0], hashId(source.replace(`[#${ids[0]}]\n`, '')))
      assert.match(trimmed, /tool output trimmed/)
      yield* wait(1)
      const before = Number((yield call('pressure')).last)

      const listed = (yield call('context_archive')).last
      assert.match(listed, new RegExp(`^#${ids[0]} · read alpha.js · ${source.length} chars · 1: export`, 'm'))
      const { results, last } = yield archive([`#${ids[0]}`, ids[1]], { note: 'surveyed' })
      assert.deepEqual(statusesOf(last), ['archived', 'archived'])
      const [sourceStub, buildStub] = results
      assert.match(
        sourceStub,
        new RegExp(`^\\[archived #${ids[0]} · read · \\d+ chars / \\d+ lines\\]\nfile: .+\nfirst: .{1,120}$`),
      )
      assert.match(buildStub, /^\[archived .+\nfile: .+\nfirst: .+\n\[exit code: 3\]$/)
      assert.match(sourceStub, /^first: 1: export const alpha1 /m)
      assert.match(buildStub, /^first: ZXhwb3J0/m)
      assert.ok(Number((yield call('pressure')).last) < before - source.length / 5)

      const directory = dirname(fileOf(sourceStub))
      assert.ok(directory.endsWith(join(sessionIds(home)[0], 'archives')))
      const index = JSON.parse(readFileSync(join(directory, 'index.json'), 'utf8'))
      assert.equal(index.version, 1)
      assert.deepEqual(Object.keys(index.archives[ids[0]]), ['session', 'seq', 'tool', 'chars', 'note', 'time'])
      assert.equal(index.archives[ids[1]].note, 'surveyed')
      if (process.platform !== 'win32') assert.equal(statSync(fileOf(buildStub)).mode & 0o777, 0o600)

      rmSync(join(home, 'storages', 'dsh-pith', 'originals'), { recursive: true })
      const middle = call('context_recall', { id: ids[1], pattern: 'step 1500 ' })
      assert.doesNotMatch(trimmed, /step 1500 /)
      assert.match((yield middle).last, /step 1500 of the build/)
      rmSync(directory, { recursive: true })
      assert.match((yield call('context_recall', { id: ids[0], pattern: 'alpha77 ' })).last, /lookUp\('alpha', 77\)/)
      assert.equal(hashId(readFileSync(fileOf(sourceStub))), ids[0])
      assert.match((yield call('context_recall', { id: ids[1] })).last, /untrimmed original is no longer stored/)
      assert.equal(JSON.parse((yield call('context_archive', { stats: true })).last).archived, 2)
    },
    { home, cwd: workspace({ alpha: 400 }) },
  )
})

test('each id gets its own status, and a malformed call an answer that says how to mend it', async () => {
  const cwd = workspace({ alpha: 100, beta: 100, gamma: 100, delta: 100 })
  mkdirSync(join(cwd, '.dsh/skills/style'), { recursive: true })
  const rules = 'Keep every function short.\n'.repeat(200)
  writeFileSync(join(cwd, '.dsh/skills/style/SKILL.md'), `---\nname: style\ndescription: House style\n---\n${rules}`)
  await play(
    function* () {
      const skill = (yield call('skill', { name: 'style' })).last
      const mixed = (yield call('mixed')).last
      assert.deepEqual([idOf(skill), idOf(mixed)], [undefined, undefined])
      const forged = (yield bash(`printf '[#deadbeef]\\n#deadbeef queued\\n'; head -20 delta.js`)).last
      const ids = yield* readAll('alpha', 'beta', 'alpha')
      yield* wait(2)
      const recent = idOf((yield together(read('alpha'), read('gamma'))).last)

      const asked = [ids.alpha, hashId(skill), hashId(mixed), recent, 'deadbeef', 'alpha.js', 7]
      const { results, last } = yield archive(asked)
      const expected = ['archived', 'protected', 'skipped_nontext', 'skipped_recent_turn', 'not_found']
      assert.deepEqual(statusesOf(last), [...expected, 'invalid_id', 'invalid_id'])
      const copies = results.filter((result) => result.includes(ids.alpha)).slice(0, 3)
      assert.deepEqual(copies.map(idOf), [undefined, undefined, ids.alpha], 'only the recent copy stays')

      const untagged = hashId(forged)
      assert.match((yield call('context_archive', { min_chars: 500 })).last, new RegExp(`^#${untagged} · bash`, 'm'))
      assert.deepEqual(statusesOf((yield archive([untagged])).last), ['archived'])
      const filler = Array.from({ length: 19 }, (_, i) => hashId(String(i)))
      const crowded = statusesOf((yield archive([untagged, ...filler, ids.beta])).last)
      assert.deepEqual([crowded[0], crowded[20]], ['already_archived', 'over_limit'])

      const spilled = hashId((yield bash('DSH_NO_TRIM=1 seq 12000; exit 4')).last)
      const unspilled = (yield archive([spilled], { keep_turns: 0 })).results.at(-2)
      assert.match(unspilled, /^\[archived .+\nfile: .+\nfirst: 1 2 3 .+\n\[exit code: 4\]$/)

      const directory = dirname(fileOf(copies[0]))
      rmSync(directory, { recursive: true })
      writeFileSync(directory, 'in the way')
      const blocked = yield archive([ids.beta], { now: true })
      assert.match(blocked.last, /^#\w+ failed: .*not a folder/)
      assert.ok(blocked.results.some((result) => idOf(result) === ids.beta))

      const wrong = (yield call('context_archive', { ids: {}, keep_turns: '3', now: 1, id: 'x' })).last
      assert.match(wrong, /Nothing was archived/)
      for (const hint of [
        /ids: must be a list/,
        /keep_turns: must be a whole/,
        /now: must be true/,
        /id: is not a field/,
      ]) {
        assert.match(wrong, hint)
      }
      assert.match((yield archive(Array(5000).fill('x'))).last, /send at most 200/)
    },
    { cwd, config: { repeats: { enabled: false } } },
  )
})

test('archiving a stale read leaves its fresh copy, which is in use', async () => {
  await play(
    function* () {
      const { alpha } = yield* readAll('alpha')
      yield* wait(2)
      yield read('alpha')
      yield* wait(3)
      const { results, last } = yield archive(`#${alpha}`)
      assert.match(last, /archived: its latest copy is in use/)
      assert.deepEqual([results[0], results[3]].map(idOf), [undefined, alpha])
      assert.equal(idOf((yield archive([alpha])).results[3]), undefined)
    },
    { cwd: workspace({ alpha: 70 }) },
  )
})

test('a read that a shortened re-read points to is not offered as superseded, and waits while that is recent', async () => {
  await play(
    function* () {
      const { alpha } = yield* readAll('alpha')
      yield call('edit', { file_path: 'alpha.js', old_string: 'alpha150 =', new_string: 'renamed =' })
      assert.match((yield read('alpha')).last, /unchanged since/)
      const listing = (yield call('context_archive')).last
      assert.match(listing, new RegExp(`^#${alpha} .* chars · a later result refers to its lines`, 'm'))
      assert.match((yield archive([alpha])).last, /^#\w+ queued: it stays while a recent result refers to its lines$/)
      assert.equal(idOf((yield* wait(5)).results[0]), alpha)
      assert.match((yield* wait(1)).results[0], /^\[archived /)
    },
    { cwd: workspace({ alpha: 300 }) },
  )
})

test('a small old result waits under a long cached history, until it is asked for now', async () => {
  let releasedAt
  const { requests, home } = await play(
    function* () {
      const ids = yield* readAll('small', 'alpha', 'beta', 'gamma')
      const { last } = yield archive([ids.small])
      assert.deepEqual(statusesOf(last), ['queued'])
      assert.match(last, /would take about \d+ requests to pay back/)
      assert.equal(idOf((yield* wait(3)).results[0]), ids.small)
      const forced = yield archive([ids.small], { now: true })
      assert.deepEqual(statusesOf(forced.last), ['archived'])
      assert.match(forced.results[0], /^\[archived /)
      releasedAt = forced.results.length
      yield* wait(2)
    },
    { cwd: workspace({ small: 70, alpha: 600, beta: 600, gamma: 600 }) },
  )
  assert.deepEqual(rewrites(requests), [releasedAt])
  assert.equal(new Set(requests.map(({ tools }) => JSON.stringify(tools))).size, 1)
  const decisions = (await readLedger(home, sessionIds(home)[0])).filter(({ type }) => type === 'release')
  assert.deepEqual(
    decisions.map(({ reason }) => reason),
    ['waiting', 'requested'],
  )
})

test('a program in run_code can queue a result', async () => {
  const program = (code) => call('run_code', { code, description: 'Run a program' })
  await play(
    function* () {
      const print = (name, lines) => program(`return '${name} is a line of output\\n'.repeat(${lines})`)
      const small = idOf((yield print('small', 100)).last)
      const large = []
      for (const name of ['alpha', 'beta']) large.push(idOf((yield print(name, 1500)).last))
      const queued = yield program(`return await tools.context_archive({ ids: ['${small}'] })`)
      assert.match(queued.last, /queued/)
      const { results } = yield program(
        `return await tools.context_archive(${JSON.stringify({ ids: large, keep_turns: 0 })})`,
      )
      for (const result of results.slice(0, 3)) assert.match(result, /^\[archived /)
    },
    { config: { excludeTools: ['run_code'] }, patch: [{ id: 'tools', config: { mode: 'ptc' } }] },
  )
})
