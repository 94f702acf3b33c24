// The two ways in which docs/installing.md says that a custom agent preset gets the plugin, in the real web host.
import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { writeBuild } from '../support/build-log.js'
import { bash, scratch, startModel, toolResults } from '../support/host.js'
import { startWeb } from '../support/web.js'

/** How each host is given a preset `mine`. Each returns the rows that the profile needs for it. */
const DECLARE = {
  '0.1.5': (home, plugins) => {
    const folder = join(home, '.agent-presets', 'mine')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'agent.cordis.yml'), JSON.stringify(plugins))
    return []
  },
  '0.2.1': (_, plugins) => [
    { insert: [{ id: 'preset-mine', name: '@deepseek-ai/dsh-agent-preset', config: { id: 'mine', plugins } }] },
  ],
}

/** Returns a function that says whether a preset's results are trimmed. */
async function startHost(context, host, { presetRows = [], patch = [] }) {
  const [home, cwd] = [scratch(), scratch()]
  const declared = DECLARE[host](home, [{ id: 'tool-bash', name: '@deepseek-ai/dsh-tool-bash' }, ...presetRows])
  const { command } = writeBuild(cwd)
  const seen = new EventEmitter()
  const model = await startModel((request) => {
    const [result] = toolResults(request)
    if (result === undefined) return bash(command)
    seen.emit('result', result)
  })
  const web = await startWeb({ host, home, cwd, patch: [...declared, ...patch], modelUrl: model.url })
  context.after(() => web.stop().then(model.close))

  return async (agentPreset) => {
    const sessionId = await web.createSession({ cwd, agentPreset })
    const result = once(seen, 'result')
    await web.prompt(sessionId, 'Build it.')
    const [text] = await result
    assert.match(text, /exit code: 2/)
    return /tool output trimmed.*context_recall/.test(text)
  }
}

for (const host of Object.keys(DECLARE)) {
  test(`on ${host}, the bundle serves a custom preset that does not name it`, { timeout: 120_000 }, async (context) => {
    const isTrimmed = await startHost(context, host, {})
    assert.equal(await isTrimmed('mine'), true)
  })

  test(`on ${host}, a preset's own row serves only that preset`, { timeout: 120_000 }, async (context) => {
    const presetRows = [{ id: 'pith', name: 'dsh-pith' }]
    const isTrimmed = await startHost(context, host, { presetRows, patch: [{ id: 'pith', disabled: true }] })
    assert.deepEqual([await isTrimmed('mine'), await isTrimmed('standard')], [true, false])
  })
}
