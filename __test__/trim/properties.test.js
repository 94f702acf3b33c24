// What holds for any output, on whichever engine is running.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { DEFAULTS } from '../../js/config/index.js'
import { readOutput, splitStatus } from '../../js/host/output.js'
import { stripAnsi, trim } from '../../js/index.js'
import { cleanOnly, isPlain } from '../../js/trim/index.js'
import { allCases } from '../corpus/cases.js'
import { check, joined, outputs, tables } from '../engine/arbitraries.js'

const BANNER = /^\[\.\.\. tool output trimmed: omitted ([\d,]+) characters \(~([\d,]+) lines\).*\n/m
const GAP = /^\[\.\.\. lines? (\d+)(?:-(\d+))?: (.*) \.\.\.\]\r?\n$/s
const INDEX = /^\[\.\.\. (?:[\d,]+ more (?:of "|diagnostics? )|also failing: ).* \.\.\.\]\n$/s
const COUNT =
  /(?<=^|, )([\d,]*\d) (?:more errors?|more warnings?|passing|skipped|similar lines?|other lines?|lines?)(?=, |$)/g
const INLINE = /\[\.\.\. line \d+: ([\d,]+) characters? \.\.\.\]/
const BOILERPLATE =
  /^(\s*$|\s+\(use "git|index |\d+ packages? \w+ looking| {2}run `npm fund|npm notice|\[notice\]|Checking formatting| +[╭╰│])/
const linesOf = (text) => text.split(/(?<=\n)/).filter(Boolean)
const number = (digits) => Number(digits.replaceAll(',', ''))
const request = (command) => ({ tool: 'bash', origin: 'command', command, settings: DEFAULTS })
const runs = allCases().filter(({ outcome }) => outcome !== 'data')

/** Walks the original beside what is shown, so that every line is shown, in a marker's range, or boilerplate. */
function audit(text, options) {
  const config = { ...options.config, repeats: { enabled: false } }
  const { text: shown, omittedChars, omittedLines } = trim(text, { ...options, config })
  assert.ok(shown.length <= text.length && shown.isWellFormed())
  if (/^On branch .*clean\s*$/.test(shown)) return shown
  const original = linesOf(cleanOnly(readOutput(text), request(options.command)))
  let [at, lines, chars] = [0, 0, 0]
  for (const line of linesOf(shown.replace(BANNER, ''))) {
    if (INDEX.test(line) && original[at] !== line) continue
    const gap = GAP.exec(line)
    const pieces = gap ? [] : line.split(INLINE)
    const isHere = () =>
      gap ? at + 1 === Number(gap[1]) : pieces.length > 1 ? original[at].startsWith(pieces[0]) : original[at] === line
    while (!isHere()) assert.match(original[at++] ?? 'the end', BOILERPLATE, `${line} is not from the original`)
    const end = gap ? Number(gap[2] ?? gap[1]) : at + 1
    if (gap) [lines, chars] = [lines + end - at, chars + original.slice(at, end).join('').length]
    const counted = [...(gap?.[3].matchAll(COUNT) ?? [])].reduce((sum, [, count]) => sum + number(count), 0)
    assert.ok(counted <= end - at, `${line} counts more than its lines`)
    let offset = 0
    for (const [index, piece] of pieces.entries()) {
      if (index % 2 === 0) assert.ok(original[at].startsWith(piece, offset))
      offset += index % 2 === 0 ? piece.length : number(piece)
    }
    at = end
  }
  for (const line of original.slice(at)) assert.match(line, BOILERPLATE)
  assert.equal(lines, omittedLines)
  assert.ok(omittedChars >= chars)
  if (lines > 0) assert.deepEqual(BANNER.exec(shown).slice(1).map(number), [omittedChars, omittedLines])
  return shown
}

test('every captured output keeps every fact, and each line is accounted for', () => {
  for (const { name, text, command, mustKeep, verbatim } of allCases()) {
    const shown = name.startsWith('json-') ? trim(text, { command }).text : audit(text, { command })
    assert.deepEqual(
      mustKeep.filter((fact) => !shown.includes(fact)),
      [],
      name,
    )
    if (verbatim) assert.equal(trim(text, { command }).text, text, name)
  }
})

test('CRLF line ends lose no fact and survive', () => {
  for (const { name, text, command, mustKeep } of runs.filter(({ text }) => !text.includes('\r'))) {
    const shown = audit(text.replaceAll('\n', '\r\n'), { command })
    assert.deepEqual(
      mustKeep.filter((fact) => !shown.includes(fact)),
      [],
      name,
    )
  }
})

test('any mixture is accounted for, fits its threshold and keeps its exit marker last', () => {
  const commands = fc.constantFrom(
    'npm test',
    'cat out.txt',
    'git diff',
    'grep -rn x .',
    'find .',
    'make && ./run',
    'make; cat x',
  )
  check(
    fc.tuple(outputs, fc.constantFrom('', '\n[exit code: 3]'), commands, fc.integer({ min: 400, max: 12_000 })),
    ([body, status, command, size]) => {
      const shown = audit(`$\n${body}${status}`, { command, config: { thresholdChars: size, fileReadChars: size } })
      assert.ok(shown.length <= size, `${shown.length} is over ${size}`)
      assert.ok(shown.endsWith(status.slice(1)))
    },
  )
})

test('an error planted anywhere in any run survives', () => {
  const planted = [
    'error: the zebra cache is stale',
    '    ERROR zebra: lost connection',
    '错误：斑马缓存已过期',
    'zebra.c:3:1: error: unknown type',
    'zebra upload failed',
  ]
  const stride = Number(process.env.PITH_PLANT_STRIDE ?? 41)
  for (const { name, text, command } of runs) {
    const { body, status } = splitStatus(text)
    const lines = linesOf(body)
    for (let at = name.length % stride; at < lines.length; at += stride) {
      const line = planted[at % planted.length]
      const shown = trim(lines.toSpliced(at, 0, `${line}\n`).join('') + status, { command }).text
      assert.ok(shown.includes(line), `${name}, line ${at + 1}: ${line}`)
    }
  }
})

test('no failed run reads as a success', () => {
  for (const { name, text, command, exitCode, outcome } of runs) {
    const shown = trim(text, { command }).text
    if (exitCode !== 0) assert.ok(shown.endsWith(`\n[exit code: ${exitCode}]`), name)
    else if (outcome === 'fail') assert.match(shown, /fail|fault|error/i, name)
    if (exitCode !== 0 && text.length <= 10_000)
      for (const [, held] of shown.matchAll(/^\[\.\.\. lines? [\d-]+: (.*) \.\.\.\]$/gm))
        assert.match(held, /^(\d+ passing|progress)$/, name)
  }
})

test('a text that is taken to be plain would have stayed as it is, whatever the command', () => {
  let plain = 0
  const holds = (text) => {
    if (!isPlain(text, 'bash', DEFAULTS)) return
    plain++
    for (const command of ['', 'npm test', 'git diff', 'git status', 'make; cat a'])
      assert.equal(trim(text, { command }).text, text.toWellFormed())
  }
  check(outputs, (text) => holds(text.slice(0, 2000)))
  for (const { text } of allCases()) for (const end of [text.slice(0, 2000), text.slice(-2000)]) holds(end)
  holds('diff --git a/a.png b/a.png\nindex 1a2b3c4..5d6e7f8 100644\nBinary files a/a.png and b/a.png differ\n')
  assert.ok(plain > 50)
})

test('a view or data within its limit arrives whole, but for cleaning', () => {
  const views = [
    'cat a',
    'ls -l',
    'x --help',
    'make -n',
    'gh pr view 1',
    'kubectl get pods',
    'ssh box tail -9 a',
    'rg x',
  ]
  const config = { repeats: { enabled: false } }
  const tool = fc.constantFrom('web_fetch', 'mcp__a__b', 'run_code')
  check(fc.tuple(outputs, fc.constantFrom(...views), tool), ([body, command, tool]) => {
    const text = body.replaceAll('[stderr]', '').slice(0, 30_000).toWellFormed()
    assert.equal(trim(text, { command, config }).text, stripAnsi(text))
    const page = trim(text, { tool, config }).text.replace(BANNER, '')
    assert.equal(page, cleanOnly(readOutput(text), { tool, origin: 'page', settings: DEFAULTS }))
  })
  check(tables, ({ text }) => {
    const table = text.slice(0, text.lastIndexOf('\n', 29_000) + 1)
    if (!/INFO|info/.test(table)) assert.equal(trim(table, { command: 'python report.py' }).text, table)
  })
})

test('one odd value in any column of a long table or log survives', () => {
  const endings = fc.constantFrom(['./job', ''], ['./job', '[exit code: 1]'], ['cat out.txt', ''])
  check(fc.tuple(tables, endings), ([{ text, oddLine }, [command, status]]) => {
    const config = { thresholdChars: 3000, fileReadChars: 3000 }
    assert.ok(trim(text + status, { command, config }).text.includes(`${oddLine}\n`), oddLine)
  })
})

test('a carriage return costs no text, but between the states of a progress display', () =>
  check(joined(['\r', '\r', '\n', 'alice', 'set: -e', '\t', ', ', '12 ', '错误', ': no such file'], 14), (text) => {
    const inked = (some) => some.replace(/[ \r]/g, '')
    if (text.split('\r').length < 5) assert.equal(inked(trim(text).text), inked(text))
  }))
