// Stored logs as a healthy host does not leave them: torn, damaged, or with CRLF.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { installHost, NODE, scratch } from '../support/host.js'
import { pith, statsOf } from './command.js'

const preload = (code) => ({ nodeArgs: ['--import', `data:text/javascript,${encodeURIComponent(code)}`] })

function result(text) {
  const message = { role: 'tool', toolCallId: 'c', content: [{ type: 'text', text }] }
  return [
    { type: 'tool/call', data: { callId: 'c', name: 'bash', arguments: '{"command":"./job"}' } },
    { type: 'tool/result', data: { message }, surfaceOp: 'append' },
  ]
}

const linesOf = (header, events) =>
  [{ type: 'session', version: 4, ...header }, ...events.map((event, seq) => ({ seq, ...event }))].map(
    (row) => `${JSON.stringify(row)}\n`,
  )

function store(home, id, name, data) {
  mkdirSync(join(home, 'sessions', 'work', id), { recursive: true })
  writeFileSync(join(home, 'sessions', 'work', id, name), data)
}

function zstd(input) {
  installHost()
  return spawnSync(NODE, ['-e', 'process.stdout.write(zlib.zstdCompressSync(fs.readFileSync(0)))'], { input }).stdout
}

test('a 0.2 fork counts only its own results, from the newest of its formats', () => {
  const home = scratch()
  const marker = { type: 'session/end-seed', data: { inherited: true } }
  store(home, 'a', 'session.v4.jsonl', linesOf({ id: 'a' }, result('12345')).join(''))
  store(home, 'b', 'session.jsonl', 'superseded\n')
  const fork = linesOf({ id: 'b', isSeeded: true, parentSession: 'a' }, [...result('12345'), marker, ...result('123')])
  store(home, 'b', 'session.v4.jsonl', fork.join('').replaceAll('\n', '\r\n'))
  const { sessions, results, stockChars, unreadableSessions } = statsOf(home)
  assert.deepEqual([sessions, results, stockChars, unreadableSessions], [2, 2, 8, 0])
})

test('every whole frame of a torn zstd log counts, and a damaged log is named without stopping the rest', () => {
  const home = scratch()
  const frames = linesOf({ id: 'torn' }, [...result('12345'), ...result('123')]).map(zstd)
  store(home, 'torn', 'session.v4.jsonl.zstd', Buffer.concat(frames).subarray(0, -20))
  store(home, 'bad', 'session.jsonl', 'a secret, not JSON\n')
  const { stdout, stderr, status } = pith(home, ['replay', '--json'])
  assert.deepEqual([JSON.parse(stdout).stockChars, status], [5, 1])
  assert.match(stderr, /could not replay .*bad.session\.jsonl: line 1 is not JSON\n$/)
  assert.match(pith(home, ['stats']).stdout, /Session logs that could not be read: 1\./)

  const withoutZstd = preload("import zlib from 'node:zlib'; delete zlib.zstdDecompressSync")
  const refused = pith(home, ['replay'], withoutZstd)
  assert.deepEqual([refused.status, refused.stdout], [2, ''])
  assert.match(refused.stderr, /use Node 22\.15 or later/)
  assert.match(pith(home, ['stats', '--rebuild'], withoutZstd).stderr, /use Node 22\.15 or later/)
})

test('replay draws a progress bar on a terminal only, and says where it looked when there are no sessions', () => {
  const home = scratch()
  assert.match(pith(home, ['replay']).stderr, /sessions does not exist\. Set DSH_HOME/)
  assert.match(pith(home, ['stats']).stdout, /^No tool results yet/)
  for (const id of ['a', 'b']) store(home, id, 'session.jsonl', linesOf({ id }, result('ok')).join(''))
  assert.equal(pith(scratch(), ['replay', join(home, 'sessions')]).stderr, '')
  assert.match(pith(home, ['replay'], preload('process.stderr.isTTY = true')).stderr, /\[#{15}-{15}\] 50%/)
})
