import assert from 'node:assert/strict'
import { rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import fc from 'fast-check'
import { encode } from 'gpt-tokenizer'
import { RECALL_SCHEMA } from '../../js/host/recall-tool.js'
import { readResult, startSession } from '../store/session.js'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
import { importHost } from '../support/install.js'
import { bodyOf, idIn, pathIn } from '../support/results.js'

const { stdout: log, lines, error } = buildLog({ language: 'zh' })

async function saved(original, config) {
  const host = await startCordis({ config })
  const agent = agentOf('a')
  const trimmed = textOf(await host.emit('bash', original, {}, agent))
  const recall = async (args, as = agent) =>
    textOf(await host.run('context_recall', { id: idIn(trimmed), ...args }, as))
  return { ...host, trimmed, recall }
}

/** Follows each page's own advice to the end. */
async function pages(recall, first, maxBytes = 20_300) {
  const bodies = []
  for (let args = first; args; ) {
    const page = await recall(args)
    assert.ok(Buffer.byteLength(page) <= maxBytes && page.isWellFormed() && page.startsWith('[recall '), page)
    bodies.push(bodyOf(page))
    const advice = /^[^\n]*go on with([^\n]*)\]/.exec(page)?.[1]
    const [lines, offset] = [/lines "(.+)"/, /offset (\d+)/].map((pattern) => pattern.exec(advice)?.[1] ?? null)
    args = advice && { ...first, lines, offset }
  }
  return bodies
}

it('returns a range of lines, however the model spells it', async () => {
  const { recall } = await saved(log)
  const spellings = ['1200-1202', '1,200-1,202', ' 1200 - 1202 ', '1200:1202', 'L1200-L1202', 'lines 1200 to 1202']
  const more = [
    '1200..1202',
    '１２００～１２０２',
    '[1200, 1202]',
    [1200, 1202],
    { start: 1200, end: 1202 },
    '1202,1200-1201',
  ]
  for (const args of [
    ...[...spellings, ...more].map((range) => ({ lines: range, pattern: '', pointer: null, offset: 0 })),
    { start_line: 1200, endLine: '1202' },
    { range: '1200-1202', offset: 1 },
  ]) {
    assert.equal(bodyOf(await recall(args)), lines.slice(1199, 1202).join('\n'), JSON.stringify(args))
  }
  assert.equal(bodyOf(await recall({ lines: 60 })), error)
  assert.equal(bodyOf(await recall({ lines: '0-1' })), lines[0])
  for (const range of ['3200-9999', '3200-end']) assert.equal(bodyOf(await recall({ lines: range })), lines.at(-1))
  assert.match(await recall({ lines: '3201' }), /only 3200 lines/)
  assert.match(await recall({ lines: '7', limit: 5 }), /^\[recall \w+: lines 7 of 3200; ignored limit\]/)
})

it('returns several ranges, and searches within them', async () => {
  const { recall } = await saved(log)
  const expected = `[from line 120]\n${lines[119]}\n${lines[120]}\n[from line 300]\n${lines[299]}\n${lines[300]}`
  const pairs = JSON.parse('[[120,121],[300,301]]')
  const spellings = ['120-121,300-301', '300-301; 120-121', '120-121 and 300-301, 9000', ['120-121', '300-301'], pairs]
  for (const range of [...spellings, JSON.stringify(pairs), '120,121,300,301']) {
    const page = await recall({ lines: range })
    assert.match(page, /^\[recall \w+: lines 120-121, 300-301 of 3200\]/)
    assert.equal(bodyOf(page), expected)
  }
  const found = await recall({ lines: '1-20,100-110', pattern: '模块_\\d*7\\.', context: 0 })
  assert.equal(bodyOf(found), [7, 17, 107].map((n) => `${n}: ${lines[n - 1]}`).join('\n'))
})

