// Joins js/release/ to the host: the two tools, the work before each request, and recall of released results.
import { runArchive } from '../release/archive.js'
import { readArchive, writeArchive } from '../release/archive-files.js'
import { releaseDue, retireSpentReminders } from '../release/batch.js'
import { runCheckpoint } from '../release/checkpoint.js'
import { dueReminder } from '../release/reminder.js'
import { ARCHIVE, CHECKPOINT } from '../release/schemas.js'
import { TEXT_OUTPUT } from './blocks.js'
import { compactionLimit, tokensOverLimit } from './compaction.js'
import { reminderMessage, replaceResult, retireReminder, whyReadOnly } from './edits.js'

/** @import { LiveSession } from '../release/batch.js' */
/** @import { Runtime } from './plugin.js' */

const TOOLS = /** @type {const} */ ([
  { kind: 'archive', schema: ARCHIVE, run: runArchive },
  { kind: 'checkpoint', schema: CHECKPOINT, run: runCheckpoint },
])

const ONLY_TRIMMED = '[The untrimmed original is no longer stored. This is the trimmed result, numbered afresh.]\n'

/** The first sound archive file of this session or of one it was forked from. @param {Runtime} runtime @param {any} session @param {string} id */
async function findArchive(runtime, session, id) {
  for (const sessionId of await runtime.lineage(session)) {
    const directory = runtime.sessions.archiveDirectory({ ...session.header, id: sessionId })
    const bytes = await readArchive(directory, id).catch((error) => runtime.diagnostics.fault('recall', error))
    if (bytes) return bytes
  }
}

/**
 * A result's text from its archive file, or else from the session's log.
 * @param {Runtime} runtime @param {any} session @param {string} id
 * @returns {Promise<string | undefined>}
 */
export async function recallReleased(runtime, session, id) {
  const { history } = await runtime.sessions.of(session)
  const copies = history.copiesOf(id)
  if (copies.length === 0) return undefined
  const bytes = await findArchive(runtime, session, id)
  if (bytes) return bytes.toString()
  const { body, saved } = copies.find((entry) => !entry.saved) ?? copies[0]
  if (saved) return copies.some((entry) => entry.state === 'live') ? undefined : ONLY_TRIMMED + body
  if (copies.some((entry) => entry.state === 'released')) {
    const rebuilt = writeArchive(runtime.sessions.archiveDirectory(session.header), id, Buffer.from(body))
    await rebuilt.catch((error) => runtime.diagnostics.fault('recall', error))
  }
  return body
}

/** @param {any} ctx @param {Runtime} runtime @param {any} agent @returns {Promise<LiveSession>} */
async function liveSessionOf(ctx, runtime, agent) {
  const { session } = agent
  const { id, history, ledger } = await runtime.sessions.of(session)
  const settings = runtime.settings()
  // Whatever pith.json says, a feature is off for an agent that was not given its tool.
  const offered = (/** @type {{ name: string }} */ { name }) => ctx.tools.get(name, agent) !== undefined
  return {
    id,
    history,
    settings: {
      ...settings,
      archive: { ...settings.archive, enabled: settings.archive.enabled && offered(ARCHIVE) },
      checkpoint: { ...settings.checkpoint, enabled: settings.checkpoint.enabled && offered(CHECKPOINT) },
    },
    limitTokens: compactionLimit(ctx, agent, history),
    directory: () => runtime.sessions.archiveDirectory(session.header),
    original: async (entry) =>
      entry.saved
        ? ((await runtime.store.read(await runtime.lineage(session), entry.id)) ??
          findArchive(runtime, session, entry.id))
        : undefined,
    replaceResult: (message, stub) => replaceResult(ctx, session, message, stub),
    retireReminder: (message) => retireReminder(ctx, session, message, history.provider),
    record(decision) {
      ledger.append({ type: 'release', ...decision })
      runtime.diagnostics.note({ type: 'release', ...decision })
    },
    fault: (error) => runtime.diagnostics.fault('release', error),
    statistics: async () => JSON.stringify(await runtime.stats.of(session)),
  }
}

/** @param {any} ctx @param {Runtime} runtime @param {(typeof TOOLS)[number]} tool */
function registerTool(ctx, runtime, { kind, schema, run }) {
  ctx.tools.register({
    ...schema,
    output: TEXT_OUTPUT,
    async execute(/** @type {unknown} */ args, /** @type {any} */ exec) {
      const session = exec.agent?.session
      if (!session) return 'There is no session here, so there is nothing to release.'
      try {
        const live = await liveSessionOf(ctx, runtime, exec.agent)
        const off = !live.settings.enabled || !live.settings[kind].enabled
        const refusal = off ? `${schema.name} is switched off` : whyReadOnly(session)
        return refusal ? `Nothing can be released: ${refusal}. Carry on without it.` : await run(live, args ?? {})
      } catch (error) {
        runtime.diagnostics.fault(kind, error)
        return `${schema.name} failed (${error}). Nothing is lost; carry on without it.`
      }
    },
  })
}

/**
 * With no message to send, the host ends the turn at its first step or where a listener has withdrawn what
 * was waiting. A reminder there would be the cause of a request.
 * @param {any} step @param {any} decision
 */
const makesRequest = ({ step, messages, signal }, decision) =>
  decision.kind === 'enter' && !signal?.aborted && (decision.messages.length > 0 || (step > 1 && messages.length === 0))

/** @param {any} ctx @param {Runtime} runtime */
export function mountRelease(ctx, runtime) {
  const tools = TOOLS.filter(({ kind }) => runtime.profile.enabled && runtime.profile[kind].enabled)
  if (tools.length === 0) return
  for (const tool of tools) registerTool(ctx, runtime, tool)

  /** A throw would end the turn. @template T @param {() => Promise<T>} work */
  const guarded = (work) => work().catch((error) => void runtime.diagnostics.fault('release', error))

  /** @param {any} step @param {() => Promise<any>} next the host's pruning and compaction are among what it runs */
  async function beforeRequest(step, next) {
    const { agent, signal } = step
    const live = await guarded(async () => {
      if (signal?.aborted || whyReadOnly(agent.session)) return undefined
      const live = await liveSessionOf(ctx, runtime, agent)
      if (!live.settings.enabled) return undefined
      const usedTokens = tokensOverLimit(ctx, agent.session, live)
      if (usedTokens) await releaseDue(live, { usedTokens })
      return live
    })
    const decision = await next()
    const reminded = await guarded(async () => {
      if (!live || !makesRequest(step, decision)) return undefined
      await releaseDue(live)
      retireSpentReminders(live)
      const reminder = dueReminder(live.history, live.settings)
      return reminder && { ...decision, messages: [...decision.messages, reminderMessage(agent.session, reminder)] }
    })
    return reminded ?? decision
  }
  ctx.on('agent/pre-step', beforeRequest, { prepend: true })
}
