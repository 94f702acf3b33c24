// The main job in the real DSH, on each engine. features.test.js has what differs between releases.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, it } from 'node:test'
import { readOutput } from '../../js/host/output.js'
import { engine } from '../../js/index.js'
import { buildLog, writeBuild } from '../support/build-log.js'
import { bash, call, drive, MAIN_HOST as host, scratch, together, toolNames, toolResults } from '../support/host.js'
import { bodyOf, idIn, withoutIdLine } from '../support/results.js'
import { lines } from '../support/text.js'

const PROBE = { insert: [{ id: 'probe', name: new URL('../support/dsh/probe.js', import.meta.url).href }] }
const HOST_CUT = /Full formatted result stored at/

/** What the model gets from `turns`, by their names. Each is a request of its own. */
async function resultsOf(turns, options) {
  const { results } = await drive({ host, script: Object.values(turns), patch: [PROBE], ...options })
  return Object.fromEntries(Object.keys(turns).map((name, index) => [name, results[index]]))
}

describe('a long failing build', () => {
  const cwd = scratch()
  const builds = [writeBuild(cwd), writeBuild(cwd, { language: 'zh' })]
  const ranges = Array.from({ length: 16 }, (_, page) => `${page * 200 + 1}-${page * 200 + 200}`)
  let results

  before(async () => {
    const recallAll = (request) =>
      together(
        ...toolResults(request)
          .slice(0, 2)
          .flatMap((text) => ranges.map((lines) => call('context_recall', { id: idIn(text), lines }))),
      )
    const script = [together(...builds.map(({ command }) => bash(command)), call('engine_name')), recallAll]
    ;({ results } = await drive({ host, cwd, script, patch: [PROBE] }))
  })

  it('runs on the engine under test', () => assert.equal(results[2], engine))

  it('reaches the model within the threshold, with its early error, and the exit marker last', () => {
    for (const [index, { stdout, error }] of builds.entries()) {
      const text = results[index]
      assert.ok(Buffer.byteLength(stdout) > 200_000)
      assert.ok(text.length <= 10_000, `${text.length} characters`)
      assert.ok(text.includes(`\n${error}\n`))
      assert.ok(text.endsWith('\n[exit code: 2]'))
      assert.ok(text.includes('\n[stderr]\n'))
      assert.doesNotMatch(text, HOST_CUT)
    }
  })

  it('is recalled whole', () => {
    const recalled = results.slice(3).map((page) => bodyOf(withoutIdLine(page)))
    assert.equal(recalled.join('\n'), builds.flatMap(({ lines }) => lines).join('\n'))
  })
})

describe("the host's cap", () => {
  const cwd = scratch()
  const prose = lines(600, (n) => `第${n}段：${'天地玄黄宇宙洪荒日月盈昃'.repeat(4)}`)
  const json = JSON.stringify(['汉'.repeat(20_000)])
  writeFileSync(join(cwd, 'prose.txt'), prose)
  writeFileSync(join(cwd, 'data.json'), json)
  const turns = {
    view: bash('cat prose.txt'),
    page: (request) => call('context_recall', { id: idIn(toolResults(request)[0]) }),
    json: bash('cat data.json'),
  }
  const assertFitted = ({ view, page }, fits) => {
    for (const text of [view, page]) {
      assert.ok(fits(text) && text.includes(prose.slice(0, prose.indexOf('\n'))), text)
      assert.doesNotMatch(text, HOST_CUT)
    }
  }

  it('is met in bytes on 0.1, which Chinese reaches first', async () => {
    const got = await resultsOf(turns, { host: '0.1.5', cwd })
    assertFitted(got, (text) => Buffer.byteLength(text) <= 50_000)
    assert.ok(JSON.parse(got.json) && Buffer.byteLength(got.json) <= 50_000)
  })

  it("is met in tokens on 0.2, at the profile's value", async () => {
    const got = await resultsOf(turns, { cwd, patch: [{ id: 'spill-policy', config: { maxInlineTokens: 5100 } }] })
    assertFitted(got, (text) => text.length <= 4 * 5100)
    assert.equal(got.json, json)
  })
})

it('takes a command that times out in the persistent shell for a failure, and keeps what the shell says', async () => {
  const cwd = scratch()
  const { stdout, error } = buildLog({ steps: 220 })
  writeFileSync(join(cwd, 'build.txt'), stdout)
  writeFileSync(join(cwd, 'build.sh'), 'cat build.txt; sleep 600')
  const row = (name, config) => ({ id: `minimal-${name}`, name: `@deepseek-ai/dsh-${name}`, config })
  const shell = [row('terminal'), row('terminal-bash'), row('tool-bash-persistent', { timeoutMs: 6000 })]
  const patch = [{ id: 'tool-bash', disabled: true }, { insert: shell }]
  const { text } = await resultsOf({ text: call('bash', { command: 'sh build.sh' }) }, { cwd, patch })
  assert.ok(text.length <= 10_000 && text.includes(error), text)
  assert.match(text, /^Your command timed out after 6 seconds/m)
  assert.match(text, /\n\[Command timed out or OOM\]\nThe persistent bash shell was reset.*$/)
  assert.ok(readOutput(text).failed)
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
    got = await resultsOf(steps, { home, cwd, env, config: { repeats: { enabled: false } } })
    stock = await resultsOf(untouched, { cwd, env, plugin: false, patch: [] })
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
    const { results } = await drive({ host, cwd, env: { DSH_TRIM_BYPASS: '1' }, script: [bash(print)] })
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

it('refuses to load on a bad profile value, and names it', async () => {
  const { requests, stderr } = await drive({ host, config: { keepTurns: 2 } })
  assert.ok(!toolNames(requests[0]).includes('context_recall'))
  assert.match(stderr, /keepTurns is not a setting; did you mean keepTurns under archive/)
})
