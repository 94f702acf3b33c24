// Drives the real DSH, with this checkout linked as a plugin, against a scripted model. Nothing leaves loopback.
//
// `drive`, `spawnDsh`, `dshPlugin` and `startWeb` (web.js) pick a host by these options, and install it on first use:
//   host: '0.2.1'    the default, `MAIN_HOST`; or '0.1.5' or '0.1.0', the other keys of `HOSTS`.
//   packaged: true   the makers' executable (0.1.5 and 0.2.1), in place of its unpacked tree on Node 24. It cannot boot
//                    the web profile or migrate a log.
// The wire format differs by host, so read a request with `toolResults`, `messagesOf` and `toolNames`.
// The newer hosts run commands under bubblewrap, which hides the temporary folder but for `cwd`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { HOST_PATH, installHost, NODE, ROOT } from './install.js'
import { conversation, messagesOf, startModel, toolResults } from './model.js'
import { scratch } from './scratch.js'

export { DSH_BIN, HOST_PACKAGES, HOST_PATH, HOSTS, importHost, installHost, MAIN_HOST, NODE, ROOT } from './install.js'
export { bash, call, conversation, messagesOf, startModel, together, toolNames, toolResults } from './model.js'
export { scratch }

/** These would reach the network, take a scripted turn, or (the last) refuse a test's plugin for having no version. */
const OFFLINE_ROWS = [
  'session-title-llm',
  'session-telemetry-otel',
  'web-search-deepseek',
  'plugin-package-inventory-deepseek',
]
/** No server can listen on port 0, so a host that is given no model reaches nobody. */
const NO_MODEL = 'http://127.0.0.1:0'

/** Starts `dsh` and returns the child process. `modelUrl` is that of `startModel`. */
export function spawnDsh(args, { host, packaged, home, cwd = home, modelUrl = NO_MODEL, env, timeoutMs = 180_000 }) {
  const { bin, executable } = installHost(host)
  const isInherited = ([key]) => key === 'DSH_PITH_ENGINE' || !/^(DSH_|DEEPSEEK_|NODE_TEST_|PATH$)/i.test(key)
  return spawn(packaged ? executable : NODE, packaged ? args : [bin, ...args], {
    cwd,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(isInherited)),
      PATH: HOST_PATH,
      DSH_HOME: home,
      DSH_AGENTS_HOME: join(home, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: modelUrl,
      DEEPSEEK_SEARCH_BASE_URL: modelUrl,
      DEEPSEEK_WEB_API_BASE_URL: modelUrl,
      ...env,
    },
  })
}

/** Waits for a child process: `{ code, signal, stdout, stderr }`. */
export async function finished(child) {
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return { code, signal, stdout, stderr }
}

/** Runs `dsh plugin`, as in `dshPlugin(['remove', 'dsh-pith'], { home })`, and throws if it fails. */
export async function dshPlugin(args, { profile = 'headless', ...options }) {
  const { code, stdout, stderr } = await finished(spawnDsh(['plugin', '--profile', profile, ...args], options))
  if (code !== 0) throw new Error(`dsh plugin ${args.join(' ')} failed:\n${stdout}${stderr}`)
}

/** Writes the offline rows and `rows` as a file for `--patch`, and returns its path. */
export function writePatch(home, rows = []) {
  const path = join(home, 'test.patch.yml')
  writeFileSync(path, JSON.stringify([...OFFLINE_ROWS.map((id) => ({ id, disabled: true })), ...rows]))
  return path
}

/** The ids of the stored sessions that a user started; a subagent's has no prefix. */
export const sessionIds = (home) =>
  readdirSync(join(home, 'sessions'), { recursive: true })
    .map((path) => basename(path))
    .filter((name) => name.startsWith('session-'))

function resumeRows(config) {
  const name = new URL('dsh/resume.js', import.meta.url).href
  return [{ id: 'headless-runner', disabled: true }, { insert: [{ id: 'resume', name, config }] }]
}

/**
 * Runs one headless prompt. Throws unless DSH exits 0 or `mayFail` is set.
 * - `script`: see `startModel`.
 * - `plugin`: what `dsh plugin add` installs in a home that has not run yet; `false` is stock DSH.
 * - `config`: the plugin's row. `patch`: more rows.
 * - `resume`: with an earlier run's `home` and `cwd`, continue its session (or the one with this id).
 * - `asOrphan`: with `resume`, continue in a fork that does not name its parent, as a user's is after 0.2.1-rc.3.
 * - `onSpawn(child)`: for killing the host.
 * Returns `{ requests, results (those of the last request), home, cwd, code, signal, stdout, stderr }`.
 */
export async function drive({
  script = [],
  plugin = `link:${ROOT}`,
  config,
  patch = [],
  task = 'Do the task.',
  home = scratch(),
  cwd = scratch(),
  resume = false,
  asOrphan = false,
  mayFail = false,
  onSpawn,
  ...options
}) {
  if (plugin && !existsSync(join(home, 'test.patch.yml'))) await dshPlugin(['add', plugin], { home, ...options })
  const rows = [
    ...(config ? [{ id: 'pith', config }] : []),
    ...(resume ? resumeRows({ sessionId: resume === true ? sessionIds(home)[0] : resume, task, asOrphan }) : []),
    ...patch,
  ]
  const model = await startModel(script)
  const args = ['--profile', 'headless', '--patch', writePatch(home, rows), task]
  const child = spawnDsh(args, { home, cwd, modelUrl: model.url, ...options })
  onSpawn?.(child)
  const outcome = await finished(child).finally(model.close)
  if (model.errors.length > 0) throw model.errors[0]
  if (outcome.code !== 0 && !mayFail)
    throw new Error(`dsh ended with ${outcome.code ?? outcome.signal}:\n${outcome.stderr}`)
  const { requests } = model
  return { requests, results: requests.length > 0 ? toolResults(requests.at(-1)) : [], home, cwd, ...outcome }
}

/**
 * `drive` with a generator for its script (see `conversation`). `children` has a generator for each subagent, by its
 * prompt, since 0.2 runs them beside their parent. `seen` is what the first returned, and `seenBy` what those did.
 */
export async function converse(turns, { children = {}, ...options }) {
  const seenBy = {}
  const scripts = Object.entries({ ...children, '': turns }).map(([prompt, each]) => ({
    prompt,
    answer: conversation(each, (value) => Object.assign(seenBy, { [prompt]: seenBy[prompt] ?? value })),
  }))
  function script(request) {
    const said = messagesOf(request).filter(({ role }) => role === 'user')
    return scripts.find(({ prompt }) => said.some(({ text }) => text.startsWith(prompt))).answer(request)
  }
  return { ...(await drive({ ...options, script })), seen: seenBy[''], seenBy }
}
