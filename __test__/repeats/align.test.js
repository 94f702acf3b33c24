// Comparing lines, on both engines. PITH_FUZZ_RUNS and PITH_FUZZ_SEED make it a fuzzer.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import * as twin from '../../js/engine/fallback/index.js'
import { loadAddon } from '../../js/engine/loader.js'
import { nativeEngine } from '../../js/engine/native.js'
import { check, joined, ROUGH } from '../engine/arbitraries.js'

delete process.env.DSH_PITH_ENGINE
const { addon, reason } = loadAddon()
assert.ok(addon, reason)
const native = nativeEngine(addon)

function checkPair(text, sources) {
  const found = native.alignLines(text, sources)
  assert.deepEqual(twin.alignLines(text, sources), found)
  const lines = text.split('\n')
  for (const [index, runs] of found.entries()) {
    const source = sources[index].split('\n')
    let next = { at: 0, from: 0 }
    for (const { at, from, count } of runs) {
      assert.ok(count > 0 && at >= next.at && from >= next.from)
      assert.deepEqual(lines.slice(at, at + count), source.slice(from, from + count))
      next = { at: at + count, from: from + count }
    }
  }
  return found
}

const textOf = (kinds) => fc.array(fc.nat(kinds), { maxLength: 80, size: 'max' }).map((lines) => lines.join('\n'))
const texts = fc.oneof(textOf(3), textOf(30), textOf(100), joined([...ROUGH, '\n', '\n', '\n'], 60))

test('both engines find the same runs, of equal lines, in order', () =>
  check(fc.tuple(texts, fc.array(texts, { maxLength: 3 })), ([text, sources]) => void checkPair(text, sources)))

test('every line that survives deletions and insertions is found', () =>
  check(fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'add'), { minLength: 1, size: 'large' }), (steps) => {
    const side = (absent) => ['top', ...steps.flatMap((step, n) => (step === absent ? [] : `行 ${n}`))].join('\n')
    const [runs] = checkPair(side('drop'), [side('add')])
    const matched = runs.reduce((sum, { count }) => sum + count, 0)
    assert.equal(matched, 1 + steps.filter((step) => step === 'keep').length)
  }))

test('the shapes that make a diff quadratic finish at 100,000 lines', () => {
  const lines = (lineAt) => Array.from({ length: 100_000 }, (_, n) => lineAt(n)).join('\n')
  const counted = lines((n) => n)
  const matched = (text, source) => checkPair(text, [source])[0].reduce((sum, { count }) => sum + count, 0)
  assert.equal(matched(counted, counted.split('\n').reverse().join('\n')), 1)
  assert.equal(
    matched(
      lines((n) => n % 2),
      lines((n) => `${n % 2}.`),
    ),
    0,
  )
  assert.equal(
    matched(
      lines(() => ''),
      lines((n) => (n === 50_000 ? 'odd' : '')),
    ),
    99_999,
  )
})
