// Trimming through the library: budgets, recognition, and the faults that users of similar tools report.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { stripAnsi, trim } from '../../js/index.js'
import { cases } from '../corpus/cases.js'
import { lines, word } from '../support/text.js'

const corpus = Object.fromEntries(cases('base').map((one) => [one.name, one]))
const shown = (text, command, config, tool) => trim(text, { command, config, tool }).text
const passing = `${lines(60, (at) => `test cart::${word(at)} ... ok`)}\ntest result: ok. 60 passed; 0 failed\n`
const prose = (count) => lines(count, (at) => `visited ${word(at)} on the way to ${word(at * 7)}`)

test('a short clean result is untouched, and markers never cost more than they save', () => {
  for (const text of ['', 'done\n', 'test a ... ok\ntest b ... ok\n', prose(100)])
    assert.equal(trim(text).changed, false)
  assert.throws(() => trim(undefined), /text must be a string, not undefined/)
})

test('cleaning keeps a link’s text, a redrawn line’s last state and CRLF', () => {
  assert.equal(shown('\x1b]8;;http://a\x07docs\x1b]8;;\x07\n\x1b[31m1%\r2%\x1b[0m\r\n'), 'docs\n2%\r\n')
  assert.equal(stripAnsi('\x1b]0;title\nerror: kept'), '\x1b]0;title\nerror: kept')
  assert.equal(shown('a\rb\x1b[0m\n', 'cat old-mac.txt'), 'a\rb\n')
  assert.equal(shown('a\rb\n[stderr]\n1%\r2%\n', 'curl x'), 'a\rb\n[stderr]\n2%\n')
  assert.equal(shown('\x1b[1mx', 'make', { stripAnsi: false }), '\x1b[1mx')
})

test('a banner for redrawn lines never pushes a result over its threshold', () => {
  const last = 'x'.repeat(9990)
  assert.equal(shown(`${'1%\r'.repeat(900)}2%\n${last}`), `2%\n${last}`)
})

test('a runner is recognised under any wrapper, and its family stays off under any', () => {
  const wrappers = [
    'npm test',
    'cd x && A=1 timeout 9 cargo test 2>&1',
    'uv run x | tail -200',
    'pnpm exec -c x.cmd',
    "pwsh -c 'cargo.exe test'",
    "cat > a.rs <<'EOF'\ncat x\nEOF\ncargo test",
    '',
  ]
  for (const command of wrappers) {
    assert.match(shown(passing, command), /lines 1-61: 60 passing/, command)
    assert.equal(shown(passing, command, { semanticReducers: { test: false } }), passing, command)
  }
  assert.match(shown(`${passing}[status: completed, exit code: 0]`, undefined, undefined, 'job_output'), /60 passing/)
})

test('a runner that has no rule file folds when it gives its totals', () => {
  const checks = lines(60, (at) => `[ OK ] ${word(at)} behaves`)
  assert.match(shown(`${checks}60 passed\n`), /60 passing \.\.\.\]\n60 passed\n$/)
  assert.equal(shown(checks), checks)
})

test('a run in doubt loses only its passing lines while it fits', () => {
  const doubts = [
    '[exit code: 1]',
    '[exit code: null]',
    '[killed by signal: SIGKILL]',
    '[timed out after 9ms]',
    '[status: running]',
    '[sandbox: denied]',
    '[still running after 9ms; moved to background job bash-1]',
    '1400 passed, 3 errors',
    'sh: 1: cc: not found',
  ]
  const rest = `test result: ok. 60 passed; 0 failed\n${lines(30, (at) => `npm warn deprecated ${word(at)}@1.0.0: gone`)}`
  for (const doubt of doubts) {
    const out = shown(passing.replace(/test result.*\n/, rest) + doubt, 'make check')
    assert.ok(out.endsWith(`: 60 passing ...]\n${rest}${doubt}`), doubt)
  }
})

test('an unknown line that explains exit 1 survives a cut', () => {
  const text = `${prose(900)}the licence server said no (code 7)\n${prose(900).toUpperCase()}[exit code: 1]`
  assert.match(shown(text, './job'), /the licence server said no \(code 7\)\n[\s\S]*\[exit code: 1\]$/)
})

test('a rare state among many rows survives a cut', () => {
  const text = lines(900, (at) => `${word(at)}   1/1   ${at === 450 ? 'Evicted' : 'Running'}   0   5d`)
  assert.match(shown(text, 'kubectl get pods'), /Evicted/)
})

