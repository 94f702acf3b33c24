// Which results are runs, views and data, and what each keeps.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { trim } from '../../js/index.js'
import { lines, word } from '../support/text.js'

const shown = (text, command, config, tool) => trim(text, { command, config, tool }).text
const decided = (text, command, tool) => {
  const { treatment, reason } = trim(text, { command, tool })
  return `${treatment} ${reason}`
}
const table = (rows) => lines(rows, (at) => `size=${at} depth=${at % 7} ratio=${(at * 13) % 101}`)
const compiling = lines(400, (at) => `cc -O2 -c src/${word(at)}.c -o build/${word(at)}.o`)

test('a command that asks to see something gives a view, with its reason', () => {
  const commands = {
    file: [
      'sudo -u www cat a',
      'ssh box "tail -5 a"',
      'docker compose exec -T db cat a',
      'gc a | select -First 9',
      'git show HEAD:a',
    ],
    diff: ['git -C app diff | head -500', 'gh pr diff 3'],
    search: ['pwsh -c "Select-String x *.cs"', 'make | grep -i warn', 'rg -- --help'],
    listing: ['npm ls --all', 'git status', 'rg --files'],
    history: ['git --no-pager log --stat'],
    help: ['.venv/bin/python -m pytest --help', 'man tar | cat', 'cargo help build'],
    'dry-run': ['make -j4 -n all', 'npm publish --dry-run'],
    query: ['gh issue view 7', 'kubectl -n shop get pods', 'psql -c "select 1"', './api | jq .items'],
  }
  for (const [reason, all] of Object.entries(commands)) {
    for (const command of all) {
      assert.equal(decided(compiling, command), `view ${reason}`, command)
      assert.equal(shown(compiling, command), compiling, command)
    }
  }
  for (const command of ['make | tail -400', 'cat a > b; make', 'cat a | ./build', 'make | grep -v x'])
    assert.equal(decided(compiling, command), 'run rules', command)
})

test('a result is a run by its lines or its status, and otherwise data', () => {
  const log = lines(50, (at) => `2026-01-01 10:00:${10 + at} INFO served ${word(at)}`)
  const diagnostics = lines(9, (at) => `a.c:${at}:1: error: ${word(at)} is unknown`)
  assert.deepEqual(
    [log, diagnostics, `${table(9)}[exit code: 2]`, table(9), '{"a":1}'].map((text) => decided(text, './x')),
    ['run log', 'run diagnostics', 'run failed', 'data plain', 'data json'],
  )
  assert.deepEqual(
    ['mcp__a__b', 'run_code'].map((tool) => decided(log, '', tool)),
    ['data page', 'data program'],
  )
})

