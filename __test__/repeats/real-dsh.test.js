// Say it once, in the real DSH with its own tools, pruner and log.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, call, converse, MAIN_HOST, scratch, together, toolResults } from '../support/host.js'
import { gapsIn, markersIn, untagged } from './support/markers.js'
import { sourceLines } from './support/session.js'

const host = MAIN_HOST
const FILE = sourceLines(200)
const ADDED = sourceLines(30, 'added')
const UNCHANGED = ['lines 1-200 unchanged since your last read (were 1-200)']
/** What the web chat asks of a read before it draws the card. */
const CARD = /^<path>[^\n]*<\/path>\n<type>file<\/type>\n<content>\n[\s\S]*\n<\/content>$/
/** DSH 0.2 compacts this window at 32,768 tokens. */
const SMALL_WINDOW = [
  { id: 'llm-deepseek', config: { models: [{ id: 'small', contextWindow: 131_072, maxTokens: 32_768 }] } },
  { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'small' } },
]
const FAILING = `const { test } = require('node:test')
const assert = require('node:assert')
for (let n = 0; n < 40; n++) test('passes ' + n, () => {})
test('adds two numbers', () => assert.equal(2 + 3, 4, 'the sum is off by one'))
`

const read = (file_path) => call('read', { file_path })
const edit = (before, after) => call('edit', { file_path: 'a.js', old_string: before, new_string: after })

function workspace(files) {
  const cwd = scratch()
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(cwd, name), `${lines.join('\n')}\n`)
  return cwd
}

test('re-reads, a diff and a rerun, in one session, after a restart and in a fork', async () => {
  const cwd = workspace({ 'a.js': FILE, 'old.js': FILE, 'b.js': sourceLines(200, 'b'), 'sum.test.cjs': [FAILING] })
  function* task() {
    yield read('a.js')
    yield edit(`${FILE[99]}\n`, `${FILE[99]}\n// inserted\n`)
    const inserted = (yield read('a.js')).last
    assert.match(inserted, CARD)
    assert.match(inserted, /\n101: \/\/ inserted\n/)
    assert.deepEqual(gapsIn(inserted), [
      'lines 1-96 unchanged since your last read (were 1-96)',
      'lines 105-201 unchanged since your last read (were 104-200)',
    ])

    assert.match((yield edit(`${FILE.slice(149, 154).join('\n')}\n`, '')).last, /updated successfully/)
    assert.deepEqual(gapsIn((yield read('a.js')).last), [
      'lines 1-147 unchanged since your last read (were 1-147)',
      '5 lines removed here since your last read',
      'lines 154-196 unchanged since your last read (were 159-201)',
    ])

    yield edit(FILE[49], '// mended')
    yield bash('cp old.js a.js')
    const reverted = (yield read('a.js')).last
    for (const line of [50, 150, 154]) assert.ok(reverted.includes(`\n${line}: ${FILE[line - 1]}\n`), reverted)
    assert.ok(gapsIn(reverted).includes('1 line removed here since your last read'), reverted)

    yield edit(FILE[9], [FILE[9], ...ADDED].join('\n'))
    assert.deepEqual(gapsIn((yield bash('git --no-pager diff --no-index old.js a.js | cat')).last), [
      'lines 10-37: 28 lines added, as you wrote them',
    ])

    assert.match((yield edit('absent', 'present')).last, /not found/)
    assert.deepEqual(markersIn((yield read('a.js')).last), [])

    for (const command of ['node --test sum.test.cjs', 'node --test sum.test.cjs | tail -n 90']) {
      yield bash(command)
      const { last } = yield bash(command)
      for (const evidence of [/adds two numbers/, /the sum is off by one/, /pass 40/, /fail 1/])
        assert.match(last, evidence)
      assert.equal(last.endsWith('[exit code: 1]'), !command.includes('|'))
    }

    const [whole, again] = (yield together(read('b.js'), read('b.js'))).results.slice(-2)
    assert.deepEqual([markersIn(whole), gapsIn(again)], [[], UNCHANGED])
    yield bash('true')
  }
  const { home } = await converse(task(), { host, cwd })
  assert.ok(readFileSync(join(cwd, 'a.js'), 'utf8').includes(ADDED[29]))

  for (const asOrphan of [false, true]) {
    function* later() {
      const { last } = yield bash(`cat b.js${asOrphan ? ' | cat' : ''}`)
      assert.deepEqual(gapsIn(last), UNCHANGED)
      const [, id] = /context_recall id (\w+)/.exec(last)
      assert.match((yield call('context_recall', { id, lines: '77-77' })).last, /const b77 =/)
      return 'checked'
    }
    assert.equal((await converse(later(), { host, home, cwd, resume: true, asOrphan })).seen, 'checked')
  }
})

/** Fills the window, and passes the host's threshold in the step that reads the first file again. */
async function overfill(config) {
  const names = ['b', 'c', 'd', 'e', 'f']
  const cwd = workspace({
    'a.js': FILE,
    ...Object.fromEntries(names.map((name) => [`${name}.js`, sourceLines(500, name)])),
  })
  function* task() {
    const first = (yield read('a.js')).last
    for (const name of names.slice(0, 3)) yield read(`${name}.js`)
    for (let idle = 0; idle < 4; idle++) yield bash(`echo ${idle}`)
    const { results } = yield together(read('a.js'), read('e.js'), read('f.js'))
    return { first, source: results[0], again: results.at(-3), others: results.slice(1, 4) }
  }
  return converse(task(), { host, cwd, config, patch: SMALL_WINDOW })
}

test('a re-read whose source the host prunes is restored before it is first sent', async () => {
  const { seen, requests } = await overfill({ release: { auto: 'off' } })
  assert.match(seen.source, /tool result middle pruned/)
  assert.equal(untagged(seen.again), untagged(seen.first))
  assert.deepEqual(
    requests
      .flatMap(toolResults)
      .flatMap(gapsIn)
      .filter((words) => words.includes('unchanged')),
    [],
  )
})

test('making room spares the source of a recent marker', async () => {
  const { seen } = await overfill()
  assert.ok(seen.others.some((result) => result.startsWith('[archived ')))
  assert.equal(seen.source, seen.first)
  assert.deepEqual(gapsIn(seen.again), UNCHANGED)
})
