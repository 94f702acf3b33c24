// `context_recall` with no id: the search across what has left the context, and the list of it.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { it } from 'node:test'
import { readingsOf } from '../../js/store/patterns.js'
import { searchResults } from '../../js/store/survey.js'
import { buildLog } from '../support/build-log.js'
import { bodyOf, idIn, pathIn } from '../support/results.js'
import { readResult, startSession } from './session.js'

const { stdout: log, lines } = buildLog()
const withoutIds = (page) => page.replace(/#[0-9a-f]{8}/g, '#ID')

it('finds what was trimmed or compacted, newest first and by name, and nothing that is still in view', async () => {
  const { result, recall, compact } = await startSession()
  const path = `/${'deep/'.repeat(30)}a.js`
  await result('bash', { command: 'git\n  log' }, 'one\nneedle in a short result')
  await result('bash', { command: 'cat again' }, 'needle seen again')
  await result('read', { file_path: path }, readResult(path, ['old', 'needle in a file'], 40))
  await result('read', { file_path: path }, readResult(path, ['new', 'needle in a file'], 40))
  compact()
  await result('bash', { command: 'cat again' }, 'needle seen again')
  const { text } = await result('bash', { command: 'make' }, log)

  const page = await recall({ pattern: `needle|${lines[1999].slice(-14)}` })
  const [name] = /read \/deep\S*…\S*\/a\.js/.exec(page)
  assert.deepEqual(withoutIds(page).split('\n'), [
    '[recall of what has left the context: matches in 4 of 4 results]',
    '[#ID bash make: 1 matching line]',
    `2000: ${lines[1999]}`,
    `[#ID ${name}: 1 matching line in lines 40-41]`,
    '41: needle in a file',
    `[#ID ${name}: 1 matching line in lines 40-41, as in #ID]`,
    '[#ID bash git log: 1 matching line]',
    '2: needle in a short result',
  ])
  const ids = page.match(/(?<=^\[#)\w+/gm)
  assert.equal(ids[0], idIn(text))
  assert.equal(bodyOf(await recall({ id: ids[2], lines: 40 })), '40: old')
  assert.match(await recall({ pattern: 'short', context: 1 }), /\n1- one\n2: needle/)
  assert.deepEqual((await recall({})).match(/(?<=^\[#)\w+/gm), ids)

  rmSync(pathIn(text))
  assert.match(await recall({ pattern: 'needle' }), /matches in 3 of 4 results \(1 no longer stored here\)/)
})

it('finds what the host pruned', async () => {
  const { result, recall, prune } = await startSession()
  const { seq } = await result('grep', { pattern: 'x' }, 'head\nneedle\ntail')
  assert.match(await recall({ pattern: 'needle' }), /matches in 0 of 0 results\]$/)
  prune(seq, 'head\ntail')
  assert.equal(withoutIds(bodyOf(await recall({ pattern: 'needle' }))), '[#ID grep x: 1 matching line]\n2: needle')
})

it('pages through many results, each once, while more arrive', async () => {
  const { result, recall, compact } = await startSession()
  for (let n = 0; n < 100; n++) await result('bash', { command: `echo ${n}` }, `hit of result ${n}\n`.repeat(12))
  compact()
  for (const query of [{ pattern: 'hit' }, {}]) {
    const seen = []
    for (let offset = 0; offset !== undefined; ) {
      const page = await recall({ ...query, offset })
      assert.ok(page.length <= 8300)
      if (query.pattern) assert.match(page, /10 of 12 matching lines; search by its id for the rest/)
      seen.push(...page.match(/(?<=bash echo )\d+/g).map(Number))
      offset = /go on with .*offset (\d+)\]/.exec(page)?.[1]
      await result('bash', { command: 'later' }, `later ${seen.length}`)
      compact()
    }
    assert.deepEqual(
      seen,
      Array.from({ length: 100 }, (_, n) => 99 - n),
    )
  }
})

it('stops when its time is up, and says how far it got', async () => {
  const load = async () => ({ bytes: Buffer.from('hay') })
  const results = [9, 4].map((position) => ({ id: `${position}`, position, name: () => 'bash', load }))
  const page = await searchResults(results, { readings: readingsOf('x'), context: 0 }, { room: 8000, deadlineMs: 0 })
  assert.deepEqual(page, {
    title: 'matches in 0 of the newest 1 of 2 results',
    body: '',
    next: 'this pattern and offset 4',
  })
})
