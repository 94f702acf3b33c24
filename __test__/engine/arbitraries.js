// Seeded generators of awkward text.
import fc from 'fast-check'
import { allCases } from '../corpus/cases.js'
import { word } from '../support/text.js'

const { PITH_FUZZ_RUNS = 400, PITH_FUZZ_SEED = 20270102 } = process.env

export const check = (arbitrary, predicate) =>
  fc.assert(fc.property(arbitrary, predicate), { numRuns: Number(PITH_FUZZ_RUNS), seed: Number(PITH_FUZZ_SEED) })

export const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((picked) => picked.join(''))

export const ROUGH = [
  ...[
    'plain text ',
    'a',
    'é',
    '上',
    '错误',
    '😀',
    '\ud83d',
    '\ude00',
    '\u011b',
    '\0',
    ' ',
    '\t',
    '12',
    ':',
    ',',
    ')',
    '"',
    '=',
    '^',
    '_',
    '━',
  ],
  ...[
    '\n',
    '\r\n',
    '\r',
    '\x1b',
    '\x1b[',
    '\x1b[31m',
    '\x1b[0;1',
    'm',
    'h',
    '\x1b[2K',
    '\x1b]8;;u',
    '\x07',
    '\x1b\\',
    '\x1b(B',
    '\x1b7',
  ],
]

const captured = allCases()
  .map(({ text }) => text.split('\n').filter((line) => line.length < 400))
  .filter((lines) => lines.length > 0)
const excerpt = fc
  .tuple(fc.nat(captured.length - 1), fc.nat(), fc.integer({ min: 1, max: 60 }))
  .map(([which, at, count]) => {
    const lines = captured[which]
    return lines.slice(at % lines.length, (at % lines.length) + count).join('\n')
  })

/** Stretches of real outputs, some repeated, with damage between them. */
export const outputs = fc
  .array(
    fc.tuple(
      fc.oneof(excerpt, excerpt, joined(ROUGH, 8)),
      fc.constantFrom(1, 1, 1, 3, 14),
      fc.constantFrom('\n', '\n', '\r\n', ''),
    ),
    { maxLength: 12 },
  )
  .map((pieces) => pieces.map(([piece, copies, end]) => (piece + end).repeat(copies)).join(''))

/** Each gives a row's value, and then those that would break with the column. */
const COLUMNS = [
  [() => '0', '137', '-1', 'n/a'],
  [() => 'Running', 'Evicted', '0'],
  [() => '1/1', '0/1'],
  [() => '就绪', '驱逐'],
  [(row) => ['eu', 'us', 'ap'][row % 3], 'mars'],
  [(row) => `${10 + ((row * 37) % 89)}`, '48213', 'NaN'],
]
const FILLERS = [(row) => `${row}`, (row) => word(row * 31), (row) => `10:${10 + (row % 50)}:0${row % 7}`]
const ROWS = [
  (values) => values.join('   '),
  (values) => values.join(','),
  (values) => `| ${values.join(' | ')} |`,
  (values) => `12:00:00 INFO ${values.map((value, at) => `${word(at)}=${value}`).join(' ')}`,
  (values) => JSON.stringify({ level: 'info', ...values }),
]

/** A long table or log, and the one row in it that has an odd value. */
export const tables = fc
  .record({
    columns: fc.array(fc.constantFrom(...COLUMNS), { minLength: 2, maxLength: 6 }),
    filler: fc.constantFrom(...FILLERS),
    layout: fc.constantFrom(...ROWS),
    rows: fc.integer({ min: 400, max: 2500 }),
    picks: fc.tuple(fc.nat(), fc.nat(), fc.nat()),
  })
  .map(({ columns, filler, layout, rows, picks }) => {
    const [oddRow, oddColumn] = [picks[0] % rows, picks[1] % columns.length]
    const cell = ([usual, ...odd], row, column) =>
      row === oddRow && column === oddColumn ? odd[picks[2] % odd.length] : usual(row)
    const all = Array.from({ length: rows }, (_, row) =>
      layout([filler(row), ...columns.map((one, at) => cell(one, row, at))]),
    )
    return { text: `${all.join('\n')}\n`, oddLine: all[oddRow] }
  })
