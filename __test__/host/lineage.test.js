// Whose originals a session may read, in family trees that would take a real host many runs to grow.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { digest } from '../../js/engine/index.js'
import { createLineage } from '../../js/host/lineage.js'

const HEADERS = {
  top: {},
  helper: { parentSession: 'top' },
  fork: { isSeeded: true, parentSession: 'helper' },
  forkOfFork: { isSeeded: true, parentSession: 'fork' },
  stranger: {},
  orphan: { isSeeded: true },
  forkOfOrphan: { isSeeded: true, parentSession: 'orphan' },
}
const delivered = (text, time, saved = true) => ({ type: 'result', delivered: digest(text).slice(0, 16), time, saved })
const LEDGERS = {
  stranger: [delivered('same', 500), delivered('only tagged', 2000, false), delivered('not inherited', 4000)],
  helper: [delivered('same', 999)],
  fork: [delivered('later', 2999)],
}
const EVENTS = ['same', 'only tagged', 'later', 'not inherited'].map((text, seq) => ({
  type: 'tool/result',
  seq,
  time: 1000 * (seq + 1),
  data: { message: { role: 'tool', content: [{ type: 'text', text }] } },
}))

const headerOf = (id) => ({ id, ...HEADERS[id] })
const persistence = { list: async () => Object.keys(HEADERS).map((id) => ({ header: headerOf(id) })) }
const ctx = { get: (name) => (name === 'sessionPersistence' ? persistence : undefined) }
const lineage = createLineage(ctx, async (id) => LEDGERS[id] ?? [], assert.fail)
const lineageOf = (id) => lineage({ header: headerOf(id), events: EVENTS, inheritedEventCount: 3 })

it('follows named parents, and stops at a plain subagent', async () => {
  assert.deepEqual(await lineageOf('forkOfFork'), ['forkOfFork', 'fork', 'helper'])
  assert.deepEqual(await lineageOf('helper'), ['helper'])
})

it('finds unnamed ones by what they delivered, and takes no stranger who delivered the same', async () => {
  assert.deepEqual(await lineageOf('orphan'), ['orphan', 'fork', 'helper'])
  assert.deepEqual(await lineageOf('forkOfOrphan'), ['forkOfOrphan', 'orphan', 'fork', 'helper'])
})
