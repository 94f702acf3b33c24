// The lines that DSH puts around a tool's output, and reading a result's text apart by them.

/** @import { Output, Stream } from '../trim/output.js' */

const MAX_STATUS_LINES = 6
const MAX_LINE_CHARS = 1000
/** The spill policy's notice holds a path and a hint. */
const MAX_SPILL_NOTICE_CHARS = 2000

/** @type {(...patterns: RegExp[]) => RegExp} */
const wholeLine = (...patterns) => new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})$`)

const SPILLED = /\(Omitted \d+ bytes\. .*/
const SUCCEEDED = wholeLine(
  /\[(?:exit code: 0|Command finished with exit code 0|lines:.*)\]/,
  /\[status: completed(?:, exit code: 0|, (?!exit code).*)?\]/,
  SPILLED,
)
const RUNNING = wholeLine(
  /\[(?:still running after .*|status: running(?:, .*)?|wait:.*|session: ?running)\]/,
  /The command keeps running in the background\..*/,
)
const STATUS_LINE = wholeLine(
  SUCCEEDED,
  RUNNING,
  /\[(?:exit code: |killed by signal: |timed out after |sandbox: |stopped: |status: |session:).*\]/,
  // The persistent shell's.
  /\[(?:Command finished with exit code |Command timed out or OOM|shell exited|shell killed by signal: ).*\]/,
  /The persistent \w+ shell was reset; .*/,
)

/** Each says that the host left out part of a stream. */
const CUT_NOTICE = wholeLine(/\[(?:output truncated|some output was dropped from memory)(?:; full output: .*)?\]/)
const CLIPPED = '<response clipped><NOTE>'
/** The persistent shell cuts inside a line, and writes this straight after. */
const CLIPPED_END = new RegExp(`${CLIPPED}[^<\\n]*</NOTE>\\r?\\n?$`)
const OPENING = new RegExp(
  `^(?:Your command timed out after .* Below is partial output:\\r?\\n)?(?:${CLIPPED}The beginning .*</NOTE>\\r?\\n)?`,
)

export const STDERR_LABEL = '[stderr]\n'

/** What the shell writes after a stream of which it kept only the tail. @type {(path?: string) => string} */
export const truncationNotice = (path = '(unavailable)') => `[output truncated; full output: ${path}]`

/**
 * The last lines of a text that match a pattern.
 * @type {(text: string, pattern: RegExp, most: number) => { start: number, lines: string[] }}
 */
function closingLines(text, pattern, most) {
  const lines = []
  let start = text.length
  for (let end = text.endsWith('\n') ? start - 1 : start; lines.length < most && end > 0; end = start - 1) {
    const window = Math.max(0, end - MAX_LINE_CHARS)
    const from = window + text.slice(window, end).lastIndexOf('\n') + 1
    const line = text.slice(from, text[end - 1] === '\r' ? end - 1 : end)
    if (!pattern.test(line) || (from > 0 && from === window)) break
    lines.push(line)
    start = from
  }
  return { start, lines }
}

/**
 * Parts a result into its body and the host's closing lines. `failed`: they put the run in doubt. `running`: they do
 * so only because it has not ended.
 * @param {string} text
 */
export function splitStatus(text) {
  const { start, lines } = closingLines(text, STATUS_LINE, MAX_STATUS_LINES)
  const doubts = lines.filter((line) => !SUCCEEDED.test(line))
  const failed = doubts.length > 0
  const running = failed && doubts.every((line) => RUNNING.test(line))
  return { body: text.slice(0, start), status: text.slice(start), failed, running }
}

/** @type {(label: string, rest: string) => Stream} */
function streamOf(label, rest) {
  const clipped = CLIPPED_END.exec(rest.slice(-MAX_LINE_CHARS))
  const start = clipped ? rest.length - clipped[0].length : closingLines(rest, CUT_NOTICE, 2).start
  return { label, text: rest.slice(0, start), notice: rest.slice(start) }
}

/** Searches for the label's last characters, which is several times quicker than for all of it. @param {string} body */
function stderrStart(body) {
  const ending = ']\n'
  for (let at = body.indexOf(ending); at >= 0; at = body.indexOf(ending, at + 1)) {
    const start = at + ending.length - STDERR_LABEL.length
    if (start >= 0 && body.startsWith(STDERR_LABEL, start) && (start === 0 || body[start - 1] === '\n')) return start
  }
  return body.length
}

/**
 * @param {string} text a result as the host words it
 * @returns {Output}
 */
export function readOutput(text) {
  const { body, status, failed, running } = splitStatus(text)
  const opening = OPENING.exec(body.slice(0, MAX_LINE_CHARS))?.[0] ?? ''
  const stderrAt = stderrStart(body)
  const stdout = streamOf(opening, body.slice(opening.length, stderrAt))
  const stderr = streamOf(stderrAt < body.length ? STDERR_LABEL : '', body.slice(stderrAt + STDERR_LABEL.length))
  return { text, stdout, stderr, status, failed, running }
}

/** Whether the shell left out part of a stream. @param {Output} output */
export const isClipped = ({ stdout, stderr }) =>
  stdout.notice !== '' || stderr.notice !== '' || stdout.label.includes(CLIPPED)

/** The text before the spill policy's notice, which comes after the exit marker and hides it. @param {string} text */
export function beforeSpillNotice(text) {
  const at = text.indexOf('\n\n(Omitted ', text.length - MAX_SPILL_NOTICE_CHARS)
  return at === -1 ? text : text.slice(0, at)
}

/** Whether the spill policy, `grep` or `glob` kept the rest of a result in a file. @param {string} text */
export const isSpilled = (text) => text.includes(' result stored at: ', text.length - MAX_SPILL_NOTICE_CHARS)
