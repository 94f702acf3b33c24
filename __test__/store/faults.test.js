// The local store under faults, limits and other processes.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, it } from 'node:test'
import { fileURLToPath } from 'node:url'
import { resolveSettings } from '../../js/config/index.js'
import { digest, engine, tryLock } from '../../js/engine/index.js'
import { ledgerPath, openLedger, readLedger } from '../../js/store/ledger.js'
import { createStore, originalsDirectory } from '../../js/store/originals.js'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
import { bodyOf, idIn, pathIn, withoutIdLine } from '../support/results.js'
import { scratch } from '../support/scratch.js'

const WRITER = fileURLToPath(new URL('writer.js', import.meta.url))
const CLI = fileURLToPath(new URL('../../js/cli/main.js', import.meta.url))
const { stdout: log, error } = buildLog({ steps: 400 })
const posix = { skip: process.platform === 'win32' }

function open(spillover, home = scratch()) {
  const settings = resolveSettings({ spillover })
  const store = createStore(
    home,
    () => settings,
    (_, fault) => assert.fail(fault),
  )
  const directory = originalsDirectory(home, settings)
  async function save(text) {
    const id = digest(text).slice(0, 8)
    return { id, path: store.pathOf('s', id), ...(await store.save('s', id, Buffer.from(text))) }
  }
  const originals = () => fs.readdirSync(directory).filter((name) => name.endsWith('.txt'))
  const totalBytes = () => originals().reduce((sum, name) => sum + fs.statSync(join(directory, name)).size, 0)
  return { home, store, directory, save, originals, totalBytes }
}

const age = (path, ms) => fs.utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms))
const makeDue = (directory) => fs.writeFileSync(join(directory, '.pith-tally'), 'torn')

describe('privacy', posix, () => {
  it('writes files that only their owner can read', async () => {
    const { path } = await open().save('secret')
    const modes = [path, dirname(path), dirname(dirname(path))].map((each) => fs.statSync(each).mode & 0o777)
    assert.deepEqual(modes, [0o600, 0o700, 0o700])
  })

  it('follows no link in place of an original, the tally, the lock, a ledger or the folder', async () => {
    const { home, store, directory, save } = open()
    const target = join(scratch(), 'target')
    fs.writeFileSync(target, 'mine')
    const { id, path } = await save('mine')
    fs.mkdirSync(dirname(ledgerPath(home, 's')))
    for (const link of [path, join(directory, '.pith-tally'), join(directory, '.pith-lock'), ledgerPath(home, 's')]) {
      fs.rmSync(link, { force: true })
      fs.symlinkSync(target, link)
    }
    const before = fs.statSync(target).mtimeMs
    assert.equal(await store.read(['s'], id), undefined)
    assert.ok((await save('mine')).cleanup)
    await (await openLedger(home, 's')).append({ type: 'recall' })
    assert.deepEqual([fs.readFileSync(target, 'utf8'), fs.statSync(target).mtimeMs], ['mine', before])

    fs.rmSync(directory, { recursive: true })
    fs.symlinkSync(dirname(target), directory)
    await assert.rejects(save('other'), /is a link/)
    assert.deepEqual(fs.readdirSync(dirname(target)), ['target'])
  })
})

