// What DSH's tools return, by their names.

/** @import { Settings } from '../config/index.js' */

/** Their results are exact text, instructions, answers or already a summary. */
const PROTECTED =
  /^(?:read|read_image|str_replace_editor|skill|subagent|subagent_fork|ask_user_question|exit_plan_mode|workflow|ralph|(?:create|get|update)_goal|todo_write|grep|glob|context_(?:recall|archive|checkpoint))$/
const PAGE_TOOL = /^(?:web$|fetch$|(?:web|mcp)[_.-])/

/** @type {(tool: string, settings: Settings) => boolean} */
export const isHandled = (tool, settings) =>
  settings.enabled &&
  (settings.overrides[tool]?.enabled ?? !(settings.excludeTools.includes(tool) || PROTECTED.test(tool)))

/** @type {(tool: string) => import('../trim/output.js').Origin} */
export const originOf = (tool) => (PAGE_TOOL.test(tool) ? 'page' : tool === 'run_code' ? 'program' : 'command')
