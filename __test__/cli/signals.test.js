// `run` under signals: from a real terminal, to its process group, and to it alone.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { finished } from '../support/host.js'
import { scratch } from '../support/scratch.js'
import { at, CLI } from './command.js'

/** Notes each interrupt in a file, and ends a while after the number of them that it was told to expect. */
const COUNTER = `
const fs = require('node:fs')
let count = 0
console.log('so far')
process.on('SIGINT', () => {
  fs.writeFileSync('got-' + ++count, '')
  if (count === Number(process.argv[2])) setTimeout(() => { console.log('cleaned up after ' + count); process.exit(7) }, 500)
})
setTimeout(() => {}, 60_000)
setTimeout(() => fs.writeFileSync('got-0', ''), 200)`

async function appears(home, name) {
  while (!existsSync(join(home, name))) await setTimeout(10)
}

const inGroup = (home, words) => spawn(process.execPath, [CLI, 'run', '--', ...words], { ...at(home), detached: true })
const inTerminal = (home, words) => {
  const command = `exec "${process.execPath}" "${CLI}" run -- ${words.join(' ')}`
  return spawn('script', ['-qec', command, '/dev/null'], at(home))
}

const SENDERS = {
  'Ctrl-C in a terminal': { start: inTerminal, send: (child) => child.stdin.write('\x03') },
  'SIGINT to the group': { start: inGroup, send: (child) => process.kill(-child.pid, 'SIGINT') },
  'SIGINT to run alone': { start: inGroup, send: (child) => child.kill('SIGINT') },
}

describe('run', { skip: process.platform !== 'linux', concurrency: true, timeout: 50_000 }, () => {
  for (const [name, { start, send }] of Object.entries(SENDERS)) {
    for (const times of [1, 2]) {
      it(`delivers ${times} ${name} as ${times}, and prints all that the command wrote`, async () => {
        const home = scratch()
        writeFileSync(join(home, 'counter.cjs'), COUNTER)
        const child = start(home, ['node', 'counter.cjs', `${times}`])
        for (let sent = 0; sent < times; sent++) {
          await appears(home, `got-${sent}`)
          await setTimeout(200)
          send(child)
        }
        const { code, stdout } = await finished(child)
        const printed = stdout.replace(/\^C|\r/g, '')
        assert.deepEqual([code, printed], [7, `so far\ncleaned up after ${times}\n[exit code: 7]\n`])
      })
    }
  }

  it('delivers Ctrl-C to a command that has left the group', async () => {
    const home = scratch()
    writeFileSync(join(home, 'counter.cjs'), COUNTER)
    const child = inTerminal(home, ['setsid', 'node', 'counter.cjs', '1'])
    await appears(home, 'got-0')
    child.stdin.write('\x03')
    assert.match((await finished(child)).stdout, /cleaned up after 1/)
  })

  for (const [when, ending, expected] of [
    ['with the command', 'wait', [143, 'so far\n[killed by signal: SIGTERM]\n']],
    ['after the command', 'exit 0', [0, 'so far\n']],
  ]) {
    it(`does not wait on SIGTERM for a grandchild that runs ${when}`, async () => {
      const home = scratch()
      const script = `echo so far; sleep 100 & echo $! > pid; (sleep 0.3; touch ready) & ${ending}`
      const child = inGroup(home, ['sh', '-c', script])
      await appears(home, 'ready')
      child.kill('SIGTERM')
      const { code, stdout } = await finished(child)
      // This throws if the grandchild has ended.
      process.kill(Number(readFileSync(join(home, 'pid'), 'utf8')))
      assert.deepEqual([code, stdout], expected)
    })
  }
})
