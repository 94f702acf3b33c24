// What becomes of counters and ledgers when logs are deleted, and of the first version's counters.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { digest } from '../../js/engine/index.js'
import { removeGoneSessions } from '../../js/host/gone-sessions.js'
import { recount } from '../../js/host/recount.js'
import { counterPath, readCounters, writeCounters } from '../../js/stats/counter-files.js'
import { buildReport } from '../../js/stats/report.js'
import { createTotals } from '../../js/stats/totals.js'
import { writePrivate } from '../../js/store/files.js'
import { ledgerPath, openLedger } from '../../js/store/ledger.js'
import { scratch } from '../support/scratch.js'

/** A home with stored sessions of one trimmed result each, all long idle, and counted. */
async function homeWith(...ids) {
  const home = scratch()
  const root = join(home, 'sessions')
  const folderOf = (id) => join(root, 'work', id)
  function writeLog(id, text, header) {
    const message = { role: 'tool', toolCallId: 'c', content: [{ type: 'text', text }] }
    const rows = [
      { type: 'session', version: 4, id, ...header },
      { type: 'tool/result', seq: 0, surfaceOp: 'append', data: { message } },
      { type: 'session/end-seed', seq: 1, data: { inherited: header?.isSeeded } },
    ]
    mkdirSync(folderOf(id), { recursive: true })
    writeFileSync(join(folderOf(id), 'session.v4.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  }
  for (const id of ids) {
    writeLog(id, id)
    utimesSync(join(folderOf(id), 'session.v4.jsonl'), 1, 1)
    const record = { type: 'result', id: digest(`whole ${id}`).slice(0, 8), delivered: digest(id).slice(0, 16) }
    await (await openLedger(home, id)).append({ ...record, saved: true, family: 'cut', stockChars: id.length + 1000 })
  }
  const totals = createTotals(home, (everything) => recount({ home, root, everything }))
  const savedChars = async (rebuild) => buildReport((await totals.read(rebuild)).counts).savedChars
  const amend = async (id, fields) =>
    writeCounters(home, `${id}.json`, { ...(await readCounters(home, `${id}.json`)), ...fields })
  await savedChars()
  return {
    ...{ home, root, folderOf, writeLog, amend, savedChars },
    sweep: () => removeGoneSessions({ home, root }),
    remove: (...gone) => gone.map((id) => rmSync(folderOf(id), { recursive: true })),
    kept: () => ids.filter((id) => existsSync(ledgerPath(home, id)) || existsSync(counterPath(home, `${id}.json`))),
  }
}

test('a deleted session’s files go and its counts stay, also when two hosts sweep at once or one is cut short', async () => {
  const it = await homeWith('a', 'b', 'c', 'd')
  const counters = readFileSync(counterPath(it.home, 'a.json'))
  it.remove('a', 'b')
  await Promise.all([it.sweep(), it.sweep(), it.sweep()])
  assert.deepEqual([it.kept(), await it.savedChars()], [['c', 'd'], 4000])
  writeFileSync(counterPath(it.home, 'a.json'), counters)
  assert.equal(await it.savedChars(true), 4000)
  it.remove('c')
  await it.sweep()
  assert.deepEqual([it.kept(), await it.savedChars(), await it.savedChars(true)], [['d'], 4000, 4000])
})

test('nothing goes where the log may still be somewhere', async () => {
  const ids = ['recent', 'other-root', 'database', 'unknown-form', 'gone']
  const it = await homeWith(...ids)
  await it.amend('recent', { activeAt: Date.now() - 3600_000 })
  await it.amend('other-root', { root: '0123456789abcdef' })
  await it.amend('database', { root: undefined })
  it.remove(...ids)
  mkdirSync(it.folderOf('unknown-form'))
  renameSync(it.root, `${it.root}.unmounted`)
  await it.sweep()
  mkdirSync(it.root)
  await it.sweep()
  assert.deepEqual(it.kept(), ids)
  rmSync(it.root, { recursive: true })
  renameSync(`${it.root}.unmounted`, it.root)
  await it.sweep()
  assert.deepEqual([it.kept(), await it.savedChars()], [ids.slice(0, -1), 5000])
})

test('a ledger stays while a fork holds one of its results, named parent or not, or cannot be read', async () => {
  const it = await homeWith('named', 'unnamed', 'childless')
  it.writeLog('fork-1', 'named', { isSeeded: true, parentSession: 'named' })
  it.writeLog('fork-2', 'unnamed', { isSeeded: true })
  it.writeLog('damaged', '')
  writeFileSync(join(it.folderOf('damaged'), 'session.v4.jsonl'), 'not a log\n')
  it.remove('named', 'unnamed', 'childless')
  await assert.rejects(it.sweep(), /not JSON/)
  assert.equal(it.kept().length, 3)
  it.remove('damaged')
  await it.sweep()
  assert.deepEqual(it.kept(), ['named', 'unnamed'])
  it.remove('fork-1', 'fork-2')
  await it.sweep()
  assert.deepEqual([it.kept(), await it.savedChars()], [[], 3000])
})

test('counters of version 1 open: recounted where the log is there, and kept as they are where it is not', async () => {
  const it = await homeWith('logged')
  const counts = { 'session.count': 1, 'result.count': 2, 'result.stockChars': 900, 'result.outputChars': 200 }
  for (const id of ['logged', 'logless'])
    await writePrivate(counterPath(it.home, `${id}.json`), JSON.stringify({ v: 1, asOf: Date.now() - 1000, counts }))
  await it.sweep()
  const totals = createTotals(it.home, (everything) => recount({ ...it, everything }))
  const report = buildReport((await totals.read()).counts)
  assert.deepEqual([report.sessions, report.results, report.savedChars], [2, 3, 1700])
})
