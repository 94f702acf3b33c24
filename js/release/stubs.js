// What stands in the context in place of a released result, and what that saves.
import { clean, passFeeds, snap } from '../engine/index.js'
import { argumentsOf, subjectOf } from '../history/calls.js'
import { AUTOMATIC_STUB_CLOSING, archiveStubOpening, RECALL_TOOL, withoutEnvelope } from '../history/marks.js'

/** @import { Checkpoint, Entry, Order } from '../history/types.js' */
/** @typedef {import('../config/index.js').Settings['checkpoint']} CheckpointSettings */
/** @typedef {{ path: string, bytes: Buffer, text: string }} ArchiveFile */

/** A usual archive stub, for decisions made before its file has a path. */
export const ARCHIVE_STUB_CHARS = 360
/** A usual stub of an automatic release, for decisions that are made too often to word one. */
const AUTOMATIC_STUB_CHARS = 130
const RECEIPT_CHARS = 400
const PREVIEW_CHARS = 120
const PREVIEW_REACH_CHARS = 4096
const SUBJECT_CHARS = 64
/** A banner or a gap's marker. */
const OUR_LINE = /^\[\.\.\. .* \.\.\.\]\r?$/gm

/** @param {string} text */
const flattened = (text) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim()

/** The start of a text, on one line. @param {string} text */
export function preview(text) {
  const flat = flattened(text.trimStart().slice(0, PREVIEW_REACH_CHARS))
  return flat.slice(0, snap(flat, PREVIEW_CHARS)).trimEnd()
}

/** The start of what a tool printed, without what we or the host put in front. @param {string} text */
export function outputPreview(text) {
  const start = withoutEnvelope(text).trimStart().slice(0, PREVIEW_REACH_CHARS)
  return preview(clean(start)[0].replace(OUR_LINE, ''))
}

/** A result by its call, like `bash npm test`. A long one keeps both ends: a path is told by its last part. @param {Entry} entry */
export function nameOf(entry) {
  const subject = flattened(subjectOf(argumentsOf(entry)))
  if (subject.length <= SUBJECT_CHARS) return flattened(`${entry.tool} ${subject}`)
  const [head, tail] = [SUBJECT_CHARS / 4, subject.length - (SUBJECT_CHARS * 3) / 4].map((at) => snap(subject, at))
  return `${flattened(entry.tool)} ${subject.slice(0, head)}…${subject.slice(tail)}`
}

/**
 * A result as lists and reminders give it.
 * @param {Entry} entry @param {Set<Entry>} [sources] those whose lines a later result left out, and so did not replace
 */
export function listed(entry, sources) {
  const note = sources?.has(entry) ? ' · a later result refers to its lines' : entry.superseded ? ' · superseded' : ''
  return `#${entry.id} · ${nameOf(entry)} · ${entry.currentChars} chars${note}`
}

/** @param {Entry} entry @param {ArchiveFile} file */
function archiveStub(entry, { path, bytes, text }) {
  const lines = passFeeds(bytes, Infinity)[0] + Number(!text.endsWith('\n'))
  const heading = `${archiveStubOpening(entry.id)}${entry.tool} · ${text.length} chars / ${lines} lines]`
  return `${heading}\nfile: ${path}\nfirst: ${outputPreview(text)}`
}

/** There can be hundreds of these, so it is one line. @param {Entry} entry */
const automaticStub = (entry) =>
  `${archiveStubOpening(entry.id)}${nameOf(entry)} · ${entry.chars} chars${AUTOMATIC_STUB_CLOSING}`

/** @param {Entry} entry @param {Checkpoint} checkpoint @param {CheckpointSettings} settings */
function checkpointStub(entry, checkpoint, { summaryTemplate }) {
  const recall = `${RECALL_TOOL} {"id":"${entry.id}"}`
  const index = `#${entry.id} · ${entry.tool} · ${entry.chars} chars: ${checkpoint.covered.get(entry)}\n${recall}`
  // One pass with a function: a conclusion may itself hold `$&` or a placeholder.
  return summaryTemplate.replace(/{{(checkpoint|index)}}/g, (_, name) => (name === 'index' ? index : checkpoint.id))
}

/** The host reads a command's outcome from its result's last line. @param {string} stub @param {Entry} entry */
const withStatus = (stub, { status }) => (status ? `${stub}\n${status.trim()}` : stub)

/** @param {Entry} entry @param {Order} order @param {ArchiveFile} file @param {CheckpointSettings} settings */
export function stubOf(entry, { checkpoint, auto }, file, settings) {
  if (checkpoint) return withStatus(checkpointStub(entry, checkpoint, settings), entry)
  return withStatus(auto ? automaticStub(entry) : archiveStub(entry, file), entry)
}

/** @param {Entry} entry */
export const automaticSavedChars = (entry) => entry.currentChars - AUTOMATIC_STUB_CHARS - entry.status.length

/** @param {Entry} entry @param {Pick<Order, 'checkpoint' | 'auto'>} order @param {CheckpointSettings} settings */
export function savedChars(entry, { checkpoint, auto }, settings) {
  if (checkpoint) return entry.chars - withStatus(checkpointStub(entry, checkpoint, settings), entry).length
  return auto ? automaticSavedChars(entry) : entry.currentChars - ARCHIVE_STUB_CHARS - entry.status.length
}

/** @param {Entry[]} entries @param {Checkpoint} checkpoint @param {CheckpointSettings} settings */
export const netSavedChars = (entries, checkpoint, settings) =>
  entries.reduce((sum, entry) => sum + savedChars(entry, { checkpoint }, settings), 0) -
  checkpoint.chars -
  RECEIPT_CHARS
