// V8's patterns can backtrack without end, so those from a user or the model run against the clock.
import { createRequire } from 'node:module'

/** @type {import('node:vm').Context | undefined} */
let context
const BASE_MS = 1000
const CHARS_PER_MS = 10_000

/**
 * @template T
 * @param {number} size of the text that the job reads
 * @param {() => T} job
 * @returns {T | undefined} undefined if time ran out
 */
export function withinTime(size, job) {
  const vm = /** @type {typeof import('node:vm')} */ (createRequire(import.meta.url)('node:vm'))
  context ??= vm.createContext()
  context.job = job
  try {
    return vm.runInContext('job()', context, { timeout: BASE_MS + Math.ceil(size / CHARS_PER_MS) })
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined
    throw error
  } finally {
    context.job = undefined
  }
}
