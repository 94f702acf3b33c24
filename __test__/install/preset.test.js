// The two ways in which docs/installing.md says that a custom agent preset gets the plugin, in the real web host.
import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { appendFileSync, cpSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { startWeb } from '../stats/web-host.js'
import { writeBuild } from '../support/build-log.js'
import { bash, DSH_BIN, scratch, startModel, toolResults } from '../support/host.js'

/** Starts a host that has a preset `mine`, and returns a function that says whether a preset's results are trimmed. */
async function startHost(context, { presetRow = '', patch }) {
  const [home, cwd] = [scratch(), scratch()]
  const preset = join(home, '.agent-presets', 'mine')
  cpSync(join(DSH_BIN, '../../config/agent-presets/standard'), preset, { recursive: true })
  appendFileSync(join(preset, 'agent.cordis.yml'), presetRow)
  const { command } = writeBuild(cwd)
  const seen = new EventEmitter()
  const model = await startModel((request) => {
    const [result] = toolResults(request)
    if (result === undefined) return bash(command)
    seen.emit('result', result)
  })
  const web = await startWeb({ home, cwd, patch, modelUrl: model.url })
  context.after(() => web.stop().then(model.close))

  return async (agentPreset) => {
    const { sessionId } = await web.callHost('session.create', { cwd, agentPreset })
    const result = once(seen, 'result')
    await web.callHost('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: 'Build it.' }] })
    return /tool output trimmed.*context_recall/.test((await result)[0])
  }
}

test('the bundle serves a custom preset that does not name it', { timeout: 120_000 }, async (context) => {
  const isTrimmed = await startHost(context, {})
  assert.equal(await isTrimmed('mine'), true)
})

test("with the bundle's row off, a preset's own row serves only that preset", { timeout: 120_000 }, async (context) => {
  const presetRow = '\n- id: pith\n  name: dsh-pith\n'
  const isTrimmed = await startHost(context, { presetRow, patch: [{ id: 'pith', disabled: true }] })
  assert.deepEqual([await isTrimmed('mine'), await isTrimmed('standard')], [true, false])
})
