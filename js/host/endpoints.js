// The Settings page's endpoints. They are served only through the host's guarded channels: a plain
// `webServer` route would answer any origin.
import { updateSettingsFile } from '../config/file.js'
import { isRecord, KEYS, settingAt } from '../config/index.js'
import { engine, fallbackReason } from '../engine/index.js'
import { buildPage } from '../panel/page.js'
import { whyReadOnly } from './edits.js'
import { readManifest } from './installed-version.js'

const MAX_WRITE_BYTES = 4096

/** @import { Runtime } from './plugin.js' */
/** @typedef {ReturnType<typeof statusOf>} Status */

/** @type {(message: string, path?: string[]) => import('../config/index.js').Issue} */
const issue = (message, path = []) => ({ path, message })

/** A page must not be able to choose what the host reads, writes or sweeps. @param {any} patch */
function refusals(patch) {
  if (!isRecord(patch)) return [issue('the settings must be a JSON object')]
  if (Buffer.byteLength(JSON.stringify(patch)) > MAX_WRITE_BYTES) return [issue('a settings write takes at most 4 KB')]
  return KEYS.filter(({ type }) => type === 'path' || type === 'paths')
    .filter(({ key }) => settingAt(patch, key) !== undefined)
    .map(({ key }) => issue(`${key} names a path, so it can be set only in pith.json or the profile`, key.split('.')))
}

/** @param {string} home @param {unknown} patch */
async function writeSettings(home, patch) {
  const refused = refusals(patch)
  if (refused.length > 0) return refused
  return updateSettingsFile(home, patch).then(
    () => [],
    (error) => error.issues ?? [issue(error.message)],
  )
}

/** @param {any} ctx @param {Runtime} runtime */
const statusOf = (ctx, runtime) => ({
  version: readManifest().version,
  engine,
  fallbackReason,
  /** @type {string | undefined} */
  releaseOffReason: ctx.get('sessions')?.list().map(whyReadOnly).find(Boolean),
  settings: runtime.settings(),
  lastFailure: runtime.diagnostics.lastFailure,
})

/** @param {any} ctx a context that has `connection` @param {Runtime} runtime */
export function serveEndpoints(ctx, runtime) {
  /** @type {Record<string, (payload: any) => unknown>} */
  const endpoints = {
    status: () => statusOf(ctx, runtime),
    stats: (payload) => runtime.stats.all(payload?.rebuild === true),
    config: async (patch) => ({ issues: await writeSettings(runtime.home, patch) }),
    async page(payload) {
      const report = await runtime.stats.all(payload?.rebuild === true)
      return buildPage(payload?.locale, statusOf(ctx, runtime), report)
    },
  }

  /** @type {(message: string) => unknown} */
  const failure = (message) => ({ ok: false, error: { code: 'internal', message, details: {} } })

  /** @type {(name: string, payload: unknown) => Promise<unknown>} */
  async function answer(name, payload) {
    if (!Object.hasOwn(endpoints, name)) return failure(`the endpoints are ${Object.keys(endpoints).join(', ')}`)
    try {
      return { ok: true, value: await endpoints[name](payload) }
    } catch (error) {
      runtime.diagnostics.fault('endpoint', error)
      return failure(/** @type {Error} */ (error).message)
    }
  }

  const { connection } = ctx
  if (!connection.fetch?.register) return void connection.rpc.handle('/pith', answer, { authority: 'loopback' })
  // From 0.2 on a plugin gets routes behind the host's login. They keep the envelope that the page's client speaks.
  for (const name of Object.keys(endpoints)) {
    const fetch = async (/** @type {Request} */ request) => {
      const isJson = request.headers.get('content-type')?.startsWith('application/json')
      const call = isJson && (await request.json().catch(() => undefined))
      if (!isRecord(call))
        return new Response('the body must be a JSON object, sent as application/json', { status: 400 })
      return Response.json({ type: 'server-response', rpcId: call.rpcId, result: await answer(name, call.payload) })
    }
    ctx.effect(() =>
      connection.fetch.register({ path: `/api/pith/${name}`, methods: ['POST'], requestBody: 'buffered', fetch }),
    )
  }
}