it('takes an id as it stands in an id line or a path', async () => {
  const { recall, trimmed } = await saved(log)
  const id = idIn(trimmed)
  for (const spelled of [`[#${id}]`, `#${id.toUpperCase()}`, `id ${id}`, pathIn(trimmed)])
    assert.equal(bodyOf(await recall({ id: spelled, lines: 60 })), error)
})

it('takes a pattern for plain text, or for that of grep, where it matches nothing as it is', async () => {
  const { recall } = await saved(`call(items[0]\nat fn(a)\n404\n${log}`)
  for (const [args, title, body] of [
    [{ pattern: 'call(items[' }, '1 matching line, as plain text', '1: call(items[0]'],
    [{ pattern: 'fn(a)' }, '1 matching line, as plain text', '2: at fn(a)'],
    [{ pattern: 'call\\|fn' }, '2 matching lines, with \\| as "or"', '1: call(items[0]\n2: at fn(a)'],
    [{ query: ['^call', '^at'] }, '2 matching lines', '1: call(items[0]\n2: at fn(a)'],
    [{ pattern: '/^AT/i' }, '1 matching line', '2: at fn(a)'],
    [{ pattern: 'FN(A)', ignore_case: true }, '1 matching line, as plain text', '2: at fn(a)'],
    [{ pattern: 404, lines: '1-9' }, '1 matching line', '3: 404'],
  ]) {
    assert.equal((await recall({ ...args, context: 0 })).replace(/^\S+ \S+ /, ''), `${title}]\n${body}`)
  }
})

it('says when only its case keeps a pattern from matching', async () => {
  const { recall } = await saved(`Error: one\nerror: two\n${log}`)
  assert.match(await recall({ pattern: 'ERROR' }), /: 0 matching lines, but 2 with a leading \(\?i\)\]$/)
  assert.match(await recall({ pattern: '(?i)absent' }), /: 0 matching lines\]$/)
})

it("goes by the file's own numbers and text in a read", async () => {
  const { result, recall } = await startSession()
  const file = Array.from({ length: 200 }, (_, n) => (n === 50 ? '' : `const value${n + 500} = ${n}`))
  const idOf = ({ text }) => /\[#(\w+)\]/.exec(text)[1]
  const whole = readResult('a.js', file, 500)
  const id = idOf(await result('read', { file_path: 'a.js', offset: 500 }, whole))
  const ask = async (args) => bodyOf(await recall({ id, ...args }))
  assert.equal(await ask({ lines: '1-500,549-551' }), `500: ${file[0]}\n549: ${file[49]}\n550: \n551: ${file[51]}`)
  assert.equal(await ask({ pattern: '^const value699', context: 1 }), `698- ${file[198]}\n699: ${file[199]}`)
  assert.match(await ask({ lines: '10-20' }), /only lines 500-699 of the file/)
  assert.match(await recall({ id, pattern: '^600' }), /0 matching lines in lines 500-699/)
  assert.equal(bodyOf(await recall({ id })), whole)

  const json = JSON.stringify({ items: file }, null, 1).split('\n')
  const jsonId = idOf(await result('read', { file_path: 'a.json' }, readResult('a.json', json)))
  assert.equal(bodyOf(await recall({ id: jsonId, pointer: 'items[3]' })), `"${file[3]}"`)
})

it("loses and repeats nothing from page to page, and fits the host's cap, for any text and ranges", async () => {
  const policy = await importHost('dsh-spill-policy')
  const before = (ctx) => {
    ctx.provide('spillStore', { saveText: assert.fail })
    return ctx.plugin(policy, { maxInlineBytes: 1500 })
  }
  const { emit, run } = await startCordis({ before, config: { thresholdChars: 1000 } })
  const line = fc.tuple(fc.constantFrom('', 'a', '模', '😀', 'é '), fc.oneof(fc.nat(20), fc.nat(1200)))
  const range = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.nat(8))
  const cases = [fc.array(line, { minLength: 30, maxLength: 40 }), fc.array(range, { minLength: 1, maxLength: 4 })]
  const property = fc.asyncProperty(...cases, async (shapes, ranges) => {
    const rows = [...shapes.map(([unit, count], n) => `<${n + 1}>${unit.repeat(count)}`), `<0>${'z'.repeat(2000)}`]
    const id = idIn(textOf(await emit('bash', rows.join('\n'))))
    const follow = (args) => pages(async (each) => textOf(await run('context_recall', each)), { id, ...args }, 1500)
    const spelled = ranges.map(([from, more]) => `${from}-${from + more}`).join(', ')
    const isWanted = (_, n) => ranges.some(([from, more]) => n + 1 >= from && n + 1 <= from + more)
    assert.equal((await follow({})).join(''), rows.join('\n'))
    const got = (await follow({ lines: spelled })).join('').replace(/\[from line \d+\]|\n/g, '')
    assert.equal(got, rows.filter(isWanted).join(''))
    const hits = (await follow({ lines: spelled, pattern: '<\\d+>' })).join('\n').match(/^\d+(?=:)/gm)
    assert.deepEqual(hits.map(Number), rows.map((_, n) => n + 1).filter(isWanted))
  })
  await fc.assert(property, { numRuns: 25, seed: 1 })
})