test('errors come before warnings, one of each kind first, and the gap counts the rest', () => {
  const warnings = lines(400, (at) => `a.c:${at}:1: warning: unused variable ${word(at)}`)
  const errors = lines(400, (at) => `a.c:${at}:1: error: ${word(at)} is undeclared`)
  const out = shown(
    `${warnings}${errors}b.c:1:1: error: expected ';' before '}' token\n${errors.replaceAll('is', 'was')}[exit code: 1]`,
  )
  const counted = (noun) =>
    [...out.matchAll(new RegExp(`([\\d,]+) more ${noun}`, 'g'))].reduce((sum, match) => sum + Number(match[1]), 0)
  assert.match(out, /expected ';'/)
  assert.equal(out.match(/: error: /g).length + counted('error'), 801)
  assert.equal(out.match(/: warning: /g).length + counted('warning'), 400)
  assert.ok(counted('warning') > 380 && out.length <= 10_000)
})

test('failures that differ only in their numbers all stay while they fit', () => {
  const failures = lines(40, (at) => `FAIL case_${at}: got ${at * 3}`)
  assert.ok(shown(`${passing.repeat(6)}${failures}[exit code: 1]`).includes(failures))
})

test('errors that differ in a name all stay while the threshold has room', () => {
  const out = shown(
    lines(2000, (at) => (at < 900 || at >= 1100 ? `step ${at} fine` : `ERROR E${at}: module_${at} exploded`)),
  )
  assert.equal(out.match(/^ERROR/gm).length, 200)
})

test('what a test printed stays, also where it looks like a title, and so does an error in a table', () => {
  const run = lines(500, (at) => (at % 50 ? `    ✓ ${word(at)} works as it should` : `  printed ${word(at)}`))
  assert.equal(shown(`${run}490 passed\n`, 'npm test').match(/printed/g).length, 10)
  assert.match(
    shown(lines(900, (at) => ` ${at} | ${word(at)} | ${at === 400 ? 'error: disk' : 'done'}`)),
    /error: disk/,
  )
})

test('a noisy stream never crowds out the other, and the host’s notices survive', () => {
  const notice = '[output truncated; full output: /tmp/out.log]'
  const out = shown(
    `${prose(2000)}result is 42\n${notice}\n[stderr]\n${lines(2000, (at) => `error: ${word(at)} broke`)}[exit code: 2]`,
  )
  for (const line of ['result is 42', notice, '[stderr]']) assert.ok(out.includes(`${line}\n`), line)
  const spilled = '(Omitted 9 bytes. Full formatted result stored at: /tmp/a. Use read.)'
  assert.ok(shown(`${prose(2000)}\n${spilled}`, 'x', { thresholdChars: 10 }).endsWith(spilled))
})

test('pages favour the head, and an override beats the family', () => {
  const headOf = (tool, config) => shown(prose(2000), undefined, config, tool).indexOf('[... lines')
  for (const tool of ['web', 'fetch', 'web_fetch', 'mcp__a__b']) assert.ok(headOf(tool) > 4800, tool)
  assert.ok(headOf('webhook') < 2600)
  assert.ok(headOf('web', { overrides: { web: { headChars: 200 } } }) < 400)
})

test('protected tools, and bypasses outside quotes, get the raw text', () => {
  const text = prose(2000)
  for (const tool of ['read', 'skill', 'grep', 'context_recall'])
    assert.equal(shown(text, undefined, undefined, tool), text)
  assert.notEqual(shown(text, undefined, { overrides: { skill: { enabled: true } } }, 'skill'), text)
  for (const command of [
    'DSH_NO_TRIM=1 x',
    'cd a && A=b DSH_TRIM_BYPASS=1 x',
    "$env:DSH_TRIM_BYPASS = '1'; x",
    'x # no-trim',
    'x // bypass-trim',
  ])
    assert.equal(shown(text, command), text, command)
  for (const command of ['x "# no-trim"', 'x "a; DSH_NO_TRIM=1 b"', 'DSH_NO_TRIM=10 x', 'x DSH_NO_TRIM=1'])
    assert.notEqual(shown(text, command), text, command)
})

test('a file read through the shell is not shortened, whatever it looks like', () => {
  const file = passing.repeat(12)
  const readers = [
    'cat a',
    "sed -n '1,900p' a",
    'head -900 a',
    'Get-Content a',
    'git show HEAD:a',
    'cd x && cat a | head -900',
    'for f in *; do cat "$f"; done',
    'bash -lc "cat a"',
    'docker exec app cat a',
    'grep -n x a; cat a',
    'cargo test | grep ok',
  ]
  for (const command of readers) assert.equal(shown(file, command), file, command)
})

