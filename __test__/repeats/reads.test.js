// A file that is read again.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { readLedger } from '../../js/store/ledger.js'
import { scratch } from '../support/scratch.js'
import { gapsIn, idOf, markersIn, untagged } from './support/markers.js'
import { edit, idle, read, shell, sourceLines, startSession, write } from './support/session.js'

const FILE = sourceLines(200)
const UNCHANGED = 'lines 1-200 unchanged since your last read (were 1-200)'
const changedAt = (lines, ...numbers) => lines.map((line, n) => (numbers.includes(n + 1) ? `${line} // new` : line))

/** The result of the last of some calls, each in a request of its own. */
async function after(calls, options) {
  const session = await startSession(options)
  let result
  for (const call of calls) result = await session.step(call)
  await session.stop()
  return untagged(result)
}
const assertWhole = async (calls, options) => assert.equal(await after(calls, options), calls.at(-1).output)

test('changes stay with three lines beside them, removals are stated, and the rest can be recalled', async () => {
  const session = await startSession()
  const [first, second] = [read('a.js', FILE), read('a.js', changedAt(FILE, 150).toSpliced(9, 5))]
  await session.step(first)
  const rows = second.output.split('\n')
  const id = idOf(second.output)
  assert.deepEqual((await session.step(second)).split('\n'), [
    ...rows.slice(0, 3),
    `[... compared with #${idOf(first.output)}; to see omitted lines: read up to 80 lines, or context_recall id ${id} ...]`,
    ...rows.slice(3, 12),
    '[... 5 lines removed here since your last read ...]',
    ...rows.slice(12, 15),
    '[... lines 13-141 unchanged since your last read (were 18-146) ...]',
    ...rows.slice(144, 151),
    '[... lines 149-195 unchanged since your last read (were 154-200) ...]',
    ...rows.slice(-3),
  ])
  const recalled = await session.step({ name: 'context_recall', args: { id, lines: '60-61' } })
  assert.ok(recalled.includes(`60: ${FILE[64]}`), recalled)
  const record = (await readLedger(session.home, session.id())).find((it) => it.id === id)
  const { family, treatment, reason, hidden, sources, saved } = record
  assert.deepEqual(
    { family, treatment, reason, hidden, sources, saved },
    {
      family: 'reread',
      treatment: 'view',
      reason: 'file',
      hidden: [
        [16, 144],
        [152, 198],
      ],
      sources: [idOf(first.output)],
      saved: true,
    },
  )
  assert.doesNotMatch(JSON.stringify(record), /a\.js|lookUp/)
})