it('pages through everything, by lines or by characters', async () => {
  const { recall } = await saved(log)
  assert.equal(`${(await pages(recall, { lines: '1-' })).join('\n')}\n`, log)
  assert.equal((await pages(recall, {})).join(''), log)
})

it('pages through one long line of emoji, and shows a match deep inside it', async () => {
  const line = `x${'😀'.repeat(40_000)}needle${'😀'.repeat(40_000)}`
  const { recall } = await saved(line)
  assert.equal((await pages(recall, { lines: '1' })).join(''), line)
  const [, offset, shown] = /^1: \[part of a long line, offset (\d+)-\d+\] (.*)$/m.exec(
    await recall({ pattern: 'ne+dle' }),
  )
  assert.ok(shown.includes('needle') && shown.length < 1000 && line.startsWith(shown, Number(offset)))
  assert.match(await recall({ pattern: 'needle', offset: 90_000 }), /0 matching lines/)
})

it('numbers matching lines, with context that is never repeated', async () => {
  const { recall } = await saved(log)
  const row = (n) => `${n}${[1, 60, 62, 3200].includes(n) ? ':' : '-'} ${lines[n - 1]}`
  const expected = [
    [1, 2, 3],
    [58, 59, 60, 61, 62, 63, 64],
    [3198, 3199, 3200],
  ].map((group) => group.map(row).join('\n'))
  assert.equal(bodyOf(await recall({ pattern: '错误|模块_(1|62|3200)\\.' })), expected.join('\n--\n'))
})

it('shows as much of a wide context as the page holds', async () => {
  const { recall } = await saved(Array.from({ length: 400 }, (_, n) => `row ${n + 1} ${'x'.repeat(300)}`).join('\n'))
  const [page] = await pages(recall, { pattern: '^row 200 ', context: 100 })
  assert.deepEqual(
    page.match(/^\d+/gm).map(Number),
    Array.from({ length: 63 }, (_, n) => 169 + n),
  )
})

it('pages through many matches without losing one', async () => {
  const { recall } = await saved(log)
  const found = (await pages(recall, { pattern: '模块_\\d*7\\.' })).join('\n').match(/^\d+(?=:)/gm)
  assert.deepEqual(
    found.map(Number),
    Array.from({ length: 320 }, (_, n) => n * 10 + 7),
  )
})

it('searches and returns cleaned text, unless asked for raw', async () => {
  const first = '5%\r10%\r\x1b[32mall\x1b[0m done'
  const { recall } = await saved(`${first}\n${log}`)
  assert.match(await recall({ pattern: '^all done$' }), /^1: all done$/m)
  assert.equal(bodyOf(await recall({ lines: '1', raw: true })), first)
})

