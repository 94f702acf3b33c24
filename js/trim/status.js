// The lines that the host adds to a result, which no budget may remove.
import { isJson } from '../engine/index.js'
import { STDERR_LABEL as STDERR, splitStatus } from '../host/output.js'

const MAY_BE_JSON =
  /^\s*(?:[{"]|\[\s*(?:[{[\]"tfn]|[-\d][-+\d.eE]*\s*[,\]])|(?:[-\d][-+\d.eE]*|true|false|null)\s*(?:\[|$))/
const JSON_LINES = /^\{.*\}\r?\n\{/

export { STDERR, splitStatus }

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