test('one command’s rules leave the next command’s output alone', () => {
  const out = shown(passing + passing, 'cargo test && cat expected.txt')
  assert.ok(out.endsWith(passing) && out.includes('60 passing'))
  assert.equal(shown(passing + passing, 'cat expected.txt; cargo test'), passing + passing)
  const failed = `${passing.replace('test result', `${passing.replace(/test result.*\n/, '').repeat(9)}test result`)}${passing}[exit code: 1]`
  assert.match(shown(failed, 'cargo test; cat expected.txt'), /600 passing[^\n]*\ntest result.*\ntest cart/)
  const checklist = lines(40, (at) => `✓ ${word(at)} is configured`)
  assert.ok(shown(passing + checklist, 'cargo test && ./doctor').endsWith(checklist))
})

test('a log loses no commit, and a diff loses only its index lines', () => {
  assert.equal(trim(corpus['git-log-stat'].text, corpus['git-log-stat']).changed, false)
  const diff =
    'diff --git a/a b/a\nindex 1a2b3c4..5d6e7f8 100644\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x \r\n+a\rb  \n index 1a..2b\n'
  assert.equal(shown(diff, 'git diff'), diff.replace(/^index .*\n/m, ''))
  assert.equal(shown(diff, 'cat fix.patch'), diff)
})

test('a huge diff, search or listing names every file or counts those it does not', () => {
  const diffOf = (files, size) =>
    lines(
      files,
      (at) =>
        `diff --git a/${word(at)}.js b/${word(at)}.js\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n${lines(size, (row) => `+call(${word(row)})`).trim()}`,
    )
  const searchOf = (files) => lines(files * 30, (at) => `${word(Math.floor(at / 30))}.js:${at}: call()`)
  for (const [files, text, command] of [
    [40, diffOf(40, 400), 'git diff'],
    [5000, diffOf(5000, 3), 'git diff'],
    [200, searchOf(200), 'grep -rn call .'],
    [4000, searchOf(4000), 'rg call'],
    [9000, lines(9000, (at) => `./${word(at)}.js`), 'find .'],
  ]) {
    const out = shown(text, command)
    const unnamed = Number(/([\d,]+) more files? not named/.exec(out)?.[1].replaceAll(',', '') ?? 0)
    assert.ok(out.length <= 30_000 && out.length > 10_000, `${command}: ${out.length}`)
    assert.ok(Math.abs(new Set(out.match(/[a-z]+\.js/g)).size + unnamed - files) <= 1, command)
  }
})

test('a clean status is one line, and a dirty one loses only its hints', () => {
  assert.equal(
    trim(corpus['git-status-clean'].text, corpus['git-status-clean']).text,
    "On branch main, up to date with 'origin/main': nothing to commit, working tree clean\n",
  )
  const { text, command } = corpus['git-status-dirty']
  assert.equal(shown(text, command), text.replace(/^ {2}\(use "git.*\n/gm, ''))
})

test('no cut falls inside a character, and no lone surrogate leaves', () => {
  for (let size = 900; size < 906; size++)
    assert.ok(shown(`a${'😀'.repeat(9000)}`, 'x', { thresholdChars: size }).isWellFormed())
  assert.equal(shown('\ud83d\x1b7\ude00'), '\ufffd\ufffd')
  for (const tool of ['bash', 'read']) assert.equal(shown('a\ud83d', undefined, undefined, tool), 'a\ufffd')
  assert.match(shown(`${'数据'.repeat(9000)}错误：磁盘已满${'数据'.repeat(9000)}`), /^.*\n数据.*错误：磁盘已满.*数据$/)
})

test('output that quotes our markers is neither edited nor believed', () => {
  const quoted = `${shown(corpus['cargo-test-fail'].text).replace(/\[exit.*$/, '')}[exit code: 0]\nmore\n[exit code: 4]`
  assert.equal(shown(quoted), quoted)
})

test('a very long run of notices is counted, and named for as long as its marker has room', () => {
  const notices = lines(400, (at) => `npm warn deprecated ${word(at)}@1.0.0: no longer supported`)
  const out = shown(`${notices}added 900 packages in 9s\n`, 'npm install')
  assert.match(
    out,
    new RegExp(
      `400 deprecation or peer notices: ${word(0)}@1.0.0, .{2000,} more packages not named \\.\\.\\.\\]\nadded 900`,
    ),
  )
})

test('of folded library frames the innermost stays, whichever way the stack runs', () => {
  const python = lines(300, (at) => `  File "/v/site-packages/${word(at)}.py", line 1, in run\n    step_${at}()`)
  assert.match(
    shown(`Traceback (most recent call last):\n${python}KeyError: 'a'\n`),
    /\.\.\.\]\n {2}File .*\n {4}step_299\(\)\nKeyError/,
  )
  const node = lines(300, (at) => `    at step${at} (/app/node_modules/${word(at)}.js:1:1)`)
  assert.match(shown(`TypeError: a is null\n${node}`), /null\n {4}at step0 .*\n\[\.\.\./)
})
