// What archive and checkpoint add to each request, and how long their tools take, on the host's real session class.
import assert from 'node:assert/strict'
import { startLoop } from '../__test__/release/support/loop.js'
import { checkpointIdOf, cover, idOf, sourceOf, statusesOf, submission } from '../__test__/release/support/task.js'
import { History } from '../js/history/index.js'
import { readEvent } from '../js/host/events.js'
import { duration, medians, printTable } from './measure.js'

const SESSIONS = [
  { results: 100, queued: 5 },
  { results: 5000, queued: 200 },
]
const RESULT_LINES = 75
const BATCH = 20
const ROUNDS = 5

const timed = async (work, rounds = ROUNDS, prepare) => (await medians([work], { rounds, prepare }))[0]

/** The dearest state: a queue that waits, and an unheeded reminder that has every result looked at each time. */
async function measure({ results, queued }) {
  const loop = await startLoop({ contextWindow: 1e9, config: { archive: { maxAnnotated: 0 } } })
  const agent = { session: loop.session }
  const tool = async (name, args) => (await loop.run(name, args, { agent })).content[0].text
  let count = 0
  async function add(howMany) {
    const added = []
    for (let i = 0; i < howMany; i++) {
      const name = `m${count++}_`
      added.push({ name, id: idOf(await loop.step('read', {}, sourceOf(name, RESULT_LINES))) })
    }
    await loop.wait(3)
    return added
  }
  const old = (await add(results)).slice(0, queued).map(({ id }) => id)
  for (let at = 0; at < queued; at += BATCH) {
    assert.equal(statusesOf(await loop.step('context_archive', { ids: old.slice(at, at + BATCH) }))[0], 'queued')
  }
  await loop.wait(12)

  const messages = loop.session.deriveMessages()
  const stringify = await timed(() => JSON.stringify(messages))
  const preStep = await timed(loop.preStep, 201)
  const { events } = loop.session
  const backfill = await timed(() => {
    const history = new History()
    for (const event of events) history.apply(readEvent(event))
    assert.ok(history.entries.length > results)
  })
  const added = preStep + backfill / results
  const limit = Math.max(1, stringify / 100)

  const row = {
    '`JSON.stringify` of the messages': stringify,
    'Added to a request': added,
    'Its limit (1% of that, or 1 ms)': limit,
    'Reading the whole log, once after a restart': backfill,
    '`context_archive {}`': await timed(async () => assert.match(await tool('context_archive', {}), /can be archived/)),
    '`context_checkpoint {}`': await timed(async () =>
      assert.match(await tool('context_checkpoint', {}), /candidates/),
    ),
    [`\`context_checkpoint\` of ${BATCH} results`]: await timed(
      async (batch) =>
        assert.ok(
          checkpointIdOf(await tool('context_checkpoint', submission(batch.map(({ id, name }) => cover(id, name))))),
        ),
      ROUNDS,
      () => add(BATCH),
    ),
    [`\`context_archive\` of ${BATCH} results, files written`]: await timed(
      async (batch) =>
        assert.equal(statusesOf(await tool('context_archive', { ids: batch.map(({ id }) => id) }))[0], 'archived'),
      ROUNDS,
      () => add(BATCH),
    ),
  }
  await loop.stop()
  return row
}

export default async function requestOverhead() {
  const columns = []
  for (const session of SESSIONS) columns.push(await measure(session))
  printTable(
    'Work added to a request',
    ['Results of about 3 KB', ...SESSIONS.map(({ results, queued }) => `${results}, ${queued} queued`)],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((column) => duration(column[name]))]),
  )
}
