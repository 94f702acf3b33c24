// Awkward and oversized input ends, within a cap on memory, and within its budget.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { trim } from '../../js/index.js'
import { runShape } from '../support/run-shape.js'
import { SHAPES } from '../support/shapes.js'

for (const name of Object.keys(SHAPES)) {
  test(`20 MB of ${name}`, () =>
    assert.ok(runShape(name, 20_000_000).length <= (SHAPES[name].command ? 30_000 : 10_000)))
}

test('past 32 million characters a result gets only a head and a tail', () => {
  const half = 'the run goes on and on, as it has so far\n'.repeat(400_000)
  const { text } = trim(`first\n${half}error: unread\n${half}last\n[exit code: 1]`)
  assert.match(text, /\nfirst\n[^[]+\[\.\.\. lines [^[]+last\n\[exit code: 1\]$/)
  assert.doesNotMatch(text, /unread/)
})

test('a command of any length or shape is read in bounded time, and an over-long one is taken to ask for text', () => {
  const text = `${'test a ... ok\n'.repeat(100)}test result: ok. 100 passed\n`
  for (const piece of ['"', "'a", '$(', 'a', '\\', 'sh -c "', '<<a\n', 'A=1 ', ' ']) {
    assert.equal(trim(text, { command: `x ${piece.repeat(1_000_000)} no-trim` }).changed, false)
  }
})
