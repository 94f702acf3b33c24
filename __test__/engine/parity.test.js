// The addon and its JavaScript twin must agree on everything. PITH_FUZZ_RUNS and PITH_FUZZ_SEED make it a fuzzer.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { test } from 'node:test'
import fc from 'fast-check'
import { loneRule } from '../../js/config/rule-file.js'
import * as twin from '../../js/engine/fallback/index.js'
import { scansAsJson } from '../../js/engine/fallback/json.js'
import * as current from '../../js/engine/index.js'
import { loadAddon } from '../../js/engine/loader.js'
import { nativeEngine } from '../../js/engine/native.js'
import { portabilityFault } from '../../js/engine/pattern.js'
import { ruleSetFor } from '../../js/trim/rules.js'
import { allCases } from '../corpus/cases.js'
import { word } from '../support/text.js'
import { check, joined, outputs, ROUGH, tables } from './arbitraries.js'

const wanted = process.env.DSH_PITH_ENGINE
delete process.env.DSH_PITH_ENGINE
const { addon, reason } = loadAddon()
assert.ok(addon, reason)
const native = nativeEngine(addon)
const { rules } = ruleSetFor([])

const same = (job) => assert.deepEqual(job(native), job(twin))
const parses = (text) => {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

test('the engine in use is the one asked for', () => assert.equal(current.engine, wanted === 'js' ? 'js' : 'native'))

const DISPLAYS = ['\r', '\r', '\r', '\n', '\x1b[K', '5%', '3/9', '7', 'get ', '下载', '⠋', ' ', '\t', '--:--']

test('cleaning gives the same text and keeps every line', () =>
  check(fc.oneof(joined(ROUGH, 120), joined(DISPLAYS, 60)), (text) => {
    for (const step of ['stripAnsi', 'clean', 'lineStarts']) same((engine) => engine[step](text))
    for (const cleaned of [native.stripAnsi(text), native.clean(text)[0]])
      assert.equal(cleaned.split('\n').length, text.split('\n').length)
  }))

test('isJson is JSON.parse’s verdict', () => {
  const damage = [
    '',
    '',
    ',',
    '"',
    '\\',
    '\\ud800',
    '1e999',
    '\0',
    '\n',
    '\ud800',
    '上',
    '\u0122',
    '\ufeff',
    '\xa0',
    '0',
    '-',
    '.',
    ']',
    '\x7f',
    '\t',
  ]
  const texts = fc.tuple(
    fc.jsonValue({ stringUnit: 'binary' }),
    fc.constantFrom(0, 1, 10),
    fc.nat(),
    fc.constantFrom(...damage),
    fc.nat(1),
  )
  check(texts, ([value, indent, at, insert, removed]) => {
    const whole = JSON.stringify(at % 3 ? [value] : value, null, indent)
    const text = whole.slice(0, at % whole.length) + insert + whole.slice((at % whole.length) + removed)
    for (const isJson of [native.isJson, scansAsJson, current.isJson]) assert.equal(isJson(text), parses(text))
    if (parses(text)) same((engine) => [...engine.outline(text)])
  })
})

test('isJson accepts deep nesting, huge numbers and lone surrogates', () => {
  for (const text of ['[\n'.repeat(1e5) + ']'.repeat(1e5), `[\n${'9'.repeat(400)}]`, '[\n"\\udc00\ud800"]'])
    assert.ok(native.isJson(text) && scansAsJson(text))
})

test('segments agree on mixtures of real and damaged lines', () =>
  check(outputs, (text) => {
    same((engine) => engine.scan(text, rules, { compares: true }))
    same((engine) => engine.scan(text, rules, { cleans: true }))
    same((engine) => engine.mayHoldNoise(text, rules))
  }))

test('segments agree on every captured output, with LF and with CRLF', () => {
  for (const { text } of allCases()) {
    for (const form of [text, text.replaceAll('\n', '\r\n')])
      same((engine) => engine.scan(form, rules, { compares: true }))
  }
})

test('segments agree on tables and logs with odd values', () =>
  check(tables, ({ text }) => same((engine) => engine.scan(text, rules, { compares: true }))))

test('segments agree where there is no room for more', () => {
  same((engine) => engine.scan('a\nerror 1\nb 2\n'.repeat(5000), rules, { compares: true }))
  const text = Array.from(
    { length: 160_000 },
    (_, at) => [`error: ${word(at)}x`, `  ${word(at)}`, `warning: a ${word(at)}x`, `${word(at)}: y`][at % 4],
  ).join('\n')
  same((engine) => engine.scan(text, rules, { compares: true }))
})

const PATTERN_PIECES = [
  'abab',
  'a',
  'b',
  '上',
  '😀',
  'é',
  '.',
  '*',
  '+',
  '?',
  '^',
  '$',
  '|',
  '(',
  ')',
  '\\s',
  '\\S',
  '\\w',
  '\\b',
  '\\d',
  '[^a]',
  '[\\s上]',
  '{2}',
  '\\.',
  ' ',
]
const TEXT_PIECES = [
  'abab',
  'a',
  'b',
  'A',
  '上',
  '😀',
  'é',
  '1',
  '.',
  ' ',
  '\u3000',
  '\xa0',
  '\x85',
  '\n',
  '\n',
  '\r\n',
]

test('a portable pattern means the same in a rule and in a search', () =>
  check(fc.tuple(joined(PATTERN_PIECES, 6), joined(TEXT_PIECES, 30)), ([pattern, text]) => {
    if (pattern === '' || portabilityFault(pattern)) return
    const one = [loneRule(`(${pattern})`)]
    same((engine) => engine.scan(text, one, { compares: true }))
    for (const form of [text, text.replaceAll('\r', '').repeat(3)]) same((engine) => engine.mayHoldNoise(form, one))
    same((engine) => engine.search(Buffer.from(text), new RegExp(pattern, 'u'), 3))
  }))

test('passing line feeds ends at the same place', () =>
  check(
    fc.tuple(joined(['\n', '\n', 'a', 'b'.repeat(2047)], 40), fc.oneof(fc.nat(25), fc.constant(Infinity))),
    ([text, most]) => same((engine) => engine.passFeeds(Buffer.from(text), most)),
  ))

test('the digest is the SHA-256 of the UTF-8', () =>
  check(joined(ROUGH, 40), (text) => {
    for (const engine of [native, twin])
      assert.equal(engine.digest(text), createHash('sha256').update(text).digest('hex'))
  }))

test('a catastrophic pattern ends, with an answer or a plain refusal', () => {
  const text = Buffer.from(`${'a'.repeat(5000)}!\n`)
  assert.equal(native.search(text, /(a+)+$/u, 1).total, 0)
  assert.throws(() => twin.search(text, /(a+)+$/u, 1), /took too long/)
  assert.throws(() => current.search(text, '(?=a)(a+)+$', 1), /took too long/)
  assert.throws(() => current.search(text, 'a'.repeat(2001), 1), /over 2000 characters/)
})

test('a panic in the addon becomes an error that JavaScript can catch', () => {
  assert.throws(() => native.scan('text', rules, { open: [rules.length] }), /index out of bounds/)
  same((engine) => engine.scan('error: still working', rules, { compares: true }))
})
