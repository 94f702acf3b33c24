// What holds for any output, on whichever engine is running.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { DEFAULTS } from '../../js/config/index.js'
import { readOutput, splitStatus } from '../../js/host/output.js'
import { trim } from '../../js/index.js'
import { cleanOnly, isPlain } from '../../js/trim/index.js'
import { allCases } from '../corpus/cases.js'
import { check, outputs } from '../engine/arbitraries.js'

const BANNER = /^\[\.\.\. tool output trimmed: omitted ([\d,]+) characters \(~([\d,]+) lines\).*\n/m
const GAP = /^\[\.\.\. lines? (\d+)(?:-(\d+))?: .* \.\.\.\]\r?\n$/s
const INLINE = /\[\.\.\. line \d+: ([\d,]+) characters? \.\.\.\]/
const BOILERPLATE =
  /^(\s*$|\s+\(use "git|index |\d+ packages? \w+ looking| {2}run `npm fund|npm notice|\[notice\]|Checking formatting| +[╭╰│])/
const linesOf = (text) => text.split(/(?<=\n)/).filter(Boolean)
const number = (digits) => Number(digits.replaceAll(',', ''))
const runs = allCases().filter(({ outcome }) => outcome !== 'data')

/** Walks the original beside what is shown, so that every line is shown, in a marker's range, or boilerplate. */
function audit(text, options) {
  const { text: shown, omittedChars, omittedLines } = trim(text, options)
  assert.ok(shown.length <= text.length && shown.isWellFormed())
  if (/^On branch .*clean\s*$/.test(shown)) return shown
  const original = linesOf(cleanOnly(readOutput(text), { tool: 'bash', command: options.command, settings: DEFAULTS }))
  let [at, lines, chars] = [0, 0, 0]
  for (const line of linesOf(shown.replace(BANNER, ''))) {
    const gap = GAP.exec(line)
    const pieces = gap ? [] : line.split(INLINE)
    const isHere = () =>
      gap ? at + 1 === Number(gap[1]) : pieces.length > 1 ? original[at].startsWith(pieces[0]) : original[at] === line
    while (!isHere()) assert.match(original[at++] ?? 'the end', BOILERPLATE, `${line} is not from the original`)
    const end = gap ? Number(gap[2] ?? gap[1]) : at + 1
    if (gap) [lines, chars] = [lines + end - at, chars + original.slice(at, end).join('').length]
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

test('every captured output keeps every fact but its known misses, and each line is accounted for', () => {
  for (const { name, text, command, mustKeep, verbatim, knownMisses = [] } of allCases()) {
    const shown = name.startsWith('json-') ? trim(text, { command }).text : audit(text, { command })
    assert.deepEqual(
      mustKeep.filter((fact) => !shown.includes(fact)),
      knownMisses,
      name,
    )
    if (verbatim) assert.equal(shown, text, name)
  }
})

test('CRLF line ends lose no fact and survive', () => {
  for (const { name, text, command, mustKeep, knownMisses = [] } of runs.filter(({ text }) => !text.includes('\r'))) {
    const shown = audit(text.replaceAll('\n', '\r\n'), { command })
    assert.deepEqual(
      mustKeep.filter((fact) => !shown.includes(fact) && !knownMisses.includes(fact)),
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
      assert.equal(shown, cleanOnly(readOutput(text), { tool: 'bash', command, settings: DEFAULTS }), name)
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
