// Where recall finds a session's results: the store, then the archive, then the session's log.
import { digest } from '../engine/index.js'
import { argumentsOf, commandOf, READ_TOOL } from '../history/calls.js'
import { OWN_TOOLS } from '../history/marks.js'
import { nameOf } from '../release/stubs.js'
import { cleanOnly } from '../trim/index.js'
import { fileLinesOf } from './file-lines.js'
import { readOutput } from './output.js'
import { recallReleased } from './release.js'
import { originOf } from './tools.js'

const ESCAPE = 0x1b
const RETURN = 0x0d
const MAX_TYPOS = 2

/** @import { Entry } from '../history/types.js' */
/** @import { Text } from '../store/lines.js' */
/**
 * @typedef {object} Source
 * @property {Buffer} whole the result
 * @property {Text} text what its line numbers count: for a read, the file's lines
 * @property {boolean} isOriginal otherwise only the shortened result is left
 */

/** Whether one id is the other with a digit or two in a row wrong, left out or added. @type {(a: string, b: string) => boolean} */
function isNear(a, b) {
  let head = 0
  while (head < a.length && a[head] === b[head]) head++
  let tail = 0
  while (tail < a.length - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  return head + tail >= b.length - MAX_TYPOS
}

/**
 * @param {import('./plugin.js').Runtime} runtime
 * @param {any} session
 * @param {boolean} raw
 */
export async function openSources(runtime, session, raw) {
  const { store } = runtime
  const sessionIds = await runtime.lineage(session)
  const state = session ? await runtime.sessions.of(session) : undefined
  const entries = state?.history.entries ?? []
  const copiesOf = (/** @type {string} */ id) => state?.history.copiesOf(id) ?? []

  /** Cleaned as on arrival, which depended on the tool and the command. @type {(bytes: Buffer, entry?: Entry) => Buffer} */
  function asSeen(bytes, entry) {
    if (raw || !(bytes.includes(ESCAPE) || bytes.includes(RETURN))) return bytes
    const tool = entry?.tool ?? 'bash'
    const command = entry && commandOf(argumentsOf(entry))
    const request = { tool, origin: originOf(tool), command, settings: runtime.settings() }
    return Buffer.from(cleanOnly(readOutput(bytes.toString()), request))
  }

  /** @type {(id: string, bytes: Buffer) => Source} */
  function originalOf(id, bytes) {
    const [entry] = copiesOf(id)
    // Another tool may print a read, and its markers then count the result's lines.
    const file = entry && entry.tool !== READ_TOOL ? undefined : fileLinesOf(bytes)
    const whole = file || entry?.saved === false ? bytes : asSeen(bytes, entry)
    return { whole, text: file ?? { bytes: whole }, isOriginal: true }
  }

  /** @param {string} id @returns {Promise<Source | undefined>} */
  async function released(id) {
    const logged = session && (await recallReleased(runtime, session, id))
    if (logged === undefined) return undefined
    const bytes = Buffer.from(logged)
    return digest(bytes).startsWith(id) ? originalOf(id, bytes) : { whole: bytes, text: { bytes }, isOriginal: false }
  }

  /** @param {string} id */
  function unknown(id) {
    const near = entries.findLast((entry) => isNear(id, entry.id))
    const hint = near ? `Did you mean ${near.id} (${nameOf(near)})?` : 'Check it, or leave it out to search by pattern.'
    return `No saved result has the id ${id} in this session. ${hint}`
  }

  /** @param {Entry} entry @returns {Promise<Text | undefined>} */
  async function load({ id, saved, body }) {
    const bytes = saved ? await store.read(sessionIds, id) : Buffer.from(body)
    return (bytes ? originalOf(id, bytes) : await released(id))?.text
  }

  return {
    ledger: state?.ledger,

    /** The result that an id names, or what to tell the model instead. @param {string} id @returns {Promise<Source | string>} */
    async find(id) {
      const found = await store.find(id, sessionIds)
      if (found.state === 'found') return originalOf(id, found.bytes)
      if (found.state === 'elsewhere')
        return `${id} is in the host's store, at ${found.locator}. ${found.hint ?? ''}`.trim()
      const source = await released(id)
      if (source) return source
      const wasSaved = found.state === 'expired' || copiesOf(id).length > 0
      return wasSaved ? `The saved original of ${id} has expired, and cannot be recalled.` : unknown(id)
    },

    /**
     * The results of which the context lacks some part, newest first and each text once.
     * @param {number} from the position at which to start; 0 is the newest
     * @returns {import('../store/survey.js').Result[]}
     */
    outOfContext(from) {
      const newest = entries.flatMap((entry, index) => {
        const copies = copiesOf(entry.id)
        if (copies.at(-1) !== entry || OWN_TOOLS.includes(entry.tool) || (from > 0 && index >= from)) return []
        if (copies.some((copy) => copy.state === 'live' && !copy.saved)) return []
        const fullest = copies.find((copy) => !copy.saved) ?? entry
        return { id: entry.id, position: index + 1, name: () => nameOf(entry), load: () => load(fullest) }
      })
      return newest.reverse()
    },
  }
}
