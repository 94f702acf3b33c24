// The main job in the real DSH, with this checkout linked and a scripted model.
import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, it } from 'node:test'
import { engine } from '../../js/index.js'
import { buildLog, writeBuild } from '../support/build-log.js'
import { bash, call, drive, scratch, together, toolResults } from '../support/host.js'
import { bodyOf, idIn, withoutIdLine } from '../support/results.js'

const PROBE = { insert: [{ id: 'probe', name: new URL('../support/dsh/probe.js', import.meta.url).href }] }
const HOST_CUT = /Full formatted result stored at/

describe('a long failing build', () => {
  const cwd = scratch()
  const env = { TMPDIR: scratch() }
  const builds = [writeBuild(cwd), writeBuild(cwd, { language: 'zh' })]
  const prose = Array.from({ length: 600 }, (_, n) => `第${n}段：${'天地玄黄宇宙洪荒日月盈昃'.repeat(4)}\n`).join('')
  let first

  before(async () => {
    writeFileSync(join(cwd, 'prose.txt'), prose)
    const script = [together(...builds.map(({ command }) => bash(command)), bash('cat prose.txt'), call('engine_name'))]
    first = await drive({ cwd, env, script, patch: [PROBE] })
  })

  it('runs on the engine under test', () => assert.equal(first.results[3], engine))

  it('reaches the model within the threshold, with its early error, and the exit marker last', () => {
    for (const [index, { stdout, error }] of builds.entries()) {
      const text = first.results[index]
      assert.ok(Buffer.byteLength(stdout) > 200_000)
      assert.ok(text.length <= 10_000, `${text.length} characters`)
      assert.ok(text.includes(`\n${error}\n`))
      assert.ok(text.endsWith('\n[exit code: 2]'))
      assert.ok(text.includes('\n[stderr]\n'))
      assert.doesNotMatch(text, HOST_CUT)
    }
  })

  it('fits a large Chinese file to the cap of the host, which does not cut it again', () => {
    const text = first.results[2]
    assert.ok(Buffer.byteLength(prose) > 90_000)
    assert.ok(Buffer.byteLength(text) <= 50_000)
    assert.ok(text.includes(prose.slice(0, prose.indexOf('\n'))))
    assert.match(text, /tool output trimmed/)
    assert.doesNotMatch(text, HOST_CUT)
  })

  it('is recalled whole after a restart with no temporary files, also in a fork, but not in a plain subagent', async () => {
    for (const name of readdirSync(env.TMPDIR)) rmSync(join(env.TMPDIR, name), { recursive: true })
    const ids = first.results.slice(0, 2).map(idIn)
    const ranges = Array.from({ length: 16 }, (_, page) => `${page * 200 + 1}-${page * 200 + 200}`)
    const recallAll = together(...ids.flatMap((id) => ranges.map((lines) => call('context_recall', { id, lines }))))
    const recallOne = together(...ids.map((id) => call('context_recall', { id, lines: '1700' })))
    const child = { description: 'Look it up', prompt: 'Look it up.', run_in_background: false }
    const seen = []
    const noting = (count, turn) => (request) => {
      seen.push(toolResults(request).slice(-count))
      return turn
    }
    const script = [recallAll, noting(32, call('subagent_fork', child)), recallOne, noting(2, 'found')]
    script.push(call('subagent', child), recallOne, noting(2, 'not found'))
    await drive({ home: first.home, cwd, env, resume: true, script })

    const [pages, inFork, inSubagent] = seen
    const recalled = pages.map((page) => bodyOf(withoutIdLine(page))).join('\n')
    assert.equal(recalled, builds.flatMap(({ lines }) => lines).join('\n'))
    assert.deepEqual(inFork.map(bodyOf), [builds[0].lines[1699], builds[1].lines[1699]])
    for (const text of inSubagent) assert.match(text, /^No saved result/)
  })
})

