// Which results are trimmed at all, and to what sizes.
import { MAX_COMMAND_CHARS, tokenize } from './command.js'

/** @import { Settings } from '../config/index.js' */

/** Their results are exact text, instructions, answers or already a summary. */
const PROTECTED =
  /^(?:read|read_image|str_replace_editor|skill|subagent|subagent_fork|ask_user_question|exit_plan_mode|workflow|ralph|(?:create|get|update)_goal|todo_write|grep|glob|context_(?:recall|archive|checkpoint))$/
const PAGE_TOOL = /^(?:web$|fetch$|(?:web|mcp)[_.-])/
const BYPASS_WORDS = /DSH_(?:TRIM_BYPASS|NO_TRIM)|no-trim|bypass-trim/i
const BYPASS_PREFIX =
  /(?:^|[;&|(] |\n )(?:(?:env|export|set|\w+=\S*) ){0,20}(?:\$env:)?DSH_(?:TRIM_BYPASS|NO_TRIM) ?= ?["']?1["']?(?: |$)/i
const BYPASS_COMMENT = /(?:^| )(?:# ?no-trim|\/\/ ?bypass-trim)(?![\w-])/

/** @type {(tool: string, settings: Settings) => boolean} */
export const isHandled = (tool, settings) =>
  settings.enabled &&
  (settings.overrides[tool]?.enabled ?? !(settings.excludeTools.includes(tool) || PROTECTED.test(tool)))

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
  const isPage = PAGE_TOOL.test(tool)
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
