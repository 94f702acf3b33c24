// Answers the page's viewer, which names a result by its session and id, and never by a path.
import { stripAnsi } from '../engine/index.js'
import { placesOf, windowFor } from '../panel/windows.js'
import { PAGE_WORDS } from '../panel/words.js'
import { number } from '../stats/present.js'
import { languageOf } from '../stats/words.js'
import { lastLineOf } from '../store/lines.js'

/** @import { RecentSessions } from './recent-sessions.js' */

const ESCAPE = 0x1b
const KEEP_MS = 60_000
const MAX_SEARCH_CHARS = 200

/** @type {(found: import('../store/originals.js').Lookup, words: typeof PAGE_WORDS.en.original) => string} */
export const whyMissing = (found, words) =>
  found.state === 'elsewhere'
    ? words.elsewhere(found.locator)
    : words[found.state === 'found' ? 'unknown' : found.state]

/** @param {import('../store/originals.js').Store} store @param {() => Promise<RecentSessions>} recentSessions */
export function createViewer(store, recentSessions) {
  /** The original last opened, since paging and searching ask for it again and again. @type {{ key: string, bytes: Buffer, lastLine: number } | undefined} */
  let kept
  const forget = setTimeout(() => {
    kept = undefined
  }, KEEP_MS).unref()

  /** @param {any} request @returns {Promise<NonNullable<typeof kept> | string>} the original, or why there is none */
  async function open({ session, id, locale }) {
    const key = JSON.stringify([session, id])
    forget.refresh()
    if (kept?.key === key) return kept
    const found = await store.find(String(id), [String(session)])
    if (found.state !== 'found') return whyMissing(found, PAGE_WORDS[languageOf(locale)].original)
    const bytes = found.bytes.includes(ESCAPE) ? Buffer.from(stripAnsi(found.bytes.toString())) : found.bytes
    kept = { key, bytes, lastLine: lastLineOf({ bytes }) }
    return kept
  }

  return {
    /** What the model saw. @param {any} request */
    async result({ session, id, seq, locale }) {
      const words = PAGE_WORDS[languageOf(locale)].original
      const listed = (await recentSessions()).sessions.find((one) => one.id === session)?.results
      const result = listed?.find((one) => one.id === id && one.seq === seq)
      if (!result) return { missing: words.unlisted }
      kept = undefined
      return { seen: result.body, hidden: result.hidden ?? [], note: result.hidden ? undefined : words.unmarked }
    },
    /** @param {any} request */
    async original(request) {
      const original = await open(request)
      if (typeof original === 'string') return { missing: original }
      const window = windowFor(original.bytes, request)
      const numbers = [window.firstLine, window.firstLine + window.lines.length - 1, original.lastLine].map(number)
      const extent = PAGE_WORDS[languageOf(request.locale)].original.lines(...numbers)
      return { ...window, size: original.bytes.length, extent }
    },
    /** @param {any} request */
    async search(request) {
      const original = await open(request)
      if (typeof original === 'string') return { missing: original }
      return placesOf(original.bytes, String(request.text).slice(0, MAX_SEARCH_CHARS).toWellFormed())
    },
  }
}
