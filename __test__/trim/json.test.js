// JSON passes whole, or becomes a summary that is itself JSON.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { DEFAULTS } from '../../js/config/index.js'
import { valueAt } from '../../js/engine/json.js'
import { readOutput } from '../../js/host/output.js'
import { trim } from '../../js/index.js'
import { jsonOf, plan } from '../../js/trim/index.js'
import { cases } from '../corpus/cases.js'
import { check } from '../engine/arbitraries.js'
import { lines, word } from '../support/text.js'

const summary = { structuredOutput: { mode: 'summary' } }
const orders = JSON.stringify(
  Array.from({ length: 3000 }, (_, id) => ({
    id,
    state: id === 1500 ? 'held' : 'paid',
    error: id === 2000 ? 'card declined' : null,
  })),
  null,
  1,
)

test('JSON passes byte for byte, beside a warning, an exit marker or a flood on stderr', () => {
  for (const text of [orders, `${orders}\n[stderr]\nwarning: old\n[exit code: 1]`]) assert.equal(trim(text).text, text)
  const flooded = trim(`${orders}\n[stderr]\n${lines(3000, (at) => `INFO:app:tick ${at}`)}`).text
  assert.ok(flooded.startsWith(`${orders}\n`) && flooded.length < orders.length + 500)
  assert.match(flooded, new RegExp(`lines ${orders.split('\n').length + 3}-`))
  assert.ok(trim(orders, { config: { structuredOutput: { mode: 'off' } } }).text.length <= 10_000)
})

test('an array’s summary has its ends and the items that stand out', () => {
  const { _pith, id, spilloverPath, totalItems, head, tail, evidence } = JSON.parse(
    trim(orders, { config: summary }).text,
  )
  assert.deepEqual(
    [_pith, id, spilloverPath, totalItems, head[0].id, tail.at(-1).id],
    ['array-summary', null, null, 3000, 0, 2999],
  )
  assert.deepEqual(
    evidence.map(({ index }) => index),
    [1500, 2000],
  )
})

test('a failed run is summarised only where the host would cut it', () => {
  const failed = `${orders}\n[exit code: 1]`
  assert.equal(trim(failed, { config: summary }).text, failed)
  const saved = { id: 'a1b2c3d4', locator: 'C:\\a "b"', hint: 'Use read.' }
  const { text } = plan(readOutput(failed), {
    tool: 'bash',
    origin: 'command',
    settings: DEFAULTS,
    saved,
    overflow: (one) => one.length / 50_000,
  })
  const [json, marker] = text.split('\n')
  const { id, spilloverPath, spilloverRetrievalHint } = JSON.parse(json)
  assert.deepEqual([id, spilloverPath, spilloverRetrievalHint, marker], [...Object.values(saved), '[exit code: 1]'])
})

test('summaries of the captured JSON keep their facts, long numbers included', () => {
  for (const { name, text, command, mustKeep } of cases('base').filter(({ name }) => name.startsWith('json-'))) {
    const out = trim(text, { command, config: summary }).text
    assert.ok(out.length <= 10_000 && JSON.parse(out))
    assert.deepEqual(
      mustKeep.filter((fact) => !out.includes(fact)),
      [],
      name,
    )
  }
})

test('any summary is valid JSON within its budget', () =>
  check(
    fc.tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(3), fc.integer({ min: 400, max: 4000 })),
    ([value, form, size]) => {
      const many = Array.from({ length: 300 }, (_, at) => [word(at), value])
      const text = JSON.stringify(
        [many, Object.fromEntries(many), { a: { many }, b: JSON.stringify(many) }, JSON.stringify(many)][form],
      )
      const out = trim(text, { config: { ...summary, thresholdChars: size } }).text
      JSON.parse(out)
      assert.ok(out.length <= size, `${out.length} is over ${size}`)
    },
  ))

test('a pointer gives a value as it was written', () => {
  const json = '{"a/b": [0, {"~": 9007199254740993}], "": 1, "d": 1, "d": [ ]}'
  const found = ['/a~1b/1/~0', '/', '/d', '/d/0', '/a~1b/01', '/x', 'x', '//a'].map((pointer) => valueAt(json, pointer))
  assert.deepEqual(found, ['9007199254740993', '1', '[ ]', ...Array(5).fill(undefined)])
  assert.throws(() => valueAt(json, '/0'.repeat(65)), /over 64 levels/)
})

test('a few lines before or after JSON do not get it cut', () => {
  const json = JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, state: 'paid' })))
  const text = `waiting for the server\nok\n${json}\nHTTP 200\n`
  assert.equal(trim(text, { command: './poll' }).text, text)
  assert.equal(jsonOf(readOutput(text)), `${json}\n`)
})

test('a summary’s own keys do not clash with the input’s', () => {
  const input = { _pith: 'mine', _pith_: 2, rows: Array.from({ length: 5000 }, (_, id) => ({ id })) }
  const summary = JSON.parse(trim(JSON.stringify(input), { config: { structuredOutput: { mode: 'summary' } } }).text)
  assert.deepEqual([summary._pith, summary._pith_, summary._pith__.kind], ['mine', 2, 'object-summary'])
})
