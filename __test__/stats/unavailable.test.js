// No release of DSH writes a log that the plugin does not know, so here its sessions and channels are stand-ins.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { agentOf, startCordis } from '../support/cordis.js'

test('status, the page and /pith say what this host cannot do, and why', async () => {
  const { agent } = agentOf('a', { version: 99 })
  let started
  const commands = []
  const answer = await new Promise((resolve) => {
    started = startCordis({
      before(ctx) {
        ctx.provide('sessions', { list: () => [agent.session] })
        ctx.provide('commands', { register: (definition) => commands.push(definition) })
        ctx.provide('connection', { rpc: { handle: (_, handler) => resolve(handler) } })
      },
    })
  })
  const host = await started
  const { unavailable, releaseOffReason: cause } = (await answer('status')).value
  assert.match(cause, /log format 99/)
  assert.deepEqual(unavailable, [{ feature: 'release', cause }])
  const [notice] = (await answer('page', { locale: 'en' })).value.notices
  assert.equal(notice.text, `Old results cannot be released: ${cause}`)
  await answer('language', { locale: 'zh' })
  assert.ok((await commands[0].handler({ agent, rawInput: '' })).text.startsWith(`无法释放旧结果：${cause}\n`))
  await host.stop()
})