test('lines removed at either end of the file are stated', async () => {
  assert.deepEqual(gapsIn(await after([read('a.js', FILE), read('a.js', FILE.slice(2, -7))])), [
    '2 lines removed here since your last read',
    'lines 4-188 unchanged since your last read (were 6-190)',
    '7 lines removed here since your last read',
  ])
  assert.match(
    await after([read('a.js', FILE), read('a.js', FILE.toSpliced(-5, 4))]),
    /\n195: .*\n\[\.\.\. 4 lines removed here.*\n196: /,
  )
  assert.deepEqual(gapsIn(await after([read('a.js', FILE), read('a.js', FILE, { offset: 50, limit: 100 })])), [
    'lines 50-149 unchanged since your last read (were 50-149)',
  ])
})

test('a reverted line is shown, whether the model had read the change, made it, or written the file with it', async () => {
  const changed = changedAt(FILE, 100)
  for (const change of [
    read('a.js', changed),
    read('a.js', changed, { offset: 98, limit: 5 }),
    read('a.js', changed, { offset: 100, limit: 1 }),
    edit('a.js', [FILE[99]], [changed[99]]),
    write('a.js', changed),
  ]) {
    const result = await after([read('a.js', FILE), change, idle, read('a.js', FILE)])
    assert.ok(result.includes(`\n100: ${FILE[99]}\n`), result)
    assert.equal(gapsIn(result).length, 2)
  }
})

test('a write and a long edit each stand for their own lines', async () => {
  assert.deepEqual(gapsIn(await after([write('a.js', FILE), read('a.js', FILE)])), [UNCHANGED.replace('read', 'write')])
  const added = [FILE[99], ...sourceLines(50, 'extra')]
  assert.deepEqual(
    gapsIn(
      await after([read('a.js', FILE), edit('a.js', [FILE[99]], added), read('a.js', FILE.toSpliced(99, 1, ...added))]),
    ),
    [
      'lines 1-96 unchanged since your last read (were 1-96)',
      'lines 103-147 unchanged since your edit',
      'lines 154-250 unchanged since your last read (were 104-200)',
    ],
  )
})

test('a result has at most six markers, each of at least 20 lines', async () => {
  const long = sourceLines(600)
  const changed = changedAt(long, 20, 70, 120, 170, 220, 270, 320, 370, 390, 500)
  const hidden = gapsIn(await after([read('a.js', long), read('a.js', changed)])).map((words) => words.match(/\d+/g))
  assert.equal(hidden.length, 6)
  for (const [first, last] of hidden) assert.ok(last - first + 1 >= 43)
  await assertWhole([
    read('a.js', FILE),
    read(
      'a.js',
      FILE.filter((_, n) => n > 60 || n % 8),
    ),
  ])
})

test('a read arrives whole where the model needs it, or where nothing is to be gained', async () => {
  const whole = read('a.js', FILE)
  const missed = edit('a.js', ['absent'], ['present'], new Error('old_string was not found'))
  await assertWhole([whole, read('a.js', FILE, { offset: 20, limit: 80 })])
  await assertWhole([whole, missed, whole])
  await assertWhole([whole, whole, whole])
  await assertWhole([whole, read('a.js', FILE, { bypassTrim: true })])
  await assertWhole([whole, shell('cat a.js # no-trim', FILE)])
  await assertWhole([whole, read('b.js', FILE)])
  await assertWhole([whole, read('a.js', changedAt(FILE, 40, 62, 85, 105, 125, 145, 165, 185))])
  await assertWhole([{ ...write('a.js', FILE), output: new Error('refused') }, whole])
  assert.deepEqual(gapsIn(await after([whole, whole, idle, whole])), [UNCHANGED])
  assert.deepEqual(gapsIn(await after([whole, missed, whole, whole])), [UNCHANGED])
})

test('a copy of some lines elsewhere in the file is not called unchanged', async () => {
  const lines = [
    ...sourceLines(150),
    ...sourceLines(40, 'other'),
    ...sourceLines(150).slice(40, 100),
    ...sourceLines(100, 'more'),
  ]
  await assertWhole([read('a.js', lines, { limit: 150 }), read('a.js', lines, { offset: 151 })])
})

test('a source must be within reach, and so must the sources of its own markers', async () => {
  const [whole, other] = [read('a.js', FILE), read('b.js', sourceLines(200, 'other'))]
  const config = { repeats: { reachTokens: 4000 } }
  assert.deepEqual(gapsIn(await after([whole, whole, idle, whole], { config })), [UNCHANGED])
  await assertWhole([whole, other, whole], { config })
  await assertWhole([whole, whole, other, whole], { config })
})

test('the settings switch it off, for reads or altogether', async () => {
  for (const config of [{ enabled: false }, { repeats: { enabled: false } }, { repeats: { reads: false } }])
    for (const call of [read('a.js', FILE), shell('cat a.js', FILE)]) await assertWhole([call, call], { config })
  await assertWhole([read('a.js', FILE), read('a.js', FILE)], { config: { overrides: { read: { enabled: false } } } })
})

test('nothing is dropped where the save fails, and no save is claimed where saving is off', async () => {
  const calls = [read('a.js', FILE), read('a.js', FILE)]
  const directory = join(scratch(), 'a-file')
  writeFileSync(directory, '')
  await assertWhole(calls, { config: { spillover: { directory } } })
  const unsaved = await after(calls, { config: { spillover: { enabled: false } } })
  assert.deepEqual(gapsIn(unsaved), [UNCHANGED])
  assert.doesNotMatch(unsaved, /context_recall/)
})

test('reads in the shell count, in sh and in PowerShell with CRLF and Chinese', async () => {
  const lines = sourceLines(300, '条目')
  const pwsh = { name: 'pwsh', end: '\r\n' }
  const page = lines.slice(100, 200)
  const numbered = page.map((line, n) => `${String(101 + n).padStart(6)}\t${line}`)
  const inPage = 'lines 1-100 (101-200 of the file) unchanged since your last read (were 101-200)'
  for (const [call, marker] of [
    [shell('cd src && cat "a.js"', lines), 'lines 1-300 unchanged since your last read (were 1-300)'],
    [
      shell('head -n 100 /work/src/a.js', lines.slice(0, 100)),
      'lines 1-100 unchanged since your last read (were 1-100)',
    ],
    [shell('tail -100 src/a.js', lines.slice(200)), 'lines 1-100 unchanged since your last read (were 201-300)'],
    [shell("sed -n '101,200p' src/a.js", page, { status: '[Command finished with exit code 0]' }), inPage],
    [shell("nl -ba src/a.js | sed -n '101,200p'", numbered), inPage],
    [shell('Get-Content -Encoding UTF8 -Path .\\src\\a.js | Select-Object -Skip 100 -First 100', page, pwsh), inPage],
  ])
    assert.deepEqual(gapsIn(await after([read('src/a.js', lines), call])), [marker], call.args.command)

  const [first, second] = [lines, changedAt(lines, 150)].map((it) => shell('Get-Content C:\\Work\\A.js', it, pwsh))
  const result = await after([first, { ...second, args: { command: 'type c:/work/a.js' } }])
  assert.equal(gapsIn(result).length, 2)
  assert.doesNotMatch(result, /[^\r]\n/)
  await assertWhole([shell('cat a.js', lines), shell('cat a.js', lines, { end: '\r\n' })])
})

test('a command that prints more than one file points to equal lines, and calls none unchanged', async () => {
  const [first, other] = [read('a.js', FILE), sourceLines(30, 'other')]
  for (const command of [
    'cat b.js a.js',
    "sed -n '1,30p' b.js && cat a.js",
    '$l = Get-Content a.js; gc b.js; $l[0..199]',
  ])
    assert.deepEqual(gapsIn(await after([first, shell(command, [...other, ...FILE])])), [
      `lines 34-227 same as lines 4-197 of #${idOf(first.output)}`,
    ])
})

test('a here-document and a patch are writes', async () => {
  const heredoc = shell(`cat > a.js <<'EOF'\n${FILE.join('\n')}\nEOF`, ['(no output)'])
  const patch = `*** Begin Patch\n*** Add File: a.js\n${FILE.map((line) => `+${line}\n`).join('')}*** End Patch`
  for (const call of [heredoc, { name: 'apply_patch', args: { patch }, output: 'Done' }])
    assert.deepEqual(gapsIn(await after([call, read('a.js', FILE)])), [UNCHANGED.replace('read', 'write')])
})

test('readNumberEvery keeps the first number, each tenth, those after a marker, and any that prevents a misreading', async () => {
  const session = await startSession({ config: { readNumberEvery: 10 } })
  const lines = FILE.with(14, '7: looks numbered')
  const numbersIn = (text) => text.match(/^\d+(?=: )/gm).map(Number)
  const first = read('a.js', lines, { offset: 3, limit: 120 })
  const thinned = await session.step(first)
  assert.deepEqual(numbersIn(thinned), [3, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120])
  assert.ok(thinned.includes(`\n10: ${lines[9]}\n${lines[10]}\n`))
  assert.deepEqual(markersIn(thinned), [])
  await session.restart()
  const again = await session.step(read('a.js', lines, { offset: 3, limit: 140 }))
  assert.deepEqual(gapsIn(again), ['lines 3-119 unchanged since your last read (were 3-119)'])
  await session.prepare(() => session.prune(0))
  assert.equal(untagged(session.results()[1]), read('a.js', lines, { offset: 3, limit: 140 }).output)
  const changed = await session.step(read('b.js', FILE), idle, read('b.js', changedAt(FILE, 105)))
  assert.deepEqual(numbersIn(changed), [102])
  const recalled = await session.step({ name: 'context_recall', args: { id: idOf(first.output), lines: '11-11' } })
  assert.ok(recalled.includes(`11: ${lines[10]}`), recalled)
  const families = (await readLedger(session.home, session.id())).map(({ family }) => family)
  assert.deepEqual(families, ['numbers', 'reread', 'numbers', 'reread'])
})

test('a file that was read in pages is one earlier read, unless lines have gone between them', async () => {
  const pages = [1, 71, 135].map((offset) => read('a.js', FILE, { offset, limit: 70 }))
  const result = await after([...pages, read('a.js', FILE)])
  assert.deepEqual(gapsIn(result), [UNCHANGED])
  for (const { output } of pages) assert.ok(result.includes(`#${idOf(output)}`))

  const moved = gapsIn(await after([...pages, read('a.js', FILE.toSpliced(68, 4))]))
  assert.deepEqual(
    [moved[0], moved.at(-1)],
    [
      'lines 1-63 unchanged since your last read (were 1-63)',
      'lines 72-196 unchanged since your last read (were 76-200)',
    ],
  )
})

test('lines that a chain numbers are compared without their numbers, and the marker gives those', async () => {
  const other = sourceLines(100, 'other')
  const [a, b] = [read('a.js', FILE), read('b.js', other)]
  for (const prefix of [(n) => `${`${n}`.padStart(6)}\t`, (n) => `${n}:`, (n) => `${`${n}`.padStart(3)}: `]) {
    const numbered = (lines, first) => lines.map((line, n) => prefix(first + n) + line)
    const rows = [...numbered(FILE.slice(90), 91), ...numbered(other, 1)]
    const chain = shell("nl -ba a.js | sed -n '91,200p'; nl -ba b.js", rows)
    const result = await after([a, b, chain])
    assert.deepEqual(gapsIn(result), [
      `lines 5-106 (numbered from 95) same as lines 95-196 of #${idOf(a.output)}`,
      `lines 115-206 (numbered from 5) same as lines 5-96 of #${idOf(b.output)}`,
    ])
    assert.ok(result.includes(rows.slice(106, 114).join('\n')))
    assert.deepEqual(gapsIn(await after([chain, b])), [
      `lines 4-97 same as lines 114-207 (numbered from 4) of #${idOf(chain.output)}`,
    ])
    await assertWhole([a, b, shell('./report', rows)], { config: { archive: { annotate: false } } })
  }
})

test('metrics give one event for a result, which describes what was delivered', async () => {
  const events = []
  const session = await startSession({ config: { metrics: { enabled: true, onEvent: (event) => events.push(event) } } })
  for (const call of [read('a.js', FILE), shell('cat b.js', FILE)]) {
    await session.step(call)
    events.length = 0
    const result = untagged(await session.step(call))
    assert.deepEqual(events, [
      {
        treatment: 'view',
        reason: 'file',
        reducer: 'reread',
        originalChars: call.output.length,
        outputChars: result.length,
        semanticReduced: true,
        structuredSummary: false,
        mechanicalTrimmed: false,
        omittedChars: call.output.length - result.replace(/^\[\.\.\. .*\n/gm, '').length,
        omittedLines: 200,
        spillover: 'local',
        cleanup: events[0].cleanup,
        cleanupDeleted: 0,
      },
    ])
  }
  await session.stop()
})
