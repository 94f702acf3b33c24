import assert from 'node:assert/strict'
import { rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { encode } from 'gpt-tokenizer'
import { RECALL_SCHEMA } from '../../js/host/recall-tool.js'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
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
async function pages(recall, first) {
  const bodies = []
  for (let args = first; args; ) {
    const page = await recall(args)
    assert.ok(page.length < 21_000 && page.isWellFormed())
    bodies.push(bodyOf(page))
    const [, range, offset] = /^[^\n]*go on with[^\n]*(?:lines "(.+)"|offset (\d+))\]/.exec(page) ?? []
    args = range ? { ...first, lines: range } : offset && { offset: Number(offset) }
  }
  return bodies
}

it('returns a range of lines, however the model spells it', async () => {
  const { recall } = await saved(log)
  for (const range of ['1200-1202', '1,200-1,202', ' 1200 - 1202 ', '1200:1202']) {
    assert.equal(
      bodyOf(await recall({ lines: range, pattern: '', pointer: null, offset: 0 })),
      lines.slice(1199, 1202).join('\n'),
    )
  }
  assert.equal(bodyOf(await recall({ lines: 60 })), error)
  assert.equal(bodyOf(await recall({ lines: '3200-9999' })), lines.at(-1))
  assert.match(await recall({ lines: '3201' }), /only 3200 lines/)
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

it('pages through many matches without losing one', async () => {
  const { recall } = await saved(log)
  const found = (await pages(recall, { pattern: '模块_\\d*7\\.' })).join('\n').match(/^\d+(?=:)/gm)
  assert.deepEqual(
    found.map(Number),
    Array.from({ length: 320 }, (_, n) => n * 10 + 7),
  )
})

it('searches and returns cleaned text, unless asked for raw', async () => {
  const first = '10%\r\x1b[32mall\x1b[0m done'
  const { recall } = await saved(`${first}\n${log}`)
  assert.match(await recall({ pattern: '^all done$' }), /^1: all done$/m)
  assert.equal(bodyOf(await recall({ lines: '1', raw: true })), first)
})

it("reads a value out of a shell's JSON by pointer, with its digits intact", async () => {
  const items = Array.from({ length: 2000 }, (_, n) => `{"a/b":${n || 1}0000000000000000001}`)
  const { recall } = await saved(`{"items":[${items}]}\n[stderr]\nnote\n`, { structuredOutput: { mode: 'off' } })
  assert.equal(bodyOf(await recall({ pointer: '/items/77/a~1b' })), '770000000000000000001')
  assert.match(await recall({ pointer: '/items' }), /go on with this pointer and offset 20000/)
  assert.match(await recall({ pointer: '/items/2000' }), /no value at this pointer/)
})

it('says what is wrong with each bad argument', async () => {
  const { recall } = await saved(log)
  for (const [args, message] of [
    [{ id: '../../pith' }, /id must be/],
    [{ id: undefined }, /id must be/],
    [{ lines: '9-3' }, /lines must be/],
    [{ lines: '0' }, /lines must be/],
    [{ lines: [1, 200] }, /lines must be/],
    [{ offset: -1 }, /offset must be/],
    [{ pattern: 7 }, /pattern must be a string/],
    [{ pattern: '(' }, /regular expression|pattern/],
    [{ pattern: 'a'.repeat(5000) }, /pattern is over/],
    [{ pointer: 'items' }, /starts with "\/"/],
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

it("gives a plain answer for another session's id, a damaged file and a deleted one", async () => {
  const { recall, trimmed } = await saved(log)
  assert.match(await recall({}, agentOf('b')), /^No saved result/)
  truncateSync(pathIn(trimmed), 5000)
  assert.match(await recall({ lines: '1' }), /^No saved result/)
  rmSync(pathIn(trimmed))
  assert.match(await recall({}), /^No saved result/)
})

it('works with every feature switched off', async () => {
  const { recall, home } = await saved(log)
  const off = { enabled: false }
  writeFileSync(join(home, 'pith.json'), JSON.stringify({ ...off, spillover: off, archive: off, checkpoint: off }))
  assert.equal(bodyOf(await recall({ lines: '60' })), error)
})

it('describes itself in under 220 tokens', () => {
  assert.ok(encode(JSON.stringify(RECALL_SCHEMA)).length < 220)
})
