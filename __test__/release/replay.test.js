// Seeded random sessions: whatever the model does, nothing is lost and a reload finds the same state.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { bodyOf, withoutIdLine } from '../support/results.js'
import { startLoop } from './support/loop.js'
import { checkpointIdOf, cover, hashId, sourceOf, submission } from './support/task.js'

const FILES = [60, 70, 150, 200, 380, 400].map((lines, i) => {
  const name = `file${i}_`
  const text = sourceOf(name, lines)
  return { name, text, id: hashId(text) }
})

const files = fc.subarray(FILES, { minLength: 1, maxLength: 2 })
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ read: fc.constantFrom(...FILES) }) },
  fc.record({ archive: files, now: fc.constantFrom(false, false, true), keep_turns: fc.nat(4) }),
  fc.record({ cover: files, retain: fc.subarray(FILES, { maxLength: 1 }) }),
)

async function playOut(actions) {
  const loop = await startLoop()
  const run = async (name, args) => (await loop.run(name, args, { agent: { session: loop.session } })).content[0].text
  let previousCheckpoint = null
  for (const { read, archive, cover: covered, retain, ...options } of [
    ...FILES.map((read) => ({ read })),
    ...actions,
  ]) {
    if (read) await loop.step('read', {}, read.text)
    else if (archive) await loop.step('context_archive', { ids: archive.map(({ id }) => id), ...options })
    else {
      const more = { previousCheckpoint, retain: retain.map(({ id }) => ({ ref: id, reason: 'Needed' })) }
      const receipt = await loop.step(
        'context_checkpoint',
        submission(
          covered.map(({ id, name }) => cover(id, name)),
          more,
        ),
      )
      previousCheckpoint = checkpointIdOf(receipt) ?? previousCheckpoint
    }
  }
  const state = async () => {
    await loop.preStep()
    return [loop.results(), await run('context_checkpoint', {}), await run('context_archive', {})]
  }
  // A batch is planned with estimated stubs, so the real ones can tip one more result over.
  await loop.preStep()
  const live = await state()
  await loop.fiber.dispose()
  await loop.mount()
  assert.deepEqual(await state(), live)
  for (const [i, { id, text }] of FILES.entries()) {
    const standing = live[0][i]
    assert.ok(withoutIdLine(standing) === text || (standing.includes(`#${id} · read`) && standing.length < 500))
    assert.equal(bodyOf(await run('context_recall', { id })).trimEnd(), text.trimEnd())
  }
  assert.doesNotMatch(live[0].join('\n'), /^#\w+ failed|^context_\w+ failed/m)
  await loop.stop()
}

test('every result can be recalled, and a reload changes nothing', () =>
  fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 30 }), (actions) => playOut(actions)),
    { seed: 1, numRuns: 20, endOnFailure: true },
  ))
