// Plays recordings through the real DSH 0.1.0, each as a session of its own.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { drive } from '../../__test__/support/host.js'
import { modelFor } from './model.js'

const HOUR_MS = 3600_000
/** The player brings its own tools and prompts. */
const UNUSED_ROWS = [
  ...['headless-runner', 'repeat-tool-reminder', 'plan-mode', 'session-checkpoint-policy'],
  ...'bash pwsh jobs fs fs-search skill workflow todo goal ralph str-replace-editor web subagent'
    .split(' ')
    .map((name) => `tool-${name}`),
  ...['control', 'list-agents', 'fork', 'report'].map((name) => `tool-subagent-${name}`),
]

/** Gives each recording's score, and the host's home. Without `settings`, for pith.json, it is stock DSH. */
export async function play(paths, { settings, contextWindow = 1e6 } = {}) {
  // Banners give a path under it, so it is about as short as a user's.
  const home = mkdtempSync(join(tmpdir(), 'dsh-'))
  process.on('exit', () => rmSync(home, { recursive: true, force: true }))
  if (settings) writeFileSync(join(home, 'pith.json'), JSON.stringify(settings))
  const scores = []
  let model
  function script(request, requests) {
    // Kept, they would come to gigabytes.
    requests.length = 0
    if (!model || model.isDone()) {
      model = modelFor(paths[scores.length])
      scores.push(model.score)
    }
    return model.answer(request)
  }
  const patch = [
    ...UNUSED_ROWS.map((id) => ({ id, disabled: true })),
    { id: 'llm-deepseek', config: { models: [{ id: 'deepseek-v4-flash', contextWindow, maxTokens: 8192 }] } },
    { insert: [{ id: 'player', name: new URL('player.js', import.meta.url).href, config: { paths } }] },
  ]
  const plugin = settings ? undefined : false
  await drive({ host: '0.1.0', home, cwd: home, plugin, patch, script, timeoutMs: HOUR_MS })
  assert.ok(scores.length === paths.length && model.isDone(), 'not every step was played')
  return { scores, home }
}
