// Diffs, runs, JSON and other output that repeats the context.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gapsIn, idOf, markersIn, untagged } from './support/markers.js'
import { edit, read, shell, sourceLines, startSession, write } from './support/session.js'

const WORDS = ['amber', 'birch', 'cedar', 'delta', 'ember', 'fjord', 'grove', 'heath', 'inlet', 'jetty']
const prose = (from, count) =>
  Array.from(
    { length: count },
    (_, n) => `${[...`${from + n + 1000}`].map((digit) => WORDS[digit]).join(' ')} went into the notebook that day`,
  )

async function resultsOf(calls, config) {
  const session = await startSession({ config })
  for (const call of calls) await session.step(call)
  await session.stop()
  return session.results().map(untagged)
}
const lastOf = async (calls, config) => (await resultsOf(calls, config)).at(-1)
const assertWhole = async (calls) => assert.deepEqual(gapsIn(await lastOf(calls)), [])

const diffOf = (path, rows) =>
  shell('git diff', [
    `diff --git a/${path} b/${path}`,
    'index 1111111..2222222 100644',
    `--- a/${path}`,
    `+++ b/${path}`,
    `@@ -1,9 +1,${rows.length} @@`,
    ...rows,
  ])
const signed = (sign, lines) => lines.map((line) => sign + line)

test("in a diff only the model's own added lines fold, numbered as in the original", async () => {
  const [old, own, others] = [sourceLines(30, 'old'), sourceLines(40, 'own'), sourceLines(30, 'others')]
  const diff = diffOf('src/a.js', [
    ...signed(' ', old),
    ...signed('-', old),
    ...signed('+', own),
    ...signed('+', others),
  ])
  const result = await lastOf([read('src/a.js', [...old, ...others]), edit('src/a.js', old, own), diff])
  assert.deepEqual(gapsIn(result), ['lines 67-104: 38 lines added, as you wrote them'])
  assert.deepEqual(diff.output.split('\n').slice(66, 104), signed('+', own.slice(1, -1)))
  for (const row of [...signed(' ', old), ...signed('-', old), ...signed('+', others)]) assert.ok(result.includes(row))

  await assertWhole([diff, diff])
  await assertWhole([write('src/b.js', own), diff])
  await assertWhole([edit('src/a.js', old, own, new Error('not found')), diff])
  const undone = await lastOf([write('src/a.js', own), edit('src/a.js', [own[20]], ['changed']), diff])
  assert.ok(undone.includes(`+${own[20]}\n`), undone)
})

test('an identical result is one reference, which names a source that has no id line by its call', async () => {
  const [long, short] = [shell('./notes', prose(0, 100)), shell('./notes --today', prose(500, 20))]
  const [, second, , fourth] = await resultsOf([long, long, short, short])
  const [longId, shortId] = [long, short].map(({ output }) => idOf(output))
  assert.equal(second, `[... output identical to #${longId}; context_recall id ${longId} returns it ...]\n`)
  assert.match(fourth, new RegExp(`identical to #${shortId} \\(bash ./notes --today\\)`))
})

test('a screen that scrolls points to the last one, and a line that has gone is stated', async () => {
  const screens = [prose(0, 100), prose(10, 100), prose(20, 100).toSpliced(50, 1)].map((rows) =>
    shell('./screen', rows),
  )
  const [, second, third] = await resultsOf(screens)
  const [firstId, secondId] = screens.map(({ output }) => idOf(output))
  assert.deepEqual(gapsIn(second), [`lines 2-89 same as lines 12-99 of #${firstId}`])
  assert.deepEqual(
    gapsIn(third).map((words) => words.replace(' (bash ./screen)', '')),
    [
      `lines 2-49 same as lines 12-59 of #${secondId}`,
      `not here: 1 more line of #${secondId}`,
      `lines 52-88 same as lines 63-99 of #${secondId}`,
    ],
  )
})

test('a rerun keeps its failures, its totals and its status, also where a pipe hides the exit code', async () => {
  const failure = ['not ok 3 - adds two numbers', ...prose(300, 20), "  error: 'expected 4 but got 5'"]
  const totals = ['# tests 3', '# pass 2', '# fail 1']
  const tap = ['TAP version 13', 'ok 1 - starts', 'ok 2 - stops', ...failure, '1..3', ...totals]
  for (const call of [
    shell('node --test', tap, { status: '[exit code: 1]' }),
    shell('node --test | tail -n 99', tap),
  ]) {
    const [first, second] = await resultsOf([call, call])
    assert.equal(second, first)
    assert.ok(second.includes(failure.join('\n')))
  }
})

test('JSON is whole, or one reference that is JSON too', async () => {
  const listOf = (rows) => shell('./list --json', JSON.stringify(rows, null, 1).split('\n'))
  const [same, grown] = [listOf(prose(0, 100)), listOf(prose(0, 101))]
  const [, second, third] = await resultsOf([same, same, grown])
  const { _pith, id } = JSON.parse(second)
  assert.deepEqual({ _pith, id }, { _pith: 'repeat', id: idOf(same.output) })
  assert.equal(third, grown.output)
})

test('what was cut away is no source, and a cut result keeps one banner and the numbers of its original', async () => {
  const config = { thresholdChars: 6000 }
  const long = shell('./notes', prose(0, 1000))
  const middle = shell('./notes --middle', prose(450, 60))
  assert.equal(await lastOf([long, middle], config), middle.output)

  const result = await lastOf([shell('./notes --end', prose(960, 40)), long], config)
  assert.equal(markersIn(result).filter((words) => words.includes('context_recall')).length, 1)
  const [first, last, from] = gapsIn(result)
    .find((words) => words.includes('same as'))
    .match(/\d+/g)
    .map(Number)
  assert.ok(first > 960 && last <= 1000 && first - from === 960, result)
})

test('protected tools and results with images are left alone', async () => {
  const output = prose(0, 100).join('\n')
  const image = { type: 'image', attachment: { id: 'picture' } }
  for (const name of ['grep', 'skill', 'subagent']) await assertWhole([0, 1].map(() => ({ name, args: {}, output })))
  await assertWhole(
    [0, 1].map(() => ({ name: 'mcp__shot', args: {}, output: [{ type: 'text', text: output }, image] })),
  )
})