describe('what must not be harmed', () => {
  const cwd = scratch()
  const home = scratch()
  const log = buildLog({ steps: 400 }).stdout
  const settings = (value, turn) => () => {
    writeFileSync(join(home, 'pith.json'), typeof value === 'string' ? value : JSON.stringify(value))
    return turn
  }
  const print = 'node print.cjs'
  const prose = `${Array.from({ length: 400 }, (_, n) => `${n.toString(36)} ${'lorem ipsum '.repeat(1 + (n % 7))}`).join('\n')}\n`
  const untouched = {
    read: call('read', { file_path: 'build.log' }),
    skill: call('skill', { name: 'long-skill' }),
    grep: call('grep', { pattern: 'Building', path: 'build.log' }),
  }
  const bypassed = [
    bash(`DSH_TRIM_BYPASS=1 ${print}`),
    bash(`DSH_NO_TRIM=1 ${print}`),
    bash(`${print} # no-trim`),
    bash(`${print} // bypass-trim`),
    bash(print, { bypassTrim: true }),
    bash(print, { noTrim: true }),
  ]
  const steps = {
    ...untouched,
    ...Object.fromEntries(bypassed.map((turn, index) => [`bypass${index}`, turn])),
    trimmed: bash(print),
    picture: call('picture_blocks', { text: log }),
    halfEmoji: call('say', { text: 'half \ud83d' }),
    brokenEngine: call('say', { text: `BREAK THE ENGINE\n${log}` }),
    raised: settings({ thresholdChars: 40_000 }, bash('node prose.cjs')),
    lowered: settings({ thresholdChars: 3000 }, bash('node prose.cjs')),
    badFile: settings('{ "thresholdChars": ', bash('node prose.cjs')),
    brokenStore: settings({ spillover: { directory: join(cwd, 'build.log') } }, bash(`${print}; echo again`)),
    hostRecall: (request) => call('context_recall', { id: idIn(toolResults(request).at(-1)) }),
  }
  let got
  let stock

  before(async () => {
    writeFileSync(join(cwd, 'build.log'), log)
    writeFileSync(join(cwd, 'print.cjs'), `process.stdout.write(${JSON.stringify(log)})`)
    writeFileSync(join(cwd, 'prose.cjs'), `process.stdout.write(${JSON.stringify(prose)})`)
    const skill = join(cwd, '.agents', 'skills', 'long-skill')
    mkdirSync(skill, { recursive: true })
    writeFileSync(join(skill, 'SKILL.md'), `---\nname: long-skill\ndescription: A long skill.\n---\n${log}`)
    const env = { TMPDIR: scratch() }
    const named = (names, { results }) =>
      Object.fromEntries(Object.keys(names).map((name, index) => [name, results[index]]))
    got = named(steps, await drive({ home, cwd, env, script: Object.values(steps), patch: [PROBE] }))
    stock = named(untouched, await drive({ cwd, env, plugin: false, script: [together(...Object.values(untouched))] }))
  })

  it('gives read, skill and grep what stock DSH gives', () => {
    const comparable = (text) => withoutIdLine(text).replace(/stored at: \S+/, '')
    for (const name of Object.keys(untouched)) {
      assert.ok(stock[name].length > 10_000, stock[name])
      assert.equal(comparable(got[name]), comparable(stock[name]))
    }
  })

  it('lets grep save its overflow', () => {
    const [, path] = /stored at: (\S+)\. /.exec(got.grep)
    assert.match(readFileSync(path, 'utf8'), /unit_400\.c\.o/)
  })

  it('keeps an image beside trimmed text', () => {
    const [textChars, image] = JSON.parse(got.picture)
    assert.ok(textChars <= 10_000)
    assert.equal(image.attachment.attachmentId, 'a1')
  })

  it('gives the raw result under each bypass', () => {
    assert.ok(got.trimmed.length <= 10_000)
    for (const index of bypassed.keys()) assert.equal(got[`bypass${index}`], log)
  })

  it('gives the raw result when the host itself is started with the bypass', async () => {
    const { results } = await drive({ cwd, env: { DSH_TRIM_BYPASS: '1' }, script: [bash(print)] })
    assert.equal(results[0], log)
  })

  it('sends no half of an emoji', () => assert.equal(got.halfEmoji, 'half \ufffd'))

  it('obeys an edit of pith.json on the next result, and keeps the last good settings', () => {
    assert.equal(withoutIdLine(got.raised), prose)
    assert.ok(got.lowered.length <= 3000)
    assert.equal(withoutIdLine(got.badFile), withoutIdLine(got.lowered))
  })

  it('leaves the result as it was when the engine throws', () => {
    assert.equal(withoutIdLine(got.brokenEngine), `BREAK THE ENGINE\n${log}`)
  })

  it("saves to the host's store when the local one throws, and recall gives that locator", () => {
    const [, path] = /is in the host's store, at (\S+)\. Use read/.exec(got.hostRecall)
    assert.ok(got.brokenStore.length <= 10_000 && got.brokenStore.includes(path))
    assert.equal(readFileSync(path, 'utf8'), `${log}again\n`)
  })
})

it('refuses to boot on a bad profile value, and names it', async () => {
  const { code, stderr } = await drive({ config: { keepTurns: 2 }, mayFail: true })
  assert.notEqual(code, 0)
  assert.match(stderr, /keepTurns is not a setting; did you mean keepTurns under archive/)
})
