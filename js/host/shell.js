// The text of a shell result, and getting back the start of a stream of which the shell kept only the tail.
import { readPrivate } from '../store/files.js'
import { readOutput } from './output.js'

/** Other tools' values can come from anywhere, and must not name a file for us to read. */
const SHELLS = ['bash', 'pwsh']
const COMPARED_CHARS = 1000

/** @typedef {{ text: string, truncated?: boolean, spillPath?: string }} Stream */
/** @typedef {{ stdout: Stream, stderr: Stream }} Streams */

/**
 * Lays a command's output out as DSH does.
 * @param {string} stdout
 * @param {string} stderr
 * @param {string} [markers] the closing status lines
 */
export const renderShell = (stdout, stderr, markers = '') =>
  [stderr && `[stderr]\n${stderr}`, markers]
    .filter(Boolean)
    .reduce((text, part) => (text === '' || text.endsWith('\n') ? text + part : `${text}\n${part}`), stdout)

/** @type {(stream: Stream, text?: string) => string} */
const withNotice = (stream, text = stream.text) =>
  stream.truncated ? `${text}\n[output truncated; full output: ${stream.spillPath ?? '(unavailable)'}]` : text

/**
 * The result's streams, if the shell cut one of them.
 * @param {string} tool
 * @param {any} value the result's structured value
 * @returns {Streams | undefined}
 */
export const cutStreams = (tool, value) =>
  (value?.stdout?.truncated || value?.stderr?.truncated) && SHELLS.includes(tool) ? value : undefined

/** @type {(stream: Stream, maxBytes: number) => Promise<string | undefined>} */
async function readWhole({ text, truncated, spillPath }, maxBytes) {
  if (!truncated) return text
  const whole = spillPath ? (await readPrivate(spillPath, maxBytes).catch(() => undefined))?.toString() : undefined
  // The host stops writing the file at a limit of its own. The tail's first character may be half of one.
  return whole?.endsWith(text.slice(4).slice(-COMPARED_CHARS)) ? whole : undefined
}

/**
 * The result as it would be had the shell cut nothing, and the same with the host's pointers to its files left in.
 * Undefined where a file is gone or too large, or where `received` is not the plain rendering of these streams.
 * @param {string} received
 * @param {Streams} streams
 * @param {number} maxBytes
 */
export async function restoreStreams(received, { stdout, stderr }, maxBytes) {
  const body = renderShell(withNotice(stdout), withNotice(stderr))
  if (!received.startsWith(body)) return undefined
  const [out, err] = await Promise.all([readWhole(stdout, maxBytes), readWhole(stderr, maxBytes)])
  if (out === undefined || err === undefined) return undefined
  const markers = received.slice(body.length).replace(/^\n/, '')
  const text = renderShell(out, err, markers)
  if (Buffer.byteLength(text) > maxBytes) return undefined
  const withNotices = renderShell(withNotice(stdout, out), withNotice(stderr, err), markers)
  return { restored: readOutput(text), withNotices: readOutput(withNotices) }
}
