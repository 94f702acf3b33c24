// Which results are trimmed at all, and to what sizes.
import { originOf } from '../host/tools.js'
import { MAX_COMMAND_CHARS, tokenize } from './command.js'

/** @import { Settings } from '../config/index.js' */

const BYPASS_WORDS = /DSH_(?:TRIM_BYPASS|NO_TRIM)|no-trim|bypass-trim/i
const BYPASS_PREFIX =
  /(?:^|[;&|(] |\n )(?:(?:env|export|set|\w+=\S*) ){0,20}(?:\$env:)?DSH_(?:TRIM_BYPASS|NO_TRIM) ?= ?["']?1["']?(?: |$)/i
const BYPASS_COMMENT = /(?:^| )(?:# ?no-trim|\/\/ ?bypass-trim)(?![\w-])/

/** @param {any} args a tool call's arguments */
export function isBypassed(args) {
  if (args?.bypassTrim === true || args?.noTrim === true || process.env.DSH_TRIM_BYPASS === '1') return true
  const command = args?.command
  if (typeof command !== 'string' || !BYPASS_WORDS.test(command)) return false
  const bare = tokenize(command.slice(0, MAX_COMMAND_CHARS)).map((token) => token.replace(/(["'])(?!1\1).*\1/s, '_'))
  const code = bare.filter((token) => token[0] !== '#').join(' ')
  return (
    BYPASS_PREFIX.test(code) ||
    BYPASS_COMMENT.test(code) ||
    bare.some((token) => token[0] === '#' && BYPASS_COMMENT.test(token))
  )
}

/** @type {(tool: string, settings: Settings) => number} */
export const thresholdFor = (tool, settings) => settings.overrides[tool]?.thresholdChars ?? settings.thresholdChars

/** @typedef {ReturnType<typeof limitsFor>} Limits */

/**
 * @param {string} tool
 * @param {Settings} settings
 * @param {boolean} asked the model asked to see this text
 */
export function limitsFor(tool, settings, asked) {
  const own = settings.overrides[tool] ?? {}
  const isPage = originOf(tool) === 'page'
  const { headChars, tailChars } = settings
  const runThreshold = thresholdFor(tool, settings)
  const threshold = asked ? Math.max(settings.fileReadChars, own.thresholdChars ?? 0) : runThreshold
  return {
    isPage,
    runThreshold,
    threshold,
    head: own.headChars ?? (isPage ? Math.max(headChars, tailChars) : headChars),
    tail: own.tailChars ?? (isPage ? Math.min(headChars, tailChars) : tailChars),
    stripAnsi: own.stripAnsi ?? settings.stripAnsi,
  }
}
