// What a long or failed run keeps.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { trim } from '../../js/index.js'
import { lines, word } from '../support/text.js'

const failed = (text, command = './check', config = undefined) =>
  trim(`${text}[exit code: 1]`, { command, config }).text
const prose = (count, from = 0) => lines(count, (at) => `visited ${word(from + at)} on the way to ${word(at * 7)}`)
const markerShare = (text) => text.match(/^\[\.\.\. lines? .*\n/gm).join('').length / text.length

test('a failure’s own values are never folded as repeats', () => {
  const report = (at) =>
    `${at + 1}) Cart::test${word(at)}\nFailed asserting that two values are equal.\n--- Expected\n+++ Actual\n-${at}.5\n+${at * 3}.25\n`
  const out = failed(`${lines(300, () => '.'.repeat(60))}${lines(12, report)}Tests: 900, Failures: 12.\n`)
  for (let at = 0; at < 12; at++) assert.ok(out.includes(report(at)), `${at}`)
})

test('two messages are the same only if their words are', () => {
  const error = (line, label) =>
    `error[E0308]: mismatched types\n --> src/${word(line >> 4)}.rs:${line}:9\n  |\n${line} |     add(total)\n  |     --- ^^^^^ ${label}\n`
  const out = failed(
    lines(120, (at) => error(at, at === 70 ? 'expected `u8`, found `str`' : 'expected `u8`, found `i8`')),
    'cargo check',
  )
  assert.ok(out.includes(error(70, 'expected `u8`, found `str`')))
  assert.match(
    out,
    /118 more of "error\[E0308\]: mismatched types \/ expected `u8`, found `i8`" at src\/wq\.rs:1:9, 2:9, /,
  )
  const near = `${lines(900, (at) => `step ${at} fine`)}${lines(5, (at) => `a.c:${at}:1: error: '${at < 4 ? 'x1as' : 'x1b2'}' undeclared`)}`
  assert.match(failed(near), /'x1b2' undeclared/)
})

test('many diagnostics become an index that names every file and counts every sort', () => {
  const sorts = ['Name "#" is not defined', 'Argument "#" has the wrong type', 'Missing return statement']
  const diagnostic = (at) =>
    `src/${word(at >> 5)}.py:${at}: error: ${sorts[at % 3].replace('#', word(at))}\n    total = ${word(at)}(a, b)\n            ^~~~~`
  const out = failed(`${lines(900, diagnostic)}Found 900 errors in 29 files\n`, 'mypy --pretty .')
  for (let file = 0; file < 29; file++) assert.ok(out.includes(`src/${word(file)}.py`), word(file))
  const indexed = [...out.matchAll(/^\[\.\.\. (\d+) more of "error: /gm)].map(([, count]) => Number(count))
  assert.equal(indexed.length, 3)
  assert.equal(indexed.reduce((sum, count) => sum + count) + out.match(/^src\/.*: error: /gm).length, 900)
  assert.ok(markerShare(out) < 0.1 && out.length <= 10_000)
})

test('a message that was wrapped keeps its source with it', () => {
  const wrapped = (at) =>
    `src/a.py:${at}: error: Explicit "Any" is not allowed\n[explicit-any]\n    def ${word(at)}(x: Any):\n    ^~~~~~~~...`
  assert.equal(failed(lines(200, wrapped), 'mypy').match(/^ {4}def /gm).length, 1)
})

test('a failed run keeps its end, uses its budget, and shows few, long stretches', () => {
  const chatter = lines(3000, (at) => (at % 10 ? `saw ${word(at)} pass by` : `could not reach ${word(at)}, retrying`))
  const end = prose(80, 5000)
  const out = failed(chatter + end)
  assert.ok(out.endsWith(`${end}[exit code: 1]`) && end.length > 2400)
  assert.ok(out.length > 9500 && markerShare(out) < 0.15, `${markerShare(out)}`)
})

test('the step that failed outranks errors in the steps before and after it', () => {
  const noisy = (from) => lines(400, (at) => `error: ${word(from + at)} is ${word(at * 3)} now`)
  const cause = `${prose(20)}the licence has run out\n`
  const log = `$ setup\n${noisy(0)}$ build\n${prose(600)}${cause}The command "build" exited with 2.\n$ cat old.log\n${noisy(900)}`
  assert.ok(failed(log).includes(`${cause}The command "build" exited with 2.`))
})

test('failing tests that are not shown are named, and one report is not repeated', () => {
  const report = (at) =>
    `____ test_${word(at)} ____\n\n    def db():\n>       return connect()\nE       KeyError: 'URL'\n\nconftest.py:4: KeyError`
  const out = failed(`${prose(300)}${lines(60, report)}60 failed in 2.10s\n`, 'pytest')
  for (let at = 0; at < 60; at++) assert.match(out, new RegExp(`\\btest_${word(at)}\\b`))
  assert.ok(out.match(/KeyError: 'URL'/g).length <= 3)
})

test('one odd number among repeats stays, and a count of none is no error', () => {
  const log = lines(1200, (at) => `10:00:00 INFO batch ${at}: errors=0 exit=${at === 800 ? 137 : 0}`)
  const { text } = trim(log, { command: './migrate' })
  assert.match(
    text,
    /799 similar lines \.\.\.\]\n.*batch 800: errors=0 exit=137\n\[\.\.\. lines 802-1199: 398 similar lines/,
  )
})

test('a failure’s long line stays whole while there is room', () => {
  const line = `error: no version of it fits: ${Array.from({ length: 200 }, (_, at) => `1.${at}.0`).join(', ')}\n`
  assert.ok(failed(prose(900) + line).includes(line))
})

test('a head or tail that the user has set is a ceiling on the plain ends', () => {
  const out = trim(prose(2000), { config: { headChars: 300, tailChars: 600 } }).text
  const [, head, tail] = /^.*\n([^[]*)\[.*\n([^[]*)$/.exec(out)
  assert.ok(head.length > 250 && head.length <= 300 && tail.length > 550 && tail.length <= 600)
})

test('a job that is still running has not failed, so what no rule knows passes whole', () => {
  const text = `${prose(500)}[status: running]`
  const { treatment, text: shown } = trim(text, { tool: 'job_output' })
  assert.deepEqual([treatment, shown], ['data', text])
})

test('bun’s passing lines go, and its report above a failing one stays', () => {
  const passes = (from) => lines(60, (at) => `(pass) cart > reports an error for ${word(from + at)} [0.03ms]`)
  const report = 'error: boom\n      at <anonymous> (/app/b.test.ts:2:59)\n(fail) cart > totals [0.03ms]\n'
  const totals = ' 120 pass\n 1 fail\nRan 121 tests across 1 file. [6.00ms]\n'
  const out = failed(`bun test v1.5.0 (9749a871a)\n\n${passes(0)}${report}${passes(60)}\n${totals}`, 'bun test')
  assert.ok(out.includes(report) && out.includes(totals), out)
  assert.doesNotMatch(out, /\(pass\)/)
})
