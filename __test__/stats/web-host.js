// Starts the real `dsh --profile web` on loopback with this checkout linked, and opens it in the system's Chromium.
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { request } from 'node:http'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { chromium } from 'playwright-core'
import { dshPlugin, ROOT, spawnDsh, writePatch } from '../support/host.js'

/** Resolves once the host has printed its address. */
export async function startWeb({ home, patch, ...options }) {
  await dshPlugin(['add', `link:${ROOT}`], { home, profile: 'web' })
  const args = ['--profile', 'web', '--patch', writePatch(home, patch), '--port', '0', '--no-open']
  const child = spawnDsh(args, { home, timeoutMs: 600_000, ...options })
  const closed = once(child, 'close')
  const stderr = text(child.stderr)
  let url
  for await (const line of createInterface(child.stdout)) {
    url = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0]
    if (url) break
  }
  if (!url) throw new Error(`dsh ended without an address:\n${await stderr}`)
  child.stdout.resume()

  /** `node:http`, since `fetch` would not send a `Host` header of the test's choosing. */
  async function post(path, method, payload, headers) {
    const outgoing = request(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
    })
    outgoing.end(JSON.stringify({ type: 'client-request', rpcId: 'test', method, payload }))
    const [response] = await once(outgoing, 'response')
    return { status: response.statusCode, body: await text(response) }
  }
  async function valueFrom(path, method, payload = {}) {
    const { body } = await post(path, method, payload)
    const { result } = JSON.parse(body)
    if (!result.ok) throw new Error(result.error.message)
    return result.value
  }
  return {
    url,
    post: (endpoint, payload, headers) => post(`/pith/${endpoint}`, endpoint, payload, headers),
    call: (endpoint, payload) => valueFrom(`/pith/${endpoint}`, endpoint, payload),
    callHost: (method, payload) => valueFrom(`/api/${method}`, method, payload),
    stop: () => child.kill() && closed,
  }
}

export function launchChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync)
  if (!executablePath) throw new Error('The browser test needs Chromium on PATH; on Debian: apt-get install chromium')
  return chromium.launch({ executablePath })
}
