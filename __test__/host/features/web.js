// The web profile: the page's endpoints and script, a user's fork, and the presets that DSH ships.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { engine } from '../../../js/index.js'
import { buildLog, writeBuild } from '../../support/build-log.js'
import { bash, call, conversation, scratch, startModel, toolNames } from '../../support/host.js'
import { idIn, withoutIdLine } from '../../support/results.js'
import { lines, word } from '../../support/text.js'
import { startWeb } from '../../support/web.js'
import { assertHolds, assertTrimmed, oncePerHost, recall } from './shared.js'

const shortBuild = buildLog({ steps: 200 })
const source = lines(900, (at) => `export const ${word(at)} = lookUp(${at}, 'error')`)
const json = JSON.stringify(
  Array.from({ length: 300 }, (_, id) => ({ id, name: word(id) })),
  null,
  1,
)

const shell = (command) => call('bash', { command })
const program = (code) => call('run_code', { code, description: 'Run a program' })
const printing = (command) =>
  `console.log((await tools.bash({ command: ${JSON.stringify(command)}, description: 'Run' })).stdout.text)`

const READING = "(await tools.read({ file_path: 'source.js' })).lines.map((line) => line.text).join('\\n')"

function* standard(build) {
  const { last: trimmed } = yield bash(build.command)
  return { trimmed, recalled: (yield recall(idIn(trimmed), '1700')).last }
}

function* minimal(build) {
  const clipped = (yield shell(build.command)).last
  return {
    clipped,
    recalled: (yield recall(idIn(clipped), '100')).last,
    json: (yield shell('cat data.json; echo; false')).last,
    exited: (yield shell('sh short.sh; exit 7')).last,
  }
}

function* code(build) {
  const { last: trimmed, request } = yield program(printing(build.command))
  const id = idIn(trimmed)
  const { last: page } = yield program(`return await tools.context_recall({ id: '${id}', lines: '1001-1250' })`)
  const { last: read } = yield program(`return ${READING}`)
  const { last: mixed } = yield program(`${printing(`${build.command} again`)}; return ${READING}.slice(-3000)`)
  const { last: bypassed } = yield program(printing('sh short.sh # no-trim'))
  const { results } = yield program(`return await tools.context_archive({ ids: ['${id}'], keep_turns: 0, now: true })`)
  return { tools: toolNames(request), id, trimmed, page, read, mixed, bypassed, stub: results[0] }
}

const served = oncePerHost(async ({ host }) => {
  const cwd = scratch()
  const build = writeBuild(cwd)
  const files = {
    'source.js': source,
    'data.json': json,
    'short.txt': shortBuild.stdout,
    'short.sh': 'cat short.txt\n',
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
  let answer
  const model = await startModel((request) => answer(request))
  const web = await startWeb({ host, home: scratch(), cwd, modelUrl: model.url })

  /** Plays one turn of a session, and gives what its generator returns. */
  const play = (sessionId, turns) =>
    new Promise((resolve, reject) => {
      const script = conversation(turns, resolve)
      answer = (request) => Promise.resolve(request).then(script).catch(reject)
      web.prompt(sessionId, 'Do the task.').catch(reject)
    })
  const playIn = async (agentPreset, turns) => play(await web.createSession({ cwd, agentPreset }), turns)

  try {
    const parent = await web.createSession({ cwd, agentPreset: 'standard' })
    const seen = { build, standard: await play(parent, standard(build)) }
    // Only a turn that has ended is forked, and the next one starts only then.
    await play(parent, [].values())
    function* inFork() {
      return (yield recall(idIn(seen.standard.trimmed), '1700')).last
    }
    seen.inFork = await play(await web.fork(parent), inFork())
    seen.minimal = await playIn('minimal', minimal(build))
    seen.code = await playIn(host === '0.1.0' ? 'code' : 'ptc', code(build))

    const [, scriptPath] = /"id":"dsh-pith","url":"\/?([^"]+)"/.exec((await web.get('/')).body)
    return {
      ...seen,
      script: await web.get(`/${scriptPath}`),
      status: await web.call('status'),
      stats: await web.call('stats', { rebuild: true }),
      foreign: await web.post('status', {}, { origin: 'http://example.invalid' }),
      loggedOut: await web.post('status', {}, { cookie: '' }),
    }
  } finally {
    await web.stop()
    model.close()
  }
})

export const WEB_FEATURES = {
  async "Recall in a user's fork"(on) {
    const { inFork, build } = await served(on)
    assertHolds(inFork, build.lines[1699])
  },

  async "The page's script and guarded endpoints"(on) {
    const { script, status, stats, foreign, loggedOut } = await served(on)
    assertHolds(script.body, 'settings.section')
    assert.equal(status.engine, engine)
    assert.ok(stats.sessions === 4 && stats.savedChars > 0 && stats.unreadableSessions === 0, JSON.stringify(stats))
    assert.equal(foreign.status, 403)
    if (on.host !== '0.1.0') assert.equal(loggedOut.status, 401)
  },

  async 'Preset `standard`'(on) {
    const { standard, build } = await served(on)
    assertTrimmed(standard.trimmed, build.error, /\n\[exit code: 2\]$/)
    assertHolds(standard.recalled, build.lines[1699])
  },

  async 'Preset `minimal`'(on) {
    const { minimal, build } = await served(on)
    const exit = (code) => (on.host === '0.1.0' ? `[exit code: ${code}]` : `[Command finished with exit code ${code}]`)
    assertTrimmed(minimal.clipped, build.error, /<response clipped><NOTE>.*<\/NOTE>\n.*$/)
    assert.ok(minimal.clipped.endsWith(exit(2)))
    assert.doesNotMatch(minimal.clipped, /full output/)
    assertHolds(minimal.recalled, build.lines[99])
    assert.equal(minimal.json, `${json}\n${exit(1)}`)
    assertTrimmed(minimal.exited, build.error, /\n\[shell exited: code 7\]\nThe persistent bash shell was reset.*$/)
  },

  async 'Preset `code` or `ptc`'(on) {
    const { code, build } = await served(on)
    assert.deepEqual(code.tools, ['run_code'])
    assertTrimmed(code.trimmed, build.error, /tool output trimmed/)
    assertHolds(code.page, build.lines.slice(1000, 1250).join('\n'))
    assert.equal(withoutIdLine(code.read), source.trimEnd())
    for (const part of [build.error, source.trimEnd().slice(-3000)]) assertHolds(code.mixed, part)
    assert.equal(withoutIdLine(code.bypassed), shortBuild.stdout)
    assert.ok(code.stub.startsWith(`[archived #${code.id} · run_code · `), code.stub)
  },
}
