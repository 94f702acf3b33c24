// As much of a host as the plugin's listeners need, with one session whose log is kept in memory.
import { DEFAULTS } from '../config/index.js'
import { tallyOf } from '../stats/tally.js'
import { createStore } from '../store/originals.js'
import { mountRecall } from './recall-tool.js'
import { mountRelease } from './release.js'
import { createSessions } from './sessions.js'
import { createSources } from './sources.js'
import { schemaChars } from './stats.js'
import { mountTrimming } from './trimming.js'

/** @import { Runtime } from './plugin.js' */
/** @typedef {Awaited<ReturnType<typeof startStandIn>>} StandIn */

/** @param {Record<string, unknown>} services besides the tool registry */
function createContext(services) {
  /** @type {Record<string, Function[]>} */
  const listeners = {}
  const tools = new Map()
  const ctx = {
    logger: { info() {} },
    tools: { register: (/** @type {any} */ tool) => tools.set(tool.name, tool), get: tools.get.bind(tools) },
    get: (/** @type {string} */ name) => services[name],
    /** @type {(names: string[], use: Function) => void} */
    inject(names, use) {
      if (names.every((name) => name in ctx)) use(ctx)
    },
    /** @type {(event: string, listener: Function, options?: { prepend?: boolean }) => void} */
    on(event, listener, { prepend } = {}) {
      listeners[event] ??= []
      listeners[event][prepend ? 'unshift' : 'push'](listener)
    },
    /** @type {(event: string, ...args: unknown[]) => void} */
    emit(event, ...args) {
      for (const listener of listeners[event] ?? []) listener(...args)
    },
    /** @type {(event: string, args: unknown[], innermost: () => Promise<any>) => Promise<any>} */
    waterfall: (event, args, innermost) =>
      (listeners[event] ?? []).reduceRight((next, listener) => () => listener(...args, next), innermost)(),
  }
  return ctx
}

/**
 * Mounts the plugin, but for its counter files and page. What it saves goes where it would, so call this off the disk.
 * @param {{ home: string, settings: Runtime['profile'], header: any, onFault: Runtime['diagnostics']['fault'] }} options
 */
export async function startStandIn({ home, settings, header, onFault }) {
  /** @type {{ thresholdRatio?: number, headroomTokens?: number }} */
  const compaction = {}
  const ctx = createContext({ compaction: { config: compaction } })
  /** @type {Runtime} */
  const runtime = {
    home,
    profile: DEFAULTS,
    settings: () => settings,
    recentSettings: () => settings,
    diagnostics: { lastFailure: undefined, fault: onFault, note() {}, flush: async () => {} },
    store: createStore(home, () => settings, onFault),
    // What a log holds has passed the host's cap already.
    overflow: () => 0,
    lineage: async () => [header.id],
    sourceOf: createSources(ctx),
    unavailable: () => [],
    onSession() {},
    get sessions() {
      return sessions
    },
  }
  /** @type {Runtime['sessions']} */
  const sessions = createSessions(ctx, runtime)
  for (const mount of [mountTrimming, mountRecall, mountRelease]) mount(ctx, runtime)

  let seq = 0
  /** @type {unknown} */
  let requestHeader
  const session = {
    header: { id: header.id, version: header.version, cwd: header.cwd },
    events: [],
    requestHeader: () => requestHeader,
    get surface() {
      return { nodes: state.history.context.messages.map((message) => message.seq) }
    },
    /** @type {(type: string, data: any, placement?: { surfaceOp: unknown }) => void} */
    append(type, data, placement) {
      if (type === 'request/header') requestHeader = data.header
      ctx.emit('session/event', session, { type, seq: seq++, data, ...placement })
    },
  }
  /** @type {import('./sessions.js').SessionState} */
  const state = await sessions.of(session)
  const agent = { session }
  const tally = tallyOf(state)
  const offeredChars = schemaChars(ctx, agent)
  tally.offer(offeredChars)
  sessions.observe((_, change) => tally.add(change))
  return { ctx, agent, compaction, history: state.history, tally, schemaChars: offeredChars }
}
