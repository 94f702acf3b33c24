// The stubs and receipts that version 1 wrote into logs, word for word.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHistory } from './support/history.js'
import { cover, submission } from './support/task.js'

test('version 1 stubs and receipts give the same queue, checkpoint and releases', () => {
  const session = startHistory()
  const { history } = session
  const [archived, queued, covered] = ['a', 'b', 'c'].map((name) => session.read(name, `${name}.js`))
  const copy = session.read('copy', 'c.js', {}, { text: covered.body })
  const replace = ({ message: { seq } }, text) =>
    session.apply({ type: 'result', text, tokens: 50, replaces: { startSeq: seq, endSeq: seq } }).map(({ by }) => by)

  const stub = `[archived #${archived.id} · read · 8000 chars / 1 lines]\nfile: /archives/${archived.id}.txt\nfirst: a`
  assert.deepEqual(replace(archived, stub), ['archive'])
  const ids = [archived.id, queued.id]
  session.add('archive', 'context_archive', { ids }, { text: `#${ids[0]} archived\n#${ids[1]} queued` })
  const text = `Checkpoint cp-9c0d1e2f accepted. Net saving: 9000 characters.\n#${covered.id} queued\nThey are due for release before your next request.`
  const args = submission([cover(covered.id, 'c')], { state: { constraints: ['Work offline'] } })
  session.add('checkpoint', 'context_checkpoint', args, { text })
  for (const entry of [covered, copy]) {
    const released = `[released by checkpoint cp-9c0d1e2f]\n#${entry.id} · read · 8000 chars: c only wraps lookUp\ncontext_recall {"id":"${entry.id}"}`
    assert.deepEqual(replace(entry, released), ['checkpoint'])
  }
  assert.deepEqual([...history.queue.keys()], [queued])
  assert.deepEqual(history.checkpoint.state, args.state)
})