describe('limits', () => {
  it('hold after every write, the oldest going first, and few writes sweep', async () => {
    const { save, originals } = open({ maxFiles: 50 })
    const saves = []
    for (let n = 0; n < 120; n++) {
      saves.push(await save(`text ${n}`))
      age(saves[n].path, (120 - n) * 1000)
      assert.ok(originals().length <= 50)
    }
    assert.ok(saves.slice(-45).every(({ path }) => fs.existsSync(path)))
    assert.ok(saves.filter(({ cleanup }) => cleanup).length <= 21)
    assert.equal(
      saves.reduce((sum, { cleanupDeleted }) => sum + cleanupDeleted, 0),
      120 - originals().length,
    )
  })

  it('bind bytes too, never take the file just saved, and refuse one that cannot fit', async () => {
    const { save, totalBytes } = open({ maxTotalBytes: 1000 })
    for (const [n, size] of [90, 400, 50, 990, 300, 300, 300, 300].entries()) {
      assert.ok(fs.existsSync((await save(`${n}`.repeat(size))).path))
      assert.ok(totalBytes() <= 1000)
    }
    await assert.rejects(save('x'.repeat(1001)), /would not fit/)
  })

  for (const [what, sizes] of [
    ['eleven huge ones', Array(11).fill(180_000)],
    ['one that nearly fills the store', [1_900_000]],
    ['many of every larger size', Array.from({ length: 60 }, (_, n) => [20_000, 90_000, 400_000][n % 3])],
  ]) {
    it(`keep a small original, and the newest large one, through ${what}`, async () => {
      const { store, save, totalBytes } = open({ maxTotalBytes: 2_000_000 })
      const small = Buffer.from('x'.repeat(2100))
      const id = digest(small).slice(0, 8)
      await store.save('another', id, small)
      age(store.pathOf('another', id), 86_400_000)
      for (const [n, size] of [...sizes, 50_000, 50_001].entries()) {
        assert.ok(fs.existsSync((await save(`${n}`.padEnd(size))).path))
        assert.ok(totalBytes() <= 2_000_000)
      }
      assert.deepEqual(await store.read(['another'], id), small)
    })
  }

  it('take the oldest small originals where those are what fills the store', async () => {
    const { save } = open({ maxTotalBytes: 100_000 })
    const large = await save('large'.padEnd(20_000))
    age(large.path, 1_000_000)
    const saves = []
    for (let n = 0; n < 120; n++) {
      saves.push(await save(`${n}`.padEnd(900)))
      age(saves[n].path, (120 - n) * 1000)
    }
    const kept = saves.map(({ path }) => fs.existsSync(path))
    assert.ok(fs.existsSync(large.path) && !kept[0] && kept.indexOf(true) === kept.lastIndexOf(false) + 1)
  })

  it("expire old originals and abandoned drafts, and no one else's file", async () => {
    const { directory, save } = open({ ttlMs: 60_000 })
    const { path } = await save('old')
    const [draft, theirs] = [`${path}.1-abc.tmp`, join(directory, 'notes.txt')]
    for (const each of [draft, theirs]) fs.writeFileSync(each, 'x')
    for (const each of [path, draft, theirs]) age(each, 3_600_000)
    makeDue(directory)
    await save('new')
    assert.deepEqual([path, draft, theirs].map(fs.existsSync), [false, false, true])
  })

  it('lose no save to a busy lock', { skip: engine === 'js' }, async () => {
    const { directory, save } = open()
    await save('first')
    const release = tryLock(join(directory, '.pith-lock'))
    makeDue(directory)
    const { path, cleanup } = await save('second')
    release()
    assert.deepEqual([fs.existsSync(path), cleanup, (await save('third')).cleanup], [true, false, true])
  })
})

