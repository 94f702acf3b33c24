// Passes the tool calls of a stored log through the plugin's listeners, as the host's tool registry would have.
import { argumentsOf, commandOf } from '../history/calls.js'
import { textOf } from './blocks.js'
import { resultOf } from './events.js'
import { JOB_TOOL, SHELL_TOOLS } from './tools.js'

const STARTED_JOB = /(?:^started|moved to) background job ([\w-]+)/

/** @param {import('./stand-in.js').StandIn} host */
export function followCalls({ ctx, agent }) {
  /** By id, those that have no result yet. @type {Map<string, any>} */
  const calls = new Map()
  /** By job, the command that it runs. @type {Map<string, string | undefined>} */
  const commands = new Map()

  /** A log keeps no result's value. What the listeners need of a job's is in its id and the call that started it. @type {(exec: any, text: string) => unknown} */
  function jobValueOf({ name, arguments: args }, text) {
    const id = args?.job_id
    if (name === JOB_TOOL && typeof id === 'string')
      return { job: { id, kind: id.replace(/-[^-]*$/, ''), label: commands.get(id) }, text }
    const jobId = SHELL_TOOLS.includes(name) ? STARTED_JOB.exec(text)?.[1] : undefined
    if (jobId) commands.set(jobId, commandOf(args))
    return { jobId }
  }

  /** @type {(exec: any, logged: any) => any} */
  const outcomeOf = (exec, { content, isError = false }) => ({
    content,
    isError,
    value: isError ? undefined : jobValueOf(exec, textOf(content)),
  })

  return {
    /** @param {any} data of a `tool/call` */
    called({ callId, name, arguments: argumentsJson }) {
      calls.set(callId, { name, callId, agent, arguments: argumentsOf({ argumentsJson }), token: {} })
    },
    /** @param {any} data of a call that a program made */
    dispatched(data) {
      const exec = { name: data.name, arguments: data.arguments, agent, parent: calls.get(data.rootCallId)?.token }
      ctx.emit('tools/result', exec, outcomeOf(exec, data))
    },
    /** @param {any} data of a `tool/result` @returns {Promise<import('./blocks.js').Block[]>} what is delivered */
    async returned(data) {
      const logged = resultOf(data.message)
      const exec = calls.get(logged.toolCallId)
      if (!exec) return logged.content
      calls.delete(logged.toolCallId)
      const result = outcomeOf(exec, logged)
      const decision = await ctx.waterfall('tools/post-execute', [exec, result], async () => ({ kind: 'accept' }))
      ctx.emit('tools/result', exec, result)
      return decision.content ?? logged.content
    },
  }
}
