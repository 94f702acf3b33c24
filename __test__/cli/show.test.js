import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { basename } from 'node:path'
import { it } from 'node:test'
import { digest } from '../../js/engine/index.js'
import { readResult, startSession } from '../store/session.js'
import { buildLog } from '../support/build-log.js'
import { idIn, pathIn } from '../support/results.js'
import { scratch } from '../support/scratch.js'
import { at, CLI, pith } from './command.js'

const { stdout: log, lines } = buildLog({ language: 'zh' })

it('show prints an original byte for byte, or ranges of its lines', () => {
  const home = scratch()
  const original = `\x1b[31mred\x1b[0m\r\n${log}`
  const path = pathIn(pith(home, ['trim'], original).stdout)
  const id = basename(path).slice(0, 8)
  for (const spelled of [id, `#${id}`, path]) assert.equal(pith(home, ['show', spelled]).stdout, original)
  assert.equal(pith(home, ['show', id, '--lines', '2-3,3201-']).stdout, `${lines[0]}\n${lines[1]}\n${lines[3199]}\n`)
  for (const [args, message] of [
    [[], /takes one id/],
    [[id, id], /takes one id/],
    [['../pith.json'], /id must be/],
    [[id, '--lines', '9-3'], /lines must be/],
    [[id, '--lines', '4000'], /only 3201 lines/],
  ]) {
    const { status, stdout, stderr } = pith(home, ['show', ...args])
    assert.deepEqual([status, stdout], [2, ''])
    assert.match(stderr, message)
  }
  if (process.platform !== 'linux') return
  const command = `"${process.execPath}" "${CLI}" show ${id} --lines 1`
  assert.equal(String(spawnSync('script', ['-qec', command, '/dev/null'], at(home)).stdout).trim(), 'red')
})

it("show goes by a read's own numbers", () => {
  const home = scratch()
  const read = readResult('a.log', lines, 501)
  pith(home, ['trim'], read)
  assert.equal(pith(home, ['show', digest(read).slice(0, 8), '--lines', '503']).stdout, `${lines[2]}\n`)
})

it("show finds any session's original, and says why there is none", async () => {
  const { result, home } = await startSession()
  // A tagged result's record is written in the background, but before that of a later, saved one.
  const [, tagged] = /\[#(\w+)\]/.exec((await result('grep', {}, log.slice(0, 3000))).text)
  const id = idIn((await result('bash', { command: 'make' }, log)).text)
  assert.equal(pith(home, ['show', id]).stdout, log)
  pith(home, ['clean'])
  for (const [asked, message] of [
    [id, /has expired/],
    [tagged, /no original of \w+ was saved/],
    ['01234567', /no original in .* has the id 01234567/],
  ]) {
    const { status, stdout, stderr } = pith(home, ['show', asked])
    assert.deepEqual([status, stdout], [1, ''])
    assert.match(stderr, message)
  }
})
