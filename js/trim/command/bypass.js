// Whether a call asks for its raw result.
import { tokenize } from './tokenize.js'

const WORDS = /DSH_(?:TRIM_BYPASS|NO_TRIM)|no-trim|bypass-trim/i
const PREFIX =
  /(?:^|[;&|(] |\n )(?:(?:env|export|set|\w+=\S*) ){0,20}(?:\$env:)?DSH_(?:TRIM_BYPASS|NO_TRIM) ?= ?["']?1["']?(?: |$)/i
const COMMENT = /(?:^| )(?:# ?no-trim|\/\/ ?bypass-trim)(?![\w-])/

/** @param {any} args a tool call's arguments */
export function isBypassed(args) {
  if (args?.bypassTrim === true || args?.noTrim === true || process.env.DSH_TRIM_BYPASS === '1') return true
  const command = args?.command
  if (typeof command !== 'string' || !WORDS.test(command)) return false
  const bare = tokenize(command).map((token) => token.replace(/(["'])(?!1\1).*\1/s, '_'))
  const code = bare.filter((token) => token[0] !== '#').join(' ')
  return PREFIX.test(code) || COMMENT.test(code) || bare.some((token) => token[0] === '#' && COMMENT.test(token))
}
