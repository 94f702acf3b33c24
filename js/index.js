// The Cordis plugin, and the functions that work without a host.
import { DEFAULTS, resolveSettings } from './config/index.js'
import * as current from './engine/index.js'
import { readOutput } from './host/output.js'
import { isHandled, originOf } from './host/tools.js'
import { isBypassed, plan, untouched } from './trim/index.js'
import { warmUp } from './trim/warm-up.js'

warmUp(readOutput)

export { Config } from './config/index.js'
export { engine } from './engine/index.js'

export const name = 'pith'
export const inject = ['tools']

/**
 * The host's side loads only here, so that a program that only trims does not wait for it.
 * @param {any} ctx
 * @param {unknown} [config]
 */
export async function apply(ctx, config) {
  const { start } = await import('./host/plugin.js')
  await start(ctx, config)
}

/** @type {(value: unknown, what?: string) => string} */
function checked(value, what = 'text') {
  if (typeof value === 'string') return value
  throw new TypeError(`${what} must be a string, not ${value === null ? 'null' : typeof value}`)
}

/** @type {typeof import('../lib.js').trim} */
export function trim(text, { tool = 'bash', command = '', config } = {}) {
  const settings = config === undefined ? DEFAULTS : resolveSettings(config)
  checked(text)
  checked(command, 'command')
  const applies = isHandled(checked(tool, 'tool'), settings) && !isBypassed({ command })
  const outcome = applies
    ? plan(readOutput(text), { tool, origin: originOf(tool), command, settings })
    : untouched(text.toWellFormed())
  const { reducer, semanticReduced, structuredSummary, mechanicalTrimmed, omittedChars, omittedLines } = outcome
  const changed = outcome.text !== text
  return {
    text: outcome.text,
    changed,
    treatment: outcome.treatment,
    reason: outcome.reason,
    reducer,
    semanticReduced,
    structuredSummary,
    mechanicalTrimmed,
    omittedChars,
    omittedLines,
  }
}

/** @param {string} text */
export const stripAnsi = (text) => current.stripAnsi(checked(text))

/** @param {string} text */
export const isJson = (text) => current.isJson(checked(text))
