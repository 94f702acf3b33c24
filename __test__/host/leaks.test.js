import assert from 'node:assert/strict'
import { createHook } from 'node:async_hooks'
import { existsSync, readdirSync } from 'node:fs'
import { it } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')

it('keeps nothing after 10,000 results in 100 sessions, with reloads between', async () => {
  const config = { spillover: { maxFiles: 200 } }
  const { ctx, emit, mount } = await startCordis({ plugin: false })
  const { stdout: log } = buildLog({ steps: 200 })
  // Unlike `getActiveResourcesInfo`, this also sees timers and watchers that do not hold the process open.
  const pending = new Set()
  const hook = createHook({
    init: (id, type) => ['Timeout', 'FSEVENTWRAP', 'FILEHANDLE', 'WORKER'].includes(type) && pending.add(id),
    destroy: (id) => pending.delete(id),
  })

  async function settle() {
    for (let round = 0; round < 4; round++) {
      await setImmediate()
      collect()
    }
    const { heapUsed, arrayBuffers } = process.memoryUsage()
    const held = {
      listeners: Object.values(ctx.events._hooks).flat().length,
      processListeners: process.eventNames().reduce((sum, name) => sum + process.listenerCount(name), 0),
      files: existsSync('/proc/self/fd') ? readdirSync('/proc/self/fd').length : 0,
      tools: ctx.tools.schemas().length,
    }
    return { bytes: heapUsed + arrayBuffers, held }
  }

  async function runSession(id) {
    const extra = agentOf(id)
    const { session } = extra.agent
    for (let seq = 0; seq < 100; seq++) {
      const output = `${id} ${seq}\n${seq % 10 === 0 ? log : log.slice(0, seq % 10 === 1 ? 3000 : 1000)}`
      const { content, isError } = await emit('bash', output, {}, extra)
      assert.ok(!isError && textOf({ content }).length <= 10_000)
      const message = { role: 'user', content: [{ type: 'tool-result', toolCallId: `${seq}`, content }] }
      session.events.push({ type: 'tool/result', seq, surfaceOp: 'append', data: { message } })
      ctx.emit('session/event', session, session.events[seq])
    }
  }

  const marks = []
  let fiber
  for (let round = 0; round < 10; round++) {
    if (round === 9) hook.enable()
    fiber ??= await mount(config)
    for (let session = 0; session < 10; session++) await runSession(`session-${round}-${session}`)
    // Rounds 2 to 7 share one load, since a reload would hide what a running plugin holds on to.
    if (round < 2 || round > 6) {
      await fiber.dispose()
      fiber = undefined
    }
    marks.push(await settle())
  }
  hook.disable()

  assert.deepEqual(marks[9].held, marks[1].held)
  assert.equal(pending.size, 0)
  // Holding a round's sessions takes 1.7 MB. A running plugin may hold up to 16 whose counters are not yet written.
  const [whileLoaded, acrossLoads] = [marks[6].bytes - marks[2].bytes, marks[9].bytes - marks[1].bytes]
  assert.ok(whileLoaded < 4_000_000 && acrossLoads < 2_000_000, `grew by ${whileLoaded} and ${acrossLoads} bytes`)
})
