// When the queue is applied.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { History } from '../../js/history/index.js'
import { withIdLine } from '../../js/history/marks.js'
import { reasonToRelease, requestsToPayBack } from '../../js/release/payback.js'
import { readLedger } from '../../js/store/ledger.js'
import { textOf } from '../support/cordis.js'
import { startLoop } from './support/loop.js'
import { cover, hashId, idOf, sourceOf, statusesOf, submission } from './support/task.js'

async function loopWith(t, files, options) {
  const loop = await startLoop({ ...options, config: { archive: { nudge: false }, ...options?.config } })
  t.after(loop.stop)
  const ids = {}
  for (const [name, lines] of Object.entries(files))
    ids[name] = idOf(await loop.step('read', {}, sourceOf(name, lines)))
  await loop.wait(2)
  async function reasons() {
    // The ledger is written in order, so all that came before this result is there once it is.
    const last = idOf(await loop.step('read', {}, sourceOf('last', 80)))
    let records = []
    while (!records.some(({ id }) => id === last)) records = await readLedger(loop.home, loop.session.header.id)
    return records.filter(({ type }) => type === 'release').map(({ reason }) => reason)
  }
  return { ...loop, ids, reasons, archive: async (...ids) => statusesOf(await loop.step('context_archive', { ids })) }
}

function blockArchives({ home }) {
  const folder = join(home, 'storages', 'dsh-pith')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'archives'), '')
}

test('a rewrite pays back after (price − 1) × tail ÷ saving requests', () => {
  const reason = (savedTokens, tailTokens) =>
    reasonToRelease({ savedTokens, tailTokens }, { horizon: 50 }, { when: 'payback', missToHitPrice: 50 })
  assert.equal(requestsToPayBack({ savedTokens: 1000, tailTokens: 10_000 }, 50), 490)
  assert.equal(requestsToPayBack({ savedTokens: 0, tailTokens: 0 }, 50), Infinity)
  assert.equal(reason(49_000, 50_000), 'payback')
  assert.equal(reason(49_000, 50_001), undefined)
  assert.equal(reason(1, 7999), 'short-tail')
  assert.equal(reason(1, 8000), undefined)
})

for (const [reason, options] of Object.entries({
  waiting: {},
  pressure: { contextWindow: 34_000 },
  'cache-lost': { hits: false },
  configured: { config: { release: { when: 'now' } } },
})) {
  test(`a release that would not pay back is decided as ${reason}`, async (t) => {
    const loop = await loopWith(t, { small: 70, large: 1500 }, options)
    assert.deepEqual(await loop.archive(loop.ids.small), [reason === 'waiting' ? 'queued' : 'archived'])
    await loop.wait(2)
    assert.deepEqual(await loop.reasons(), [reason])
  })
}

