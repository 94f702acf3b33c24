// `trim`, `run` and `clean`, as a user runs them.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { it } from 'node:test'
import { buildLog, writeBuild } from '../support/build-log.js'
import { pathIn } from '../support/results.js'
import { scratch } from '../support/scratch.js'
import { at, CLI, pith } from './command.js'

const { stdout: log, error } = buildLog()

it('trim gives the same for a file and for standard input, and saves the original', () => {
  const home = scratch()
  writeFileSync(join(home, 'build.log'), log)
  const { status, stdout } = pith(home, ['trim', 'build.log'])
  assert.ok(status === 0 && stdout.length <= 10_000 && stdout.includes(error))
  assert.equal(readFileSync(pathIn(stdout), 'utf8'), log)
  assert.doesNotMatch(stdout, /context_recall/)
  assert.equal(pith(home, ['trim'], `\ufeff${log}`).stdout, stdout)
})

it('trim keeps CRLF, takes the command as a hint, and obeys pith.json', () => {
  const home = scratch()
  const file = log.slice(0, 20_000).replaceAll('\n', '\r\n')
  assert.equal(pith(home, ['trim', '--command', 'cat build.log'], file).stdout, file)
  assert.ok(pith(home, ['trim'], file).stdout.includes(`${error}\r\n`))
  writeFileSync(join(home, 'pith.json'), '{ "enabled": false }')
  assert.equal(pith(home, ['trim'], file).stdout, file)
})

it('names the cause of each bad input, and exits 2', () => {
  const home = scratch()
  writeFileSync(join(home, 'huge.log'), '')
  truncateSync(join(home, 'huge.log'), 200_000_001)
  for (const [args, message] of [
    [['trim', 'absent.log'], /cannot read absent\.log/],
    [['trim', '.'], /cannot read \./],
    [['trim', 'huge.log'], /over 200 MB/],
    [['trim', '--loud'], /Unknown option '--loud'/],
    [['run'], /needs a command/],
    [['constructor'], /no command "constructor"/],
  ]) {
    const { status, stdout, stderr } = pith(home, args)
    assert.deepEqual([status, stdout], [2, ''])
    assert.match(stderr, message)
  }
})

it('trim passes on what is not UTF-8, and says so', () => {
  const input = Buffer.from('\ufeffhello', 'utf16le')
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'trim'], { ...at(scratch()), input })
  assert.deepEqual([status, stdout], [2, input])
  assert.match(String(stderr), /not UTF-8/)
})

it('run trims both streams and passes the exit code on', () => {
  const home = scratch()
  const build = writeBuild(home)
  const { status, stdout } = pith(home, ['run', '--', ...build.command.split(' ')])
  assert.ok(status === 2 && stdout.includes(error) && stdout.endsWith('[exit code: 2]\n'))
  assert.equal(readFileSync(pathIn(stdout), 'utf8'), `${build.stdout}[stderr]\n${build.stderr}[exit code: 2]`)
})

it('run hands its words and its input over untouched by any shell', () => {
  const script = 'console.log(process.argv[1], fs.readFileSync(0, "utf8"))'
  assert.equal(pith(scratch(), ['run', '--', 'node', '-e', script, '$HOME; `x`'], 'in').stdout, '$HOME; `x` in\n')
  assert.equal(pith(scratch(), ['run', '--', 'no-such-program']).status, 127)
})

it('run passes on all of an output that is over its limit, and says so', async () => {
  const script = 'process.stdout.write(Buffer.alloc(201e6, "a")); process.exitCode = 3'
  const child = spawn(process.execPath, [CLI, 'run', '--', 'node', '-e', script], at(scratch()))
  let [bytes, stderr] = [0, '']
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length
  })
  child.stderr.on('data', (chunk) => {
    stderr += chunk
  })
  const [code] = await once(child, 'close')
  assert.deepEqual([code, bytes], [3, 201e6])
  assert.match(stderr, /over 200 MB, so it is passed on untrimmed/)
})

it('clean deletes the originals and nothing beside them', () => {
  const home = scratch()
  assert.match(pith(home, ['clean']).stdout, /^Deleted 0 files/)
  const path = pathIn(pith(home, ['trim'], log).stdout)
  const theirs = join(dirname(path), 'notes.txt')
  writeFileSync(theirs, 'mine')
  assert.match(pith(home, ['clean', '--dry-run']).stdout, /^Would delete 1 file \(0\.2 MB\)/)
  assert.match(pith(home, ['clean']).stdout, /^Deleted 1 file /)
  assert.deepEqual([path, theirs].map(existsSync), [false, true])
})
