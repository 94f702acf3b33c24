// The lines that the host adds to a result, which no budget may remove.
import { isJson } from '../engine/index.js'

const MARKER =
  /^(?:\[(?:exit code: |killed by signal: |timed out after |sandbox: |stopped: |still running after |status: |wait: ?|session: ?|lines: ?).*\]$|\(Omitted \d+ bytes\. |The command keeps running in the background\.)/
const BENIGN = /^(?:\[exit code: 0\]|\[status: completed(?:, exit code: 0)?\]|\[lines:.*|\(Omitted .*|)$/
const MAY_BE_JSON =
  /^\s*(?:[{"]|\[\s*(?:[{[\]"tfn]|[-\d][-+\d.eE]*\s*[,\]])|(?:[-\d][-+\d.eE]*|true|false|null)\s*(?:\[|$))/
const JSON_LINES = /^\{.*\}\r?\n\{/
const MAX_MARKERS = 6
const MAX_MARKER_CHARS = 1000
export const STDERR = '[stderr]\n'

/**
 * Parts a result into its body and the host's closing lines, and says whether those put the run in doubt.
 * @param {string} text
 */
export function splitStatus(text) {
  let start = text.length
  let end = text.endsWith('\n') ? start - 1 : start
  let failed = false
  for (let count = 0; count < MAX_MARKERS && end > 0; count++) {
    const window = Math.max(0, end - MAX_MARKER_CHARS)
    const from = window + text.slice(window, end).lastIndexOf('\n') + 1
    const line = text.slice(from, text[end - 1] === '\r' ? end - 1 : end)
    if (!MARKER.test(line) || (from > 0 && from === window)) break
    failed ||= !BENIGN.test(line)
    start = from
    end = from - 1
  }
  return { body: text.slice(0, start), status: text.slice(start), failed }
}

/**
 * Where a body's stderr section starts, or its length.
 * @param {string} body
 */
export const stderrStart = (body) => (body.startsWith(STDERR) ? 0 : body.indexOf(`\n${STDERR}`) + 1 || body.length)

/**
 * The JSON that a result is, or that its stdout is.
 * @param {string} text
 */
export function jsonOf(text) {
  // Most text is ruled out by its start, before any search for the end of stdout.
  if (!MAY_BE_JSON.test(text)) return undefined
  const { body } = splitStatus(text)
  if (isJson(body)) return body
  // JSON Lines, however long, are settled by their second line.
  if (JSON_LINES.test(body.slice(0, 2000))) return undefined
  const stdout = body.slice(0, stderrStart(body))
  return stdout.length < body.length && isJson(stdout) ? stdout : undefined
}