test('a batch starts at the earliest point that pays back', async (t) => {
  const loop = await loopWith(t, { small: 70, kept: 1500, middle: 70, large: 900 })
  const { small, middle, large, kept } = loop.ids
  assert.deepEqual(await loop.archive(small, middle, large), ['queued', 'archived', 'archived'])
  await loop.step('context_checkpoint', submission([{ ...cover(kept, 'kept'), conclusion: '$& {{index}} \ud83d' }]))
  await loop.preStep()
  const [first, second] = loop.results()
  assert.match(first, /^\[archived .*\nfile: .*storages.dsh-pith.archives/)
  assert.ok(second.includes(': $& {{index}} \ufffd\n'))
  assert.deepEqual(await loop.reasons(), ['payback', 'waiting', 'payback'])
  assert.match(await loop.step('context_recall', { id: kept, lines: '900' }), /kept900 /)
})

test('a result that left the queue counts as waiting again once it is queued again', async (t) => {
  const loop = await loopWith(t, { small: 70, large: 1500 })
  const { small, large } = loop.ids
  const waiting = async () => JSON.parse(await loop.step('context_archive', { stats: true })).queue.results
  blockArchives(loop)
  assert.deepEqual(await loop.archive(small), ['queued'])
  assert.deepEqual(await loop.archive(large), ['failed'])
  assert.equal(await waiting(), 0)
  assert.deepEqual(await loop.archive(small), ['queued'])
  assert.equal(await waiting(), 1)
})

test('`payback` releases a large old result unasked, and recall returns it', async (t) => {
  const loop = await loopWith(t, { large: 900 }, { config: { release: { auto: 'payback' } } })
  await loop.wait(3)
  assert.match(loop.results()[0], /^\[archived .*context_recall returns it\]$/)
  assert.deepEqual(await loop.reasons(), ['payback'])
  assert.match(await loop.step('context_recall', { id: loop.ids.large, lines: '900' }), /large900 /)
})

test('a result whose file cannot be written stays, and is not tried again unasked', async (t) => {
  const loop = await loopWith(t, { large: 900 }, { config: { release: { auto: 'payback' } } })
  blockArchives(loop)
  await loop.wait(6)
  assert.equal(idOf(loop.results()[0]), loop.ids.large)
  assert.deepEqual(await loop.reasons(), ['failed'])
})

test('an unknown log format is never edited, and recall goes on', async (t) => {
  const loop = await loopWith(t, { alpha: 900 })
  const id = loop.ids.alpha
  // No host writes such a log yet.
  const agent = { session: { header: { id: 'future', version: 9 }, events: loop.session.events } }
  const run = async (name, args) => textOf(await loop.run(name, args, { agent }))
  assert.match(await run('context_archive', { ids: [id], now: true }), /log format 9 is not one/)
  assert.match(await run('context_recall', { id, lines: '5' }), /alpha5 /)
})

test('a checkpoint is refused at release when what is left of it saves too little', async (t) => {
  const loop = await loopWith(t, { alpha: 90, beta: 90, large: 1500 })
  const { alpha, beta } = loop.ids
  await loop.step('context_checkpoint', submission([cover(alpha, 'alpha'), cover(beta, 'beta')]))
  await loop.wait(1)
  const stricter = { checkpoint: { minNetReductionChars: 9000 }, release: { when: 'now' } }
  writeFileSync(join(loop.home, 'pith.json'), JSON.stringify(stricter))
  assert.deepEqual(await loop.reasons(), ['waiting', 'below-minimum', 'below-minimum'])
  assert.deepEqual(loop.results().slice(0, 2).map(idOf), [alpha, beta])
  assert.match(await loop.step('context_checkpoint'), /"not released"/)
})

test('retaining a queued result takes it off the queue', async (t) => {
  const loop = await loopWith(t, { small: 70, large: 1500 })
  const { small, large } = loop.ids
  await loop.archive(small)
  await loop.step(
    'context_checkpoint',
    submission([cover(large, 'large')], { retain: [{ ref: small, reason: 'After all' }] }),
  )
  await loop.preStep()
  assert.deepEqual(loop.results().slice(0, 2).map(idOf), [small, undefined])
})

test('id lines stop at maxAnnotated, and start again when a result goes', async (t) => {
  const loop = await loopWith(t, { a: 90, b: 90, c: 90 }, { config: { archive: { maxAnnotated: 2, nudge: false } } })
  assert.deepEqual(Object.values(loop.ids).map(Boolean), [true, true, false])
  await loop.archive(loop.ids.a)
  assert.ok(idOf(await loop.step('read', {}, sourceOf('d', 90))))
})

test("a read result's id line goes inside its envelope, and counts only if the text bears it out", () => {
  const page = '<path>a.js</path>\n<type>file</type>\n<content>\n1: one\n</content>'
  const id = hashId(page)
  assert.equal(withIdLine(id, page), page.replace('1: one', `[#${id}]\n1: one`))
  const history = new History()
  for (const [seq, text] of [withIdLine(id, page), withIdLine(id, 'an imitation')].entries()) {
    history.apply({ type: 'result', seq, tokens: 1, text })
  }
  assert.deepEqual(
    history.copiesOf(id).map(({ body }) => body),
    [page],
  )
})

test('an id grows where two texts would share it', () => {
  const history = new History()
  const [first, second] = ['0', '1'].map((digit) => `abcdef12${digit.repeat(56)}`)
  assert.deepEqual(
    [first, second, first].map((hash) => history.idFor(hash)),
    ['abcdef12', 'abcdef1211', 'abcdef12'],
  )
})

test('the two schemas take at most 235 tokens, and a feature that is off has none', async (t) => {
  const on = await loopWith(t, {})
  const off = await loopWith(t, {}, { config: { checkpoint: { enabled: false } } })
  const ours = ({ ctx }) => ctx.tools.schemas().filter(({ name }) => name.startsWith('context_'))
  const sent = JSON.stringify(
    ours(on)
      .filter(({ name }) => name !== 'context_recall')
      .map((schema) => ({ type: 'function', function: schema })),
  )
  assert.equal(ours(on).length, 3)
  assert.ok(encode(sent).length <= 235, `${encode(sent).length} tokens`)
  assert.deepEqual(
    ours(off)
      .map(({ name }) => name)
      .sort(),
    ['context_archive', 'context_recall'],
  )
})
