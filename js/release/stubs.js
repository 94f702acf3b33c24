// What stands in the context in place of a released result, and what that saves.
import { passFeeds, snap } from '../engine/index.js'
import { archiveStubOpening } from '../history/marks.js'

/** @import { Checkpoint, Entry } from '../history/types.js' */
/** @typedef {import('../config/index.js').Settings['checkpoint']} CheckpointSettings */

/** A usual archive stub, for decisions made before its file has a path. */
export const ARCHIVE_STUB_CHARS = 360
const RECEIPT_CHARS = 400
const PREVIEW_CHARS = 120
const PREVIEW_REACH_CHARS = 4096

/** The start of a text, on one line. @param {string} text */
export function preview(text) {
  const flat = text
    .trimStart()
    .slice(0, PREVIEW_REACH_CHARS)
    .replace(/[\s\p{Cc}]+/gu, ' ')
  return (flat.length > PREVIEW_CHARS ? flat.slice(0, snap(flat, PREVIEW_CHARS)) : flat).trim()
}

/** The host reads a command's outcome from its result's last line. @param {string} stub @param {Entry} entry */
const withStatus = (stub, { status }) => (status ? `${stub}\n${status.trim()}` : stub)

/** @param {Entry} entry @param {{ path: string, bytes: Buffer, text: string }} file */
export function archiveStub(entry, { path, bytes, text }) {
  const lines = passFeeds(bytes, Infinity)[0] + Number(!text.endsWith('\n'))
  const heading = `${archiveStubOpening(entry.id)}${entry.tool} · ${text.length} chars / ${lines} lines]`
  return withStatus(`${heading}\nfile: ${path}\nfirst: ${preview(entry.body)}`, entry)
}

/** @param {Entry} entry @param {Checkpoint} checkpoint @param {CheckpointSettings} settings */
export function checkpointStub(entry, checkpoint, { summaryTemplate }) {
  const recall = `context_recall {"id":"${entry.id}"}`
  const index = `#${entry.id} · ${entry.tool} · ${entry.chars} chars: ${checkpoint.covered.get(entry)}\n${recall}`
  // One pass with a function: a conclusion may itself hold `$&` or a placeholder.
  const stub = summaryTemplate.replace(/{{(checkpoint|index)}}/g, (_, name) =>
    name === 'index' ? index : checkpoint.id,
  )
  return withStatus(stub, entry)
}

/** @param {Entry} entry @param {Checkpoint | undefined} checkpoint @param {CheckpointSettings} settings */
export const savedChars = (entry, checkpoint, settings) =>
  checkpoint
    ? entry.chars - checkpointStub(entry, checkpoint, settings).length
    : entry.currentChars - ARCHIVE_STUB_CHARS - entry.status.length

/** @param {Entry[]} entries @param {Checkpoint} checkpoint @param {CheckpointSettings} settings */
export const netSavedChars = (entries, checkpoint, settings) =>
  entries.reduce((sum, entry) => sum + savedChars(entry, checkpoint, settings), 0) - checkpoint.chars - RECEIPT_CHARS
