// Starts the real `dsh --profile web` on loopback, with this checkout linked, and calls it as its own page would.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { dshPlugin, MAIN_HOST, ROOT, spawnDsh, writePatch } from './host.js'

async function addressOf(child) {
  const stderr = text(child.stderr)
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\/\/127\.0\.0\.1:\d+\S*/.exec(line)
    if (address) return new URL(address[0])
  }
  throw new Error(`dsh ended without an address:\n${await stderr}`)
}

/**
 * Takes `spawnDsh`'s options and `patch`, and resolves once the host listens. It gives:
 * - `url`, which also logs a browser in, and `stop()`.
 * - `call(endpoint, payload)`: the value of one of the plugin's endpoints. `post(endpoint, payload, headers)` gives
 *   `{ status, body }` instead, and `get(path)` does so for any path. The header `cookie: ''` leaves the login out.
 * - `createSession({ cwd, agentPreset })` and `fork(sessionId)`: a session's id. `prompt(sessionId, text)` starts a turn.
 */
export async function startWeb({ host = MAIN_HOST, home, patch, ...options }) {
  await dshPlugin(['add', `link:${ROOT}`], { host, home, profile: 'web' })
  const args = ['--profile', 'web', '--patch', writePatch(home, patch), '--port', '0', '--no-open']
  const child = spawnDsh(args, { host, home, timeoutMs: 600_000, ...options })
  const closed = once(child, 'close')
  const url = await addressOf(child)
  child.stdout.resume()
  const hasLogin = url.searchParams.has('token')
  const login = hasLogin && (await fetch(url, { redirect: 'manual' }))
  const cookie = login ? login.headers.get('set-cookie').split(';')[0] : ''

  /** `node:http`, since `fetch` would not send a `Host` header of the test's choosing. */
  async function send(method, path, headers, body) {
    const outgoing = request(url.origin + path, { method, headers: { cookie, ...headers } })
    const [response] = await once(outgoing.end(body), 'response')
    return { status: response.statusCode, body: await text(response) }
  }
  function rpc(channel, method, payload = {}, headers = {}) {
    const body = JSON.stringify({ type: 'client-request', rpcId: 'test', method, payload })
    return send('POST', `${channel}/${method}`, { 'content-type': 'application/json', ...headers }, body)
  }
  function valueIn({ status, body }) {
    if (status !== 200) throw new Error(`HTTP ${status}: ${body}`)
    const { result } = JSON.parse(body)
    if (!result.ok) throw new Error(result.error.message)
    return result.value
  }
  const post = (endpoint, ...rest) =>
    hasLogin ? rpc('/api', `pith/${endpoint}`, ...rest) : rpc('/pith', endpoint, ...rest)
  const session = (method, request) =>
    (hasLogin
      ? rpc('/api', `session/${method}`, { args: { request } })
      : rpc('/api', `session.${method}`, request)
    ).then(valueIn)

  return {
    url: url.href,
    get: (path) => send('GET', path),
    post,
    call: (endpoint, payload) => post(endpoint, payload).then(valueIn),
    createSession: async (request) => (await session('create', request)).sessionId,
    fork: async (sessionId) => (await session('fork', { sessionId })).sessionId,
    prompt: (sessionId, text) =>
      session('prompt', {
        ...(hasLogin && { requestId: randomUUID() }),
        sessionId,
        mode: 'queue',
        content: [{ type: 'text', text }],
      }),
    stop: () => child.kill() && closed,
  }
}
