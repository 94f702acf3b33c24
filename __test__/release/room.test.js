// Making room before the host does, in each real host under a small window.
import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { test } from 'node:test'
import { bash, call, messagesOf, scratch, startModel, toolResults } from '../support/host.js'
import { startWeb } from '../support/web.js'
import { idOf, modelOf, play, read, rewrites, workspace } from './support/task.js'

const FILES = Object.fromEntries(Array.from({ length: 11 }, (_, i) => [`part${'abcdefghijk'[i]}`, 240]))
const PRUNED = /tool result middle pruned/
const isStub = (result) => result.startsWith('[archived ')

/** Each host compacts at 32,768 tokens: 0.2 by its headroom, 0.1 by its share of the window. */
const SMALL_WINDOWS = {
  '0.2.1': [{ contextWindow: 131_072, maxTokens: 32_768 }],
  '0.1.5': [{ contextWindow: 40_960, maxTokens: 4096 }],
  '0.1.0': [
    { contextWindow: 131_072, maxTokens: 4096 },
    { modelPolicies: [{ provider: 'deepseek-official', model: 'small', thresholdRatio: 0.25 }] },
  ],
}

function patchFor(host) {
  const [model, compaction] = SMALL_WINDOWS[host]
  return [
    { id: 'llm-deepseek', config: { models: [{ id: 'small', ...model }] } },
    { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'small' } },
    ...(compaction ? [{ id: 'compaction-basic', config: compaction }] : []),
  ]
}

function* survey() {
  yield bash('head -60 parta.js; exit 1')
  const id = idOf((yield read('parta')).last)
  for (const name of Object.keys(FILES).slice(1)) yield read(name)
  yield call('context_recall', { id, pattern: 'parta120 ' })
}

function assertRoomWasMade(requests) {
  const [failure, first, ...rest] = toolResults(requests.at(-1))
  assert.match(failure, /parta60 .*\n\[exit code: 1\]$/)
  assert.match(first, /^\[archived #\w{8} · read parta\.js · \d+ chars; context_recall returns it\]$/)
  assert.match(rest.at(-1), /lookUp\('parta', 120\)/)
  assert.deepEqual(rest.slice(-4).filter(isStub), [])
  assert.doesNotMatch(JSON.stringify(requests), PRUNED)
  assert.equal(requests.length, Object.keys(FILES).length + 3, 'the host asked for no summary')
  const [at, ...later] = rewrites(requests)
  assert.deepEqual(later, [])
  const before = JSON.stringify([requests[at - 1].tools, messagesOf(requests[at - 1])]).length / 4
  assert.ok(before > 28_000 && before < 33_000, `it made room after a request of ${before} tokens`)
}

for (const host of Object.keys(SMALL_WINDOWS)) {
  test(`DSH ${host}: one batch at the host's own threshold keeps it from pruning or summarising`, async () => {
    const { requests } = await play(survey, { host, cwd: workspace(FILES), patch: patchFor(host) })
    assertRoomWasMade(requests)
  })
}

test('with release.auto off, the host prunes', async () => {
  const config = { release: { auto: 'off' } }
  const { results } = await play(survey, { cwd: workspace(FILES), patch: patchFor('0.2.1'), config })
  assert.deepEqual(results.filter(isStub), [])
  assert.match(results[1], PRUNED)
})

test("a web preset's own compaction service sets the threshold", async (t) => {
  const task = new EventEmitter()
  const ended = once(task, 'end')
  const model = await startModel(
    modelOf(function* () {
      yield* survey()
      task.emit('end')
    }),
  )
  t.after(model.close)
  const patch = [...patchFor('0.2.1'), { id: 'pith', config: { archive: { nudge: false } } }]
  const web = await startWeb({ home: scratch(), modelUrl: model.url, patch })
  t.after(web.stop)
  await web.prompt(await web.createSession({ cwd: workspace(FILES), agentPreset: 'standard' }), 'Do the task.')
  await ended
  assertRoomWasMade(model.requests)
})