it("reads a value out of a shell's JSON by pointer, with its digits intact", async () => {
  const items = Array.from({ length: 2000 }, (_, n) => `{"a/b":${n || 1}0000000000000000001}`)
  const { recall } = await saved(`{"items":[${items}]}\n[stderr]\nnote\n`, { structuredOutput: { mode: 'off' } })
  assert.equal(bodyOf(await recall({ pointer: '/items/77/a~1b' })), '770000000000000000001')
  assert.match(await recall({ pointer: '/items' }), /go on with this pointer and offset 20000/)
  assert.match(await recall({ pointer: '/items/2000' }), /no value at this pointer; "\/items" has 2000 items$/)
  assert.match(await recall({ pointer: '/item/3' }), /no value at this pointer; the top level has the keys "items"$/)
  assert.match(bodyOf(await recall({ pointer: '/' })), /^\{"items":/)
})

it('says what is wrong with each bad argument', async () => {
  const { recall } = await saved(log)
  for (const [args, message] of [
    [{ id: '../../pith' }, /id must be/],
    [{ id: undefined, lines: '5' }, /need the id/],
    [{ lines: '9-3' }, /lines must be/],
    [{ lines: '0' }, /lines must be/],
    [{ lines: { a: 1 } }, /lines must be/],
    [{ lines: Array.from({ length: 51 }, (_, n) => 2 * n + 1) }, /over 50 ranges/],
    [{ context: 'few' }, /context must be/],
    [{ offset: -1 }, /offset must be/],
    [{ pattern: {} }, /pattern must be a string/],
    [{ pattern: 'a'.repeat(5000) }, /pattern is over/],
    [{ pointer: {} }, /pointer must be/],
    [{ pointer: '/a' }, /not JSON/],
    [{ raw: 'yes' }, /raw must be/],
  ]) {
    assert.match(await recall(JSON.parse(JSON.stringify(args, (_, value) => value ?? null))), message)
  }
})

it('answers a catastrophic pattern', async () => {
  const { recall } = await saved(`${log}${'a'.repeat(60)}!\n`)
  assert.match(await recall({ pattern: '^(a+)+$' }), /0 matching lines|took too long/)
})

it("says that a damaged or deleted original has expired, and that another session's id is unknown", async () => {
  const { recall, trimmed } = await saved(log)
  assert.match(await recall({}, agentOf('b')), /^No saved result/)
  truncateSync(pathIn(trimmed), 5000)
  assert.match(await recall({ lines: '1' }), /has expired/)
  rmSync(pathIn(trimmed))
  assert.match(await recall({}), /has expired/)
})

it('offers the id that a mistyped one is near', async () => {
  const { result, recall } = await startSession()
  const id = idIn((await result('bash', { command: 'make all' }, log)).text)
  for (const typo of [id.slice(1), `${id.slice(0, 3)}o${id.slice(4)}`, `${id}0`])
    assert.equal(
      await recall({ id: typo }),
      `No saved result has the id ${typo} in this session. Did you mean ${id} (bash make all)?`,
    )
  assert.match(await recall({ id: '01234567' }), /^No saved result has the id 01234567 in this session\. Check it/)
})

it('works with every feature switched off', async () => {
  const { recall, home } = await saved(log)
  const off = { enabled: false }
  writeFileSync(join(home, 'pith.json'), JSON.stringify({ ...off, spillover: off, archive: off, checkpoint: off }))
  assert.equal(bodyOf(await recall({ lines: '60' })), error)
})

it('describes itself in 115 tokens, with every argument declared', () => {
  assert.ok(encode(JSON.stringify([{ type: 'function', function: RECALL_SCHEMA }])).length <= 115)
  assert.equal(Object.keys(RECALL_SCHEMA.parameters.properties).join(), 'id,lines,pattern,context,pointer,offset,raw')
})
