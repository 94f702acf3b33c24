// Our rule files against their examples, and users' rule files.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { exampleFault, loadRuleFile } from '../../js/config/rule-file.js'
import { trim } from '../../js/index.js'
import { scratch } from '../support/scratch.js'

const FOLDER = fileURLToPath(new URL('../../js/rules/', import.meta.url))
const syncRule = { kind: 'progress', match: '^已同步 \\S+$', examples: ['已同步 a.txt'] }
const synced = `${Array.from({ length: 80 }, (_, at) => `已同步 file-${at}.txt\n`).join('')}all in place\n`

function write(rules, more, encode = (text) => text) {
  const path = join(scratch(), 'mine.json')
  writeFileSync(path, encode(JSON.stringify({ version: 1, family: 'build', rules, ...more }, null, 2)))
  return path
}

for (const name of readdirSync(FOLDER)) {
  test(`${name} is valid, and each example falls under its own rule`, () => {
    const file = loadRuleFile(join(FOLDER, name))
    assert.equal(exampleFault(file), undefined)
    assert.ok(name === 'general.json' || file.command || file.rules.some((rule) => rule.opens))
  })
}

test('a user’s rule folds their tool’s lines, also when saved with a byte-order mark and CRLF', () => {
  assert.equal(trim(synced).changed, false)
  for (const encode of [undefined, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    assert.match(
      trim(synced, { config: { rules: [write([syncRule], {}, encode)] } }).text,
      /lines 1-80: progress \.\.\.\]\nall in place\n$/,
    )
  }
})

test('a file that names a command applies only to that command', () => {
  const config = { rules: [write([syncRule], { command: '\\bmysync\\b' })] }
  assert.deepEqual(
    ['cd x && mysync', 'other'].map((command) => trim(synced, { command, config }).changed),
    [true, false],
  )
})

test('a bad file is refused by name, with the cause', () => {
  const faults = [
    [write([{ ...syncRule, match: '(a' }]), /rule 1: \/\(a\/: Invalid/],
    [write([{ ...syncRule, match: '(?=a)' }]), /lookaround/],
    [write([{ ...syncRule, match: '^a|b' }]), /in a group/],
    [write([{ ...syncRule, kind: 'noise' }]), /"kind" must be one of/],
    [write([{ ...syncRule, examples: ['other'] }]), /"other" does not match/],
    [write([syncRule, syncRule]), /rule 2: .* goes to rule 1/],
    [write([syncRule], { version: 2 }), /"version" must be 1/],
    [write([syncRule], {}, (text) => text + ' '.repeat(300_000)), /at most 262144 bytes/],
    [write([syncRule], {}, (text) => Buffer.from(text, 'utf16le')), /utf-8|JSON/],
    [join(scratch(), 'absent.json'), /ENOENT/],
  ]
  for (const [path, cause] of faults) {
    assert.throws(
      () => trim(synced, { config: { rules: [path] } }),
      (error) => error.message.includes(path) && cause.test(error.message),
      String(cause),
    )
  }
})

test('a catastrophic rule stalls neither engine and loses nothing', () => {
  const config = { rules: [write([{ kind: 'progress', match: '^(a+)+$', examples: ['aaa'] }])] }
  const text = `${`${'a'.repeat(200)}!\n`.repeat(100)}error: the end\n[exit code: 1]`
  assert.match(trim(text, { config }).text, /similar lines[\s\S]*error: the end/)
})

test('`rules check` passes the manual’s example and fails a bad file', () => {
  const main = fileURLToPath(new URL('../../js/cli/main.js', import.meta.url))
  const run = (path) => spawnSync(process.execPath, [main, 'rules', 'check', path], { encoding: 'utf8' })
  const [, example] = /```json\n([^`]+)```/.exec(readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8'))
  assert.match(run(write([], {}, () => example)).stdout, /3 rules and 3 examples hold/)
  const refused = run(write([]))
  assert.deepEqual([refused.status, /mine\.json: "rules" must list/.test(refused.stderr)], [2, true])
})
