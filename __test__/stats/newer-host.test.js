// DSH 0.2 and better-sidebar cannot run here, so their services are stand-ins shaped after their source. The
// plugin, its routes and the page's script are the real ones.
import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { runInNewContext } from 'node:vm'
import { startCordis } from '../support/cordis.js'

const routes = new Map()
const registrations = new EventEmitter()
const mounted = once(registrations, 'route')
function register(route) {
  routes.set(route.path, route)
  registrations.emit('route')
  return () => routes.delete(route.path)
}
const host = await startCordis({
  before(ctx) {
    ctx.provide('connection', { fetch: { register }, rpc: { handle: () => assert.fail('0.2 throws here') } })
    ctx.provide('sessions', { list: () => [{ header: { version: 99 } }] })
  },
})
await mounted
after(host.stop)

const post = (path, body, type = 'application/json') =>
  routes
    .get(path)
    .fetch(new Request(`http://127.0.0.1${path}`, { method: 'POST', body, headers: { 'content-type': type } }))

async function rpcCall(channel, method, payload) {
  if (!routes.has(`${channel}/${method}`)) throw new Error('HTTP 404')
  const reply = await (await post(`${channel}/${method}`, JSON.stringify({ rpcId: 'one', method, payload }))).json()
  assert.deepEqual([reply.type, reply.rpcId], ['server-response', 'one'])
  return reply.result
}

function loadClient() {
  const react = { createElement: (_, props) => props, useSyncExternalStore: (_, read) => read() }
  const seats = {}
  const ctx = {
    connection: { rpc: { call: rpcCall } },
    locale: { getSnapshot: () => ({ active: 'zh' }) },
    slots: { inject: (_, run) => run(), register: (_, component) => Object.assign(seats, { component }) },
    betterSidebar: { registerTab: (tab) => Object.assign(seats, { tab }) },
    inject: (_, run) => run(ctx),
    effect: (run) => run(),
  }
  const window = { __ModuleLoader__: { load: ({ factory }) => factory(() => react).apply(ctx) } }
  runInNewContext(readFileSync(new URL('../../js/panel/client.js', import.meta.url), 'utf8'), { window })
  return seats
}

test('the page finds the routes behind the login, and is also a sidebar tab', async () => {
  const { component, tab } = loadClient()
  assert.deepEqual({ ...tab }, { id: 'pith', title: 'Pith', single: true, component })
  const { call, locale } = component()
  assert.equal((await call('page', { locale })).sections[0].title, '还没有工具结果')
  assert.deepEqual(await call('config', { headChars: 7 }), { issues: [] })
  assert.deepEqual(JSON.parse(readFileSync(join(host.home, 'pith.json'))), { headChars: 7 })
})

test('status says why nothing is released from a log of an unknown format', async () => {
  assert.match((await rpcCall('/api', 'pith/status')).value.releaseOffReason, /log format 99/)
})

test('a body that is not JSON is refused, and the routes go with the plugin', async () => {
  const write = JSON.stringify({ payload: { headChars: 8 } })
  for (const [body, type] of [['{'], ['null'], [write, 'text/plain']])
    assert.equal((await post('/api/pith/config', body, type)).status, 400)
  await host.fiber.dispose()
  assert.equal(routes.size, 0)
})
