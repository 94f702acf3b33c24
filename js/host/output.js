// The lines that DSH puts around a tool's output, and reading a result's text apart by them.

/** @import { Output, Stream } from '../trim/output.js' */

const STATUS_LINE =
  /^(?:\[(?:exit code: |killed by signal: |timed out after |sandbox: |stopped: |still running after |status: |wait: ?|session: ?|lines: ?).*\]$|\(Omitted \d+ bytes\. |The command keeps running in the background\.)/
const BENIGN = /^(?:\[exit code: 0\]|\[status: completed(?:, exit code: 0)?\]|\[lines:.*|\(Omitted .*|)$/
const STREAM_NOTICE = /^\[output truncated; full output: .*\]$/
const MAX_STATUS_LINES = 6
const MAX_LINE_CHARS = 1000
export const STDERR_LABEL = '[stderr]\n'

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
 * Parts a result into its body and the host's closing lines, and says whether those put the run in doubt.
 * @param {string} text
 */
export function splitStatus(text) {
  const { start, lines } = closingLines(text, STATUS_LINE, MAX_STATUS_LINES)
  return { body: text.slice(0, start), status: text.slice(start), failed: !lines.every((line) => BENIGN.test(line)) }
}

/** @type {(label: string, rest: string) => Stream} */
function streamOf(label, rest) {
  const { start } = closingLines(rest, STREAM_NOTICE, 1)
  return { label, text: rest.slice(0, start), notice: rest.slice(start) }
}

/**
 * @param {string} text a result as the host words it
 * @returns {Output}
 */
export function readOutput(text) {
  const { body, status, failed } = splitStatus(text)
  const stderrAt = body.startsWith(STDERR_LABEL) ? 0 : body.indexOf(`\n${STDERR_LABEL}`) + 1 || body.length
  const stdout = streamOf('', body.slice(0, stderrAt))
  const stderr = streamOf(stderrAt < body.length ? STDERR_LABEL : '', body.slice(stderrAt + STDERR_LABEL.length))
  return { text, stdout, stderr, status, failed }
}
