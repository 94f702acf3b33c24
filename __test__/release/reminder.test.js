// When the reminder speaks, and what becomes of it.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { startLoop } from './support/loop.js'
import { idOf, sourceOf, submission } from './support/task.js'

/** A session with one result that is ripe, and worth releasing, at its 24th request. */
async function ripening(t, options) {
  const loop = await startLoop(options)
  t.after(loop.stop)
  await loop.wait(19)
  const id = idOf(await loop.step('read', {}, sourceOf('alpha', 900)))
  await loop.wait(3)
  return { ...loop, id }
}

test('it is not repeated for the same candidates, only once there is as much again', async (t) => {
  const loop = await ripening(t)
  await loop.wait(10)
  await loop.step('read', {}, sourceOf('beta', 200))
  await loop.wait(10)
  assert.deepEqual(
    loop.notices.map(({ step }) => step),
    [24],
  )
  await loop.step('read', {}, sourceOf('gamma', 900))
  await loop.wait(4)
  assert.equal(loop.notices.length, 2)
})

test('it comes above noticeChars too, and offers only the tools that there are', async (t) => {
  const loop = await ripening(t, { config: { archive: { noticeChars: 30_000 }, checkpoint: { enabled: false } } })
  await loop.wait(1)
  assert.match(loop.notices[0].text, new RegExp(`context_archive.*\n#${loop.id} `))
  assert.doesNotMatch(loop.notices[0].text, /context_checkpoint/)
})

test('it is silent when switched off, when results go unasked, and where acting would not pay back', async (t) => {
  const off = await ripening(t, { config: { archive: { nudge: false } } })
  const automatic = await startLoop({ config: { release: { auto: 'payback' } } })
  t.after(automatic.stop)
  await automatic.wait(19)
  await automatic.step('read', { file_path: 'alpha.js' }, sourceOf('alpha', 900))
  const buried = await startLoop()
  t.after(buried.stop)
  await buried.step('read', {}, sourceOf('alpha', 900))
  await buried.step('skill', {}, sourceOf('rules', 1500))
  for (const loop of [off, automatic, buried]) {
    await loop.wait(10)
    assert.deepEqual(loop.notices, [])
  }
})

test('it does not ask for a tool that the model was not given', async (t) => {
  const loop = await ripening(t, { config: { checkpoint: { enabled: false } } })
  writeFileSync(join(loop.home, 'pith.json'), '{ "checkpoint": { "enabled": true } }')
  await loop.wait(3)
  assert.deepEqual(loop.notices, [])
})

test('it never causes a request', async (t) => {
  const loop = await ripening(t)
  assert.deepEqual((await loop.preStep({ step: 1 })).messages, [])
  assert.deepEqual((await loop.preStep({ messages: ['withdrawn by another listener'] })).messages, [])
  assert.equal((await loop.preStep()).messages.length, 1)
})

test('it backs off 2, 4 and at most 8 times after the same rejection', async (t) => {
  const waits = []
  for (const rejections of [1, 2, 3, 4]) {
    const loop = await startLoop()
    t.after(loop.stop)
    for (let i = 0; i < rejections; i++) await loop.step('context_checkpoint', submission([]))
    await loop.step('read', {}, sourceOf('alpha', 1500))
    await loop.wait(50)
    waits.push(loop.notices[0].step - 1 - rejections)
  }
  assert.deepEqual(waits, [12, 24, 48, 48])
})
