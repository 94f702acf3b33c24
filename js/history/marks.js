// The texts of ours that are read back from the log, each written and parsed side by side. Stored sessions
// hold them, so they may be added to but never reworded.

export const ARCHIVE_TOOL = 'context_archive'
export const CHECKPOINT_TOOL = 'context_checkpoint'
export const RECALL_TOOL = 'context_recall'
export const OWN_TOOLS = [RECALL_TOOL, ARCHIVE_TOOL, CHECKPOINT_TOOL]

/** An id is this much of a digest, unless that would clash. */
export const ID_CHARS = 8
/** The ledger knows a logged text by this much of its digest. */
export const DELIVERED_CHARS = 16

/** @param {string} id */
export const idLine = (id) => `[#${id}]\n`

/**
 * The id line comes first, except in a file that was read: the web chat draws its card only where the text
 * opens with this envelope.
 * @param {string} text
 */
const idLineOffset = (text) => /^<path>[^\n]*<\/path>\n<type>file<\/type>\n<content>\n/.exec(text)?.[0].length ?? 0

/** @param {string} text */
export const withoutEnvelope = (text) => text.slice(idLineOffset(text))

/** @param {string} id @param {string} text */
export function withIdLine(id, text) {
  const at = idLineOffset(text)
  return text.slice(0, at) + idLine(id) + text.slice(at)
}
/** @param {string} id @param {string} text */
export const withoutIdLine = (id, text) => text.replace(idLine(id), '')
/** @param {string} text @returns {string | undefined} the id that its id line claims */
export const claimedId = (text) => /^\[#([0-9a-f]{8,64})\]\n/.exec(withoutEnvelope(text))?.[1]

/** An id as the model may spell it: bare, `#id`, `[#id]`, or a number where it is all digits. @param {unknown} value @returns {string | undefined} */
export const parseId = (value) =>
  typeof value === 'object' ? undefined : /^\[?#?([0-9a-f]{8,64})\]?$/.exec(String(value).trim().toLowerCase())?.[1]

/** @param {string} id */
export const archiveStubOpening = (id) => `[archived #${id} · `
/** Closes the one line of a stub that the model did not ask for. */
export const AUTOMATIC_STUB_CLOSING = '; context_recall returns it]'
/** @param {string} stub */
export const isAutomaticStub = (stub) => stub.split('\n', 1)[0].endsWith(AUTOMATIC_STUB_CLOSING)

/** @param {string} id @param {string} status @param {string} [detail] */
export const statusLine = (id, status, detail) => `#${id} ${status}${detail ? `: ${detail}` : ''}`
/** @param {string} receipt */
export const parseStatuses = (receipt) =>
  [...receipt.matchAll(/^#(\S+) ([a-z_]+)(?::|$)/gm)].map(([, id, status]) => ({ id, status }))

/** @param {string} id */
export const acceptedLine = (id) => `Checkpoint ${id} accepted.`
/** @param {string} receipt @returns {string | undefined} the checkpoint's id */
export const parseAccepted = (receipt) => /^Checkpoint (cp-[0-9a-f]+) accepted\./.exec(receipt)?.[1]

const REJECTED = 'Checkpoint rejected; nothing was released. Fix these and send it again:'

/** @param {{ path: string, hint: string }[]} problems */
export const problemLines = (problems) => problems.map(({ path, hint }) => `- ${path}: ${hint}`)
/** @param {{ path: string, hint: string }[]} problems */
export const rejection = (problems) => [REJECTED, ...problemLines(problems)].join('\n')
/** @param {string} receipt @returns {string[] | undefined} the paths at fault */
export const parseRejection = (receipt) =>
  receipt.startsWith(REJECTED) ? [...receipt.matchAll(/^- ([^:\n]+):/gm)].map(([, path]) => path) : undefined
