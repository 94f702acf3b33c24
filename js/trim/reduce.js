// Plans a result and saves its original, so that the banner only ever claims a save that happened.
import { digest } from '../engine/index.js'
import { ID_CHARS } from '../history/marks.js'
import { cleanOnly, plan, untouched } from './index.js'

/** @import { Output } from './output.js' */
/**
 * @typedef {object} Destination where one session's originals go
 * @property {import('../store/originals.js').Store} store
 * @property {string} sessionId
 * @property {(where: string, error: unknown) => void} onFault
 * @property {(hash: string) => Promise<string>} [idFor] lengthens an id that would clash; without it, nothing recalls by id
 * @property {(text: string) => Promise<import('../store/originals.js').Reference | undefined>} [saveToHost]
 */
/** @typedef {Parameters<typeof plan>[1]} PlanOptions */
/** @typedef {Pick<import('../../lib.js').MetricsEvent, 'spillover' | 'cleanup' | 'cleanupDeleted'>} Saving */
/** @typedef {{ planned: ReturnType<typeof plan>, saving: Saving, originalChars: number, id?: string, hash?: string }} Reduced */

/** @type {Saving} */
export const NOT_SAVED = { spillover: 'none', cleanup: false, cleanupDeleted: 0 }

/**
 * Gives an original its id, and tries the preferred store, then the other. Undefined where it was not saved.
 * @param {Destination} destination
 * @param {{ text: string, bytes: Buffer, hash: string }} original
 * @param {PlanOptions['settings']['spillover']} limits
 * @returns {Promise<{ id: string, saving: Saving, locator: string, hint?: string } | undefined>}
 */
export async function saveOriginal(destination, { text, bytes, hash }, { store: preferred, maxFileBytes }) {
  if (bytes.length > maxFileBytes) return undefined
  const { store, sessionId, saveToHost, onFault } = destination
  const id = (await destination.idFor?.(hash)) ?? hash.slice(0, ID_CHARS)
  for (const spillover of /** @type {const} */ ([preferred, preferred === 'local' ? 'host' : 'local'])) {
    try {
      if (spillover === 'local') {
        const swept = await store.save(sessionId, id, bytes)
        return { id, saving: { spillover, ...swept }, locator: store.pathOf(sessionId, id) }
      }
      const reference = await saveToHost?.(text)
      if (!reference) continue
      await store.saveReference(sessionId, id, reference)
      return { id, saving: { ...NOT_SAVED, spillover }, ...reference }
    } catch (error) {
      onFault(`save-${spillover}`, error)
    }
  }
}

/**
 * A result that needs no saving is answered synchronously, with no I/O.
 * @param {{ received: Output, whole?: { restored: Output, withNotices: Output }, partial?: boolean }} source
 *   `whole` has the streams that the shell cut, restored; `partial` says that they could not be
 * @param {PlanOptions} options
 * @param {Destination} destination
 * @returns {Reduced | Promise<Reduced>}
 */
export function reduce({ received, whole, partial }, options, destination) {
  const { spillover } = options.settings
  const planUnsaved = () => plan(whole?.withNotices ?? received, options)
  const output = whole?.restored ?? received
  const { text } = output
  const originalChars = text.length
  if (!spillover.enabled) return { planned: planUnsaved(), saving: NOT_SAVED, originalChars }

  /** @type {{ bytes: Buffer, hash: string } | undefined} */
  let encoded
  function encode() {
    if (encoded) return encoded
    const bytes = Buffer.from(text)
    encoded = { bytes, hash: digest(bytes) }
    return encoded
  }
  /** @type {(id: string, locator: string, hint?: string) => any} */
  const wording = (id, locator, hint) => ({ id: destination.idFor && id, locator, hint, partial })
  const likelyId = () => encode().hash.slice(0, ID_CHARS)
  const likelyPath = () => destination.store.pathOf(destination.sessionId, likelyId())
  const planned = plan(output, { saved: () => wording(likelyId(), likelyPath()), ...options })
  if (planned.needsSaving) return saveAndConfirm()
  // What is dropped with no copy of ours is still in the shell's files, so their names stay.
  return { planned: whole && planned.omittedChars > 0 ? planUnsaved() : planned, saving: NOT_SAVED, originalChars }

  /** @returns {Promise<Reduced>} */
  async function saveAndConfirm() {
    const { bytes, hash } = encode()
    const expected = likelyPath()
    const saved = await saveOriginal(destination, { text, bytes, hash }, spillover)
    if (saved) {
      const { id, locator, hint, saving } = saved
      const confirmed = locator === expected ? planned : plan(output, { ...options, saved: wording(id, locator, hint) })
      return { planned: confirmed, saving, originalChars, id, hash }
    }
    const saving = { ...NOT_SAVED, spillover: /** @type {const} */ ('failed') }
    // Nothing may be dropped unsaved, unless the host would drop it anyway.
    const kept = planned.structuredSummary ? received.text : cleanOnly(received, options)
    if ((options.overflow?.(kept) ?? 0) > 1) return { planned: planUnsaved(), saving, originalChars }
    return {
      planned: { ...untouched(kept), reducer: kept === received.text ? 'none' : 'clean' },
      saving,
      originalChars,
    }
  }
}