describe('a failing disk', () => {
  it('costs nothing when the folder is deleted mid-run', async () => {
    const { emit, run, home } = await startCordis()
    const agent = agentOf('a')
    await emit('bash', log, {}, agent)
    fs.rmSync(join(home, 'storages'), { recursive: true })
    const id = idIn(textOf(await emit('bash', `${log}more`, {}, agent)))
    assert.equal(bodyOf(textOf(await run('context_recall', { id, lines: '60' }, agent))), error)
  })

  it('notices one changed byte in a large original that it wrote itself', async () => {
    const { store, save } = open()
    const { id, path } = await save('x'.repeat(2_000_000))
    assert.equal((await store.read(['s'], id)).length, 2_000_000)
    const { ctimeMs } = fs.statSync(path)
    while (fs.statSync(path).ctimeMs === ctimeMs) fs.writeFileSync(path, 'y', { flag: 'r+' })
    assert.equal(await store.read(['s'], id), undefined)
  })

  it('mends a truncated original when the same result comes again', async () => {
    const { emit } = await startCordis()
    const path = pathIn(textOf(await emit('bash', log)))
    fs.truncateSync(path, 10)
    await emit('bash', log)
    assert.equal(fs.readFileSync(path, 'utf8'), log)
  })

  it('leaves the result whole when the folder is read-only', posix, async () => {
    const home = scratch()
    const { emit } = await startCordis({ home })
    const directory = dirname(pathIn(textOf(await emit('bash', log))))
    fs.chmodSync(directory, 0o500)
    // Permissions do not bind root.
    const user = process.geteuid()
    process.seteuid(user || 'nobody')
    const result = await emit('bash', log, {}, agentOf('a')).finally(() => process.seteuid(user))
    fs.chmodSync(directory, 0o700)
    assert.deepEqual([result.isError, withoutIdLine(textOf(result))], [false, log])
  })

  // A limit on file size makes the kernel fail a write half-way, as a full disk does, and needs no privilege.
  it('leaves the result whole, and no half-written file, when a write runs out of room', posix, () => {
    const { home, directory } = open()
    const options = { input: log, encoding: 'utf8', env: { ...process.env, DSH_HOME: home } }
    const ran = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI, 'trim'], options)
    assert.deepEqual([ran.status, ran.stdout, fs.readdirSync(directory)], [0, log, []])
    assert.match(ran.stderr, /EFBIG/)
  })

  it('loses only the torn record of a truncated ledger', async () => {
    const home = scratch()
    const ledger = await openLedger(home, '../odd id')
    await Promise.all([1, 2].map((chars) => ledger.append({ type: 'recall', chars })))
    const path = ledgerPath(home, '../odd id')
    fs.truncateSync(path, fs.statSync(path).size - 3)
    await (await openLedger(home, '../odd id')).append({ type: 'recall', chars: 3 })
    assert.deepEqual(
      (await readLedger(home, '../odd id')).map(({ chars }) => chars),
      [1, 3],
    )
    assert.equal(dirname(path), dirname(ledgerPath(home, 'plain')))
  })
})

describe('other processes', () => {
  const writer = (args, env) =>
    spawn(process.execPath, [WRITER, ...args], { stdio: 'inherit', env: { ...process.env, ...env } })

  function assertIntact({ directory, originals }) {
    for (const name of originals())
      assert.ok(digest(fs.readFileSync(join(directory, name))).startsWith(name.slice(0, 8)))
  }

  it('leave nothing wrong and no lock when killed during a write or a sweep', async () => {
    for (const during of ['write', 'sweep']) {
      const opened = open({ maxFiles: 10 })
      const { home, directory, save, originals } = opened
      await save('first')
      // So many that the sweep is still deleting when the first deletion is noticed.
      for (let n = 0; during === 'sweep' && n < 1500; n++)
        fs.writeFileSync(opened.store.pathOf('s', digest(`${n}`).slice(0, 8)), `${n}`)
      const old = new Set(originals())
      const child = writer([home, 'victim', '1000', '{"maxFiles":10}', during === 'write' ? '2000000' : '1'])
      const isMoment = (name) => (during === 'write' ? /\.txt\..*tmp$/.test(name) : old.has(name))
      const watcher = fs.watch(directory, (_, name) => isMoment(name) && child.kill('SIGKILL'))
      const [, signal] = await once(child, 'exit')
      watcher.close()
      assert.equal(signal, 'SIGKILL')
      assertIntact(opened)
      const later = [await save('second'), await save('third')]
      assert.ok(later.some(({ cleanup }) => cleanup) && originals().length <= 10)
    }
  })

  it('share one folder, eight at once on both engines, and leave it within its limits', async () => {
    const limits = { maxFiles: 300, maxTotalBytes: 500_000 }
    const opened = open(limits)
    const writers = Array.from({ length: 8 }, (_, n) =>
      writer([opened.home, `writer${n}`, '500', JSON.stringify(limits)], { DSH_PITH_ENGINE: n % 2 ? 'js' : '' }),
    )
    const codes = await Promise.all(writers.map(async (child) => (await once(child, 'exit'))[0]))
    assert.deepEqual(codes, Array(8).fill(0))
    assert.ok(opened.originals().length <= 300 && opened.originals().length > 50)
    assert.ok(opened.totalBytes() <= 500_000, `${opened.totalBytes()} bytes`)
    assertIntact(opened)
  })
})
