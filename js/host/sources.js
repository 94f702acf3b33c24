// Whose output a result carries. `job_output` and `run_code` print nothing of their own: what may be done to their
// text depends on the job that was read, or on the calls that the program made.
import { commandOf } from '../history/calls.js'
import { isBypassed } from '../trim/index.js'
import { textOf } from './blocks.js'
import { createJobCuts } from './jobs.js'
import { isClipped, readOutput } from './output.js'
import { cutStreams } from './shell.js'
import { isHandled, JOB_TOOL, PROGRAM_TOOL, RECEIPT_TOOLS, SHELL_TOOLS } from './tools.js'

/**
 * @typedef {object} Source
 * @property {string} [command] what was run; a program's commands, one a line
 * @property {import('./cuts.js').Cut[]} cuts
 * @property {{ tool: string, chars: number }[]} [relayed] the other tools' results that it may hold
 * @property {boolean} [bypassed] by the call that started the job, or by one that the program made
 * @property {boolean} [failed] the program's last command failed, as a script's status is its last
 * @property {boolean} [clipped] a call that the program made lost output, and no cut brings it back
 */

/** How much of a result may come from tools that are never trimmed. @type {(source: Source, settings: import('../config/index.js').Settings) => number} */
export const sparedCharsOf = ({ relayed = [] }, settings) =>
  relayed.reduce((sum, { tool, chars }) => (isHandled(tool, settings) ? sum : sum + chars), 0)

/**
 * @param {any} ctx
 * @returns {(exec: any, result: any) => Source}
 */
export function createSources(ctx) {
  const jobCuts = createJobCuts(ctx)
  /** By a running program's token, its calls so far as one source. @type {WeakMap<object, Source & Required<Pick<Source, 'relayed'>>>} */
  const programs = new WeakMap()
  /** By agent, the jobs whose start asked for a bypass. @type {WeakMap<object, Set<string>>} */
  const bypassedJobs = new WeakMap()

  /** Only the shell's values are believed: other tools' come from anywhere, and must not name a file for us to read. @type {(exec: any, result: any) => Source} */
  function sourceOf({ name, arguments: args, agent, token }, { value }) {
    if (name === PROGRAM_TOOL) return programs.get(token) ?? { cuts: [] }
    if (name === JOB_TOOL && value?.job) {
      const { id, kind, label } = value.job
      const relayed = [{ tool: kind, chars: value.text.length }]
      if (!SHELL_TOOLS.includes(kind)) return { cuts: [], relayed }
      return {
        command: label,
        cuts: jobCuts(id, agent, value.text),
        relayed,
        bypassed: bypassedJobs.get(agent)?.has(id),
      }
    }
    const command = commandOf(args)
    if (!SHELL_TOOLS.includes(name)) return { command, cuts: [] }
    return {
      command,
      cuts: value?.kind === 'promoted' ? jobCuts(value.jobId, agent, value.output, true) : cutStreams(value),
    }
  }

  /** @type {(exec: any, result: any) => void} */
  function addToProgram(exec, result) {
    const { command, cuts, relayed = [], bypassed } = sourceOf(exec, result)
    const program = programs.get(exec.parent) ?? { cuts: [], relayed: [] }
    programs.set(exec.parent, program)
    const output = readOutput(textOf(result.content))
    if (!RECEIPT_TOOLS.includes(exec.name))
      program.relayed.push({ tool: exec.name, chars: output.text.length }, ...relayed)
    program.cuts.push(...cuts)
    if (command) {
      program.command = program.command ? `${program.command}\n${command}` : command
      program.failed = output.failed
    }
    program.bypassed ||= bypassed || isBypassed(exec.arguments)
    program.clipped ||= cuts.length === 0 && isClipped(output)
  }

  ctx.on('tools/result', (/** @type {any} */ exec, /** @type {any} */ result) => {
    if (exec.parent !== undefined) addToProgram(exec, result)
    const jobId = result.value?.jobId
    if (jobId && exec.agent && isBypassed(exec.arguments)) {
      bypassedJobs.set(exec.agent, (bypassedJobs.get(exec.agent) ?? new Set()).add(jobId))
    }
  })

  return sourceOf
}
