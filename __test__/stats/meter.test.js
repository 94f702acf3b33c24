// The weighing of requests, on sessions small enough to work out by hand.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { digest } from '../../js/engine/index.js'
import { History } from '../../js/history/index.js'
import { AUTOMATIC_STUB_CLOSING, archiveStubOpening } from '../../js/history/marks.js'
import { buildReport } from '../../js/stats/report.js'
import { tallyOf } from '../../js/stats/tally.js'
import { openLedger } from '../../js/store/ledger.js'
import { scratch } from '../support/scratch.js'

async function startSession({ inherited = 0, schemaChars = 400 } = {}) {
  const [history, ledger] = [new History(inherited), await openLedger(scratch(), 'a')]
  ledger.onAppend((record) => history.record(record))
  const tally = tallyOf({ history, ledger })
  if (schemaChars) tally.offer(schemaChars)
  let seq = 0
  function apply(event) {
    for (const change of history.apply({ seq, tokens: 0, status: '', ...event })) tally.add(change)
    return seq++
  }
  const report = () => buildReport(tally.counts())
  return {
    ...{ apply, tally, report },
    savedTokens: () =>
      Object.fromEntries(report().net.items.flatMap((it) => (it.savedTokens ? [[it.name, it.savedTokens]] : []))),
    request: () =>
      apply({
        type: 'response',
        completed: true,
        usage: { inputTokens: 1000, cacheReadTokens: 9000, outputTokens: 0 },
      }),
    /** A result from which `savedChars` were trimmed. */
    result(text, { savedChars, family = 'cut', tool = 'bash', args = {} } = {}) {
      const id = digest(`original of ${text}`).slice(0, 8)
      const record = { type: 'result', id, delivered: digest(text).slice(0, 16), saved: true, family }
      if (savedChars) ledger.append({ ...record, stockChars: text.length + savedChars })
      apply({ type: 'call', callId: 'c', tool, argumentsJson: JSON.stringify(args) })
      return { id, seq: apply({ type: 'result', callId: 'c', text, tokens: text.length / 4 }) }
    },
    rewrite: (at, text, type = 'result') =>
      apply({ type, text, tokens: text.length / 4, replaces: { startSeq: at, endSeq: at } }),
    written: () => ledger.append({ type: 'end' }),
  }
}

test('a saving counts in each request that carries it, until the host prunes or summarises the result', async () => {
  const session = await startSession()
  const [pruned, summarised] = ['a', 'b'].map((letter) => session.result(letter.repeat(400), { savedChars: 4000 }))
  session.request()
  session.rewrite(pruned.seq, 'pruned by the host')
  session.request()
  session.rewrite(summarised.seq, 'a summary', 'message')
  session.request()
  assert.deepEqual(session.savedTokens(), { trimmed: 2000 + 1000, schemas: -300 })
  assert.deepEqual(
    session.tally.points.map(([, stock]) => stock),
    [11_900, 10_900, 9900],
  )
  // Each request costs 10,000 + 49 × 1,000, and stock DSH would have missed the cache on 2,000 more, once.
  const saved = 2700 + 49 * 2000
  assert.equal(session.report().net.costChange, -saved / (3 * 59_000 + saved))
  await session.written()
})

test('a session with nothing to trim is a loss, and stock DSH never outgrows the window', async () => {
  const session = await startSession()
  session.apply({ type: 'message', reminder: 'archive', tokens: 50 })
  session.request()
  assert.deepEqual(session.savedTokens(), { schemas: -100, reminders: -50 })
  assert.ok(session.report().net.costChange > 0)
  session.apply({ type: 'model', provider: 'any', windowTokens: 12_000 })
  session.result('huge', { savedChars: 1_000_000 })
  session.request()
  assert.equal(session.savedTokens().trimmed, 2000)
  await session.written()
})

test('a fork’s requests carry what its parent saved, which is not counted again', async () => {
  const session = await startSession({ inherited: 3 })
  session.result('inherited', { savedChars: 4000 })
  session.request()
  session.request()
  const { results, families, net } = session.report()
  assert.deepEqual([results, families, net.requests, net.savedTokens], [0, [], 1, 900])
  await session.written()
})

test('requests from before the plugin are left out, and the first version’s carry its larger schemas', async () => {
  const session = await startSession({ schemaChars: 0 })
  session.request()
  assert.equal(session.report().net.requests, 0)
  session.result('trimmed', { savedChars: 4000 })
  session.request()
  session.tally.offer(400)
  session.request()
  assert.deepEqual(session.savedTokens(), { trimmed: 2000, schemas: -1070 })
  await session.written()
})

test('fetching an original by any means is a recall, even where that is trimmed again; quoting its name is not', async () => {
  const session = await startSession()
  const { id } = session.result('trimmed', { savedChars: 4000, family: 'test' })
  const path = `/home/me/.dsh/storages/dsh-pith/originals/${id}-0123abcd.txt`
  const recalls = [
    { args: { command: `sed -n 5,9p "${path}"` }, savedChars: 9000 },
    { args: { command: `Get-Content ${path.replaceAll('/', '\\')}` }, tool: 'pwsh' },
    { args: { command: `npx dsh-pith show ${id} --lines 1-5` } },
    { args: { command: `npx dsh-pith show --lines 1-5 '#${id}'` } },
    { args: { file_path: `/sessions/a/archives/${id}.txt` }, tool: 'read' },
    { args: { pattern: 'Error', path }, tool: 'grep' },
    { args: { id: path }, tool: 'context_recall' },
    { args: { ref: `id ${id}` }, tool: 'context_recall' },
  ]
  for (const [index, call] of recalls.entries()) session.result(`page ${index}`, call)
  session.result('written', { tool: 'write', args: { file_path: 'notes.md', content: path } })
  session.result('another', { args: { command: 'cat 00000000-0123abcd.txt' } })
  session.result('refused', { tool: 'context_recall', args: { id: 'the last one' } })
  const report = session.report()
  assert.deepEqual([report.recalls, report.results], [9, 3])
  assert.deepEqual(
    report.families.map(({ name, savedChars, recallRate }) => [name, savedChars, recallRate]),
    [['test', 4000 - 8 * 6, 1]],
  )
  await session.written()
})

test('an automatic release is a family of its own, charged with its recalls and with the cache that it breaks', async () => {
  const session = await startSession()
  const { id, seq } = session.result('x'.repeat(8000), { savedChars: 12, family: 'none' })
  session.result('y'.repeat(2000))
  session.request()
  session.rewrite(seq, `${archiveStubOpening(id)}bash${AUTOMATIC_STUB_CLOSING}`.padEnd(100, '\n'))
  session.request()
  session.result('z'.repeat(400), { tool: 'context_recall', args: { id } })
  const { families, archived, autoReleased, recalledAfterRelease } = session.report()
  assert.deepEqual([families[0].name, families[0].savedChars], ['auto', 8000 - 100 - 400])
  assert.deepEqual([archived, autoReleased, recalledAfterRelease], [0, 1, 1])
  assert.equal(session.tally.counts()['net.brokenCache.uncachedChars'], -(100 + 2000))
  await session.written()
})
