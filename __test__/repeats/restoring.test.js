// A source that leaves the context between a result's arrival and the request that first carries it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gapsIn, untagged } from './support/markers.js'
import { read, sourceLines, startSession } from './support/session.js'

const whole = read('a.js', sourceLines(200))

async function afterReread(call = whole) {
  const session = await startSession()
  await session.step(whole)
  assert.notDeepEqual(gapsIn(await session.step(call)), [])
  return session
}

test('it is restored once, also where the pruner has cut the result too and left a marker in it', async () => {
  const grown = read('a.js', [...sourceLines(200), ...sourceLines(200, 'more')])
  const session = await afterReread(grown)
  await session.prepare(() => [0, 1].map(session.prune))
  assert.equal(untagged(session.results()[1]), grown.output)
  await session.prepare(() => session.prune(1))
  assert.match(session.results()[1], /\[pruned\]/)
})

test('it is restored where the host compacts after the provider refused the request', async () => {
  const session = await afterReread()
  await session.prepare(() => session.prune(0), 'agent/request-error')
  assert.equal(session.results()[1], whole.output)
})

test('a result that the model has already read is left as it is', async () => {
  const session = await afterReread()
  const [, shortened] = session.results()
  await session.step(read('b.js', ['short']))
  await session.prepare(() => session.prune(0))
  assert.equal(session.results()[1], shortened)
  assert.equal(untagged(await session.step(whole)), whole.output)
})
