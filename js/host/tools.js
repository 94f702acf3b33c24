// What DSH's tools return, by their names.
import { INSTRUCTION_TOOLS } from '../history/calls.js'
import { OWN_TOOLS } from '../history/marks.js'

/** @import { Settings } from '../config/index.js' */

export const PROGRAM_TOOL = 'run_code'
export const JOB_TOOL = 'job_output'
/** Also the kinds of the jobs that they start. */
export const SHELL_TOOLS = ['bash', 'pwsh']

/** They answer in a line or two, which no cut would touch. */
export const RECEIPT_TOOLS = ['read_image', 'create_goal', 'get_goal', 'update_goal', 'todo_write']
const EXACT_TOOLS = ['read', 'str_replace_editor', 'grep', 'glob']
const REPORT_TOOLS = ['subagent', 'subagent_fork', 'workflow', 'ralph']
const PROTECTED = new Set([...INSTRUCTION_TOOLS, ...RECEIPT_TOOLS, ...EXACT_TOOLS, ...REPORT_TOOLS, ...OWN_TOOLS])

const PAGE_TOOL = /^(?:web$|fetch$|(?:web|mcp)[_.-])/

/** @type {(tool: string, settings: Settings) => boolean} */
export const isHandled = (tool, settings) =>
  settings.enabled &&
  (settings.overrides[tool]?.enabled ?? !(settings.excludeTools.includes(tool) || PROTECTED.has(tool)))

/** @type {(tool: string) => import('../trim/output.js').Origin} */
export const originOf = (tool) => (PAGE_TOOL.test(tool) ? 'page' : tool === PROGRAM_TOOL ? 'program' : 'command')