test('what a script prints arrives whole, also after a compiler’s lines, unless the user has set a threshold', () => {
  const text = `${table(600)}[stderr]\n    Finished dev profile in 0.4s\n`
  for (const command of ['python - <<EOF\nprint(1)\nEOF', 'cargo run -q']) assert.equal(shown(text, command), text)
  const prints = lines(500, (at) => `DEBUG parse: offset=${at * 9} value=${at % 4}`)
  assert.equal(shown(prints, './unit_tests'), prints)
  for (const config of [{ thresholdChars: 10_000 }, { overrides: { bash: { thresholdChars: 10_000 } } }])
    assert.match(
      shown(text, './x', config),
      /^\[\.\.\. tool output trimmed.*\nsize=0 .{1000,3000}\[\.\.\. lines [^[]{5000,}\[stderr/s,
    )
})

test('ticks with no test command and no totals are a report', () => {
  const report = `${lines(40, (at) => `✓ ${word(at)} version=1.${at} replicas=${at % 3}`)}Total: 40 services\n`
  assert.equal(shown(report, 'sh audit.sh'), report)
  assert.match(shown(report, 'npm test'), /40 passing/)
})

test('long data keeps a contiguous head and tail, and its rows are never called similar', () => {
  const rows = lines(3000, (at) => `job ${at}: retries=0 failed=${at === 1700 ? 31 : 0}`)
  const out = shown(rows, './jobs')
  assert.match(
    out,
    /^[^\n]*\njob 0:[^[]+\[\.\.\. lines [\d-]+: [\d,]+ lines \.\.\.\]\njob 1700: [^\n]*\n\[[^[]+job 2999[^[]+$/,
  )
  assert.ok(out.length > 9500 && out.length <= 10_000)
})

test('a table with times, or a source file, is no log; a real log that was asked for folds', () => {
  const orders = lines(1500, (at) => `${at},2026-03-02 01:${10 + (at % 50)}:07,${at * 3}.50`)
  for (const command of ['cat orders.csv', 'cat a.js; grep -n console.log a.js']) {
    const out = shown(orders, command)
    assert.ok(out.length > 29_000 && out.match(/^\[\.\.\. lines/gm).length === 1 && !out.includes('similar'))
  }
  const log = lines(
    1500,
    (at) => `2026-03-02T01:${10 + (at % 50)}:07Z INFO served /a/${at} status=${at === 700 ? 302 : 200}`,
  )
  assert.match(shown(log, 'cat app.txt'), /699 similar lines \.\.\.\]\n.*status=302\n/)
})

test('a long history shows or names every commit, and a long listing keeps its one problem', () => {
  const hash = (at) => (0x1000000 + at * 7919).toString(16).padEnd(40, 'a')
  const commit = (at) =>
    `commit ${hash(at)}\nAuthor: A <a@example.com>\n\n    Change ${word(at)}\n\n${lines(30, (file) => ` src/${word(file)}.js | 2 +-`)}`
  for (const count of [50, 600]) {
    const out = shown(lines(count, commit), 'git log --stat')
    for (let at = 0; at < count; at++) assert.ok(out.includes(hash(at).slice(0, 7)), `${at} of ${count}`)
    assert.ok(out.length <= 30_000)
  }
  const tree = lines(
    2500,
    (at) => `├── ${word(at)}@1.${at}.0${at === 2100 ? ' invalid: "^2" from node_modules/app' : ''}`,
  )
  assert.match(shown(`${tree}[exit code: 1]`, 'npm ls --all'), /invalid: "\^2" from/)
})

test('in a chain each stream is judged by itself', () => {
  const errors = lines(600, (at) => `a.c:${at}:1: error: ${word(at)} is unknown`)
  assert.ok(shown(`3\n[stderr]\n${errors}[exit code: 1]`, 'grep -c x a.c; make').length <= 10_000)
  assert.ok(shown(`${table(700)}[stderr]\n${errors}[exit code: 1]`, 'cat a; make').includes(table(700)))
})

test('a search’s hits are said once under their file, and can all be put back', () => {
  const hits = lines(
    200,
    (at) => `src/shop/${word(at >> 3)}-view.js${at % 4 ? ':' : '-'}${at}${at % 4 ? ':' : '-'}call(${at})`,
  )
  const out = trim(hits, { command: 'rg -n -B1 call' })
  const restored = out.text.replace(/^(\S+) \(8 lines\):\n((?:.*\n){8})/gm, (_, file, rest) =>
    rest.replace(/^\d+([:-])/gm, `${file}$1$&`),
  )
  assert.deepEqual([restored, out.reducer, out.omittedChars], [hits, 'grouped', 0])
  assert.ok(out.text.length < hits.length / 1.5)
  assert.equal(shown(hits, 'rg -n call', { repeats: { enabled: false } }), hits)
})

test('a CI log says its step once, and its times and spelled-out colours hide nothing from the rules', () => {
  const stamp = (step, line) => `check\t${step}\t2026-01-05T10:00:00.1234567Z ${line}`
  const log = (count) =>
    `${lines(count, (at) => stamp('Test', `test ${word(at)} ... ^[[32mok^[[0m`))}${stamp('Test', '^[[31merror^[[0m: no disk')}\n${stamp('Upload', 'done')}\n`
  const short = shown(log(50), 'gh run view 1 --log')
  assert.match(
    short,
    /^\[\.\.\. the lines below start "check\\tTest\\t2026-01-05T" \.\.\.\]\n10:00:00.1234567Z test wq/,
  )
  assert.match(
    shown(log(2000), 'gh run view 1 --log'),
    /2,000 passing \.\.\.\]\n.*Test.*\nerror: no disk\n.*Upload.*\ndone\n$/,
  )
})

test('a carriage return inside a message or a column costs no text', () => {
  for (const text of [
    'run.sh: line 2: set: pipefail\r: invalid option name\n',
    'alice\r\t12\r\nbob\r\t7\r\n',
    'a,1\rb,2\rc,3\rd,4\re,5',
  ])
    assert.equal(shown(text, './x'), text)
  assert.equal(shown('Working\r\x1b[Kget 5%\rget 80%\rerror: gone\n', './x'), 'error: gone\n')
})

test('a diff loses the same lines whichever way they end', () => {
  const diff = 'diff --git a/a b/a\nindex 4faec2f..4c9eb14 100644\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two\n'
  for (const end of ['\n', '\r\n']) {
    const { text } = trim(diff.replaceAll('\n', end), { command: 'git diff' })
    assert.equal(text, diff.replace(/index .*\n/, '').replaceAll('\n', end))
  }
})
