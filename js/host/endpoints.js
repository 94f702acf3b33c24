// The Settings page's endpoints. They are served only through the host's guarded channels: a plain
// `webServer` route would answer any origin.
import { readSettingsFile, updateSettingsFile } from '../config/file.js'
import { isRecord, KEYS, settingAt } from '../config/index.js'
import { buildPage } from '../panel/page.js'
import { buildRecent } from '../panel/recent.js'
import { languageOf } from '../stats/words.js'
import { followRecentSessions } from './recent-sessions.js'
import { statusOf } from './status.js'
import { createViewer } from './viewer.js'

const MAX_WRITE_BYTES = 4096

/** @import { Runtime } from './plugin.js' */

/** @type {(message: string, path?: string[]) => import('../config/index.js').Issue} */
const issue = (message, path = []) => ({ path, message })

/** A page must not be able to choose what the host reads, writes or sweeps. @param {any} patch */
function refusals(patch) {
  if (!isRecord(patch)) return [issue('the settings must be a JSON object')]
  if (Buffer.byteLength(JSON.stringify(patch)) > MAX_WRITE_BYTES) return [issue('a settings write takes at most 4 KB')]
  return KEYS.filter(({ type }) => type === 'path' || type === 'paths')
    .filter(({ key }) => settingAt(patch, key) !== undefined || patch[key.split('.')[0]] === null)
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

/** Where the file cannot be read, status says why. @param {string} home */
function writtenSettings(home) {
  try {
    return readSettingsFile(home)
  } catch {
    return {}
  }
}

/**
 * @param {any} ctx a context that has `connection`
 * @param {Runtime} runtime
 * @param {(locale: string) => void} onLocale
 */
export function serveEndpoints(ctx, runtime, onLocale) {
  const { home, profile, stats } = runtime
  const recentSessions = followRecentSessions(ctx, runtime)
  /** @type {Record<string, (payload: any) => unknown>} */
  const endpoints = {
    status: () => statusOf(runtime),
    stats: ({ rebuild }) => stats.all(rebuild === true),
    config: async (patch) => ({ issues: await writeSettings(home, patch) }),
    async page({ locale, rebuild }) {
      const report = await stats.all(rebuild === true)
      const status = statusOf(runtime)
      const layers = { settings: status.settings, profile, file: writtenSettings(home) }
      return buildPage(languageOf(locale), status, report, layers)
    },
    recent: async ({ locale, session }) => buildRecent(await recentSessions(), session, languageOf(locale)),
    ...createViewer(runtime.store, recentSessions),
    language({ locale }) {
      onLocale(languageOf(locale))
      return {}
    },
  }

  /** @type {(message: string) => unknown} */
  const failure = (message) => ({ ok: false, error: { code: 'internal', message, details: {} } })

  /** @type {(name: string, payload: unknown) => Promise<unknown>} */
  async function answer(name, payload) {
    if (!Object.hasOwn(endpoints, name)) return failure(`the endpoints are ${Object.keys(endpoints).join(', ')}`)
    try {
      return { ok: true, value: await endpoints[name](payload ?? {}) }
    } catch (error) {
      runtime.diagnostics.fault('endpoint', error)
      return failure(/** @type {Error} */ (error).message)
    }
  }

  const { connection } = ctx
  if (!connection.fetch?.register) return void connection.rpc.handle('/pith', answer, { authority: 'loopback' })
  // From 0.1.5 on a plugin gets routes behind the host's login. They keep the envelope that the page's client speaks.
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
