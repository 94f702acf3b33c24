// What releasing adds to each request as a session grows, and how long its tools take, on the host's real session class.
import assert from 'node:assert/strict'
import { startLoop } from '../__test__/release/support/loop.js'
import { checkpointIdOf, cover, idOf, sourceOf, statusesOf, submission } from '../__test__/release/support/task.js'
import { History } from '../js/history/index.js'
import { readEvent } from '../js/host/events.js'
import { duration, medians, printTable } from './measure.js'

const SESSION_RESULTS = [100, 500, 5000]
const RESULT_LINES = 75
const BATCH = 20
const ROUNDS = 5

const timed = async (work, rounds = ROUNDS, prepare) => (await medians([work], { rounds, prepare }))[0]

/** The dearest state: a queue and an automatic release are weighed each time, and neither pays. */
async function measure(results) {
  const release = { auto: 'payback', paybackRequests: 0 }
  const loop = await startLoop({ contextWindow: 1e9, config: { archive: { maxAnnotated: 0 }, release } })
  const agent = { session: loop.session }
  const tool = async (name, args) => (await loop.run(name, args, { agent })).content[0].text
  let count = 0
  async function add(howMany) {
    const added = []
    for (let i = 0; i < howMany; i++) {
      const name = `m${count++}_`
      const result = await loop.step('read', { file_path: `${name}.js` }, sourceOf(name, RESULT_LINES))
      added.push({ name, id: idOf(result) })
    }
    await loop.wait(3)
    return added
  }
  const ids = (batch) => batch.map(({ id }) => id)
  const oldest = (await add(results)).slice(0, BATCH)
  assert.equal(statusesOf(await loop.step('context_archive', { ids: ids(oldest) }))[0], 'queued')
  await loop.wait(12)

  const { events } = loop.session
  const backfill = await timed(() => {
    const history = new History()
    for (const event of events) history.apply(readEvent(event))
    assert.ok(history.entries.length > results)
  })
  const row = {
    'Added to a request': (await timed(loop.preStep, 201)) + backfill / results,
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
    [`A batch of ${BATCH} results, files written`]: await timed(
      async (batch) =>
        assert.equal(statusesOf(await tool('context_archive', { ids: ids(batch), now: true }))[0], 'archived'),
      ROUNDS,
      () => add(BATCH),
    ),
  }
  await loop.stop()
  return row
}

export default async function requestOverhead() {
  const columns = []
  for (const results of SESSION_RESULTS) columns.push(await measure(results))
  printTable(
    'Work added to a request',
    ['Results of about 3 KB', ...SESSION_RESULTS.map(String)],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((column) => duration(column[name]))]),
  )
}
