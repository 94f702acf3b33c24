// `dsh-pith run -- CMD...`: runs a command without a shell, prints its trimmed output and passes its exit code on.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { renderShell } from '../host/shell.js'
import { createFilter, MAX_INPUT_BYTES } from './filter.js'
import { relaySignals } from './signals.js'

/** The rules read the command as a shell would have been given it. @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

/**
 * Holds both streams until the command ends. Past the limit it lets everything through instead.
 * @param {{ stdout: import('node:stream').Readable, stderr: import('node:stream').Readable }} child
 */
function capture(child) {
  const names = /** @type {const} */ (['stdout', 'stderr'])
  const held = { stdout: /** @type {Buffer[]} */ ([]), stderr: /** @type {Buffer[]} */ ([]), bytes: 0 }
  function letThrough() {
    console.error(`dsh-pith: the output is over ${MAX_INPUT_BYTES / 1e6} MB, so it is passed on untrimmed`)
    for (const name of names) {
      for (const chunk of held[name].splice(0)) process[name].write(chunk)
      child[name].removeAllListeners('data').pipe(process[name])
      process[name].once('error', () => child[name].destroy())
    }
  }
  for (const name of names) {
    child[name].on('data', (chunk) => {
      held[name].push(chunk)
      held.bytes += chunk.length
      if (held.bytes > MAX_INPUT_BYTES) letThrough()
    })
  }
  return held
}

/**
 * @param {import('node:child_process').ChildProcessByStdio<null, any, any>} child
 * @param {(output: string) => Promise<string>} filter
 * @returns {Promise<{ text: string, exitCode: number }>}
 */
async function outcomeOf(child, filter) {
  const held = capture(child)
  const [code, signal] = /** @type {[number, NodeJS.Signals | null]} */ (await once(child, 'close'))
  const exitCode = signal ? 128 + constants.signals[signal] : code
  if (held.bytes > MAX_INPUT_BYTES) return { text: '', exitCode }
  const marker = signal ? `[killed by signal: ${signal}]` : code === 0 ? '' : `[exit code: ${code}]`
  const output = renderShell(Buffer.concat(held.stdout).toString(), Buffer.concat(held.stderr).toString(), marker)
  return { text: (await filter(output)) + (marker && '\n'), exitCode }
}

/** @param {string[]} args */
export async function main(args) {
  const words = args[0] === '--' ? args.slice(1) : args
  if (!words[0]) throw new Error('run needs a command, as in `dsh-pith run -- npm test`')
  const filter = createFilter()
  const command = words.map(quoted).join(' ')
  const child = spawn(words[0], words.slice(1), { stdio: ['inherit', 'pipe', 'pipe'] })
  if (child.pid === undefined) {
    const [error] = await once(child, 'error')
    console.error(`dsh-pith: cannot run ${words[0]}: ${error.code === 'ENOENT' ? 'no such program' : error.message}`)
    return error.code === 'ENOENT' ? 127 : 126
  }
  const stopRelaying = relaySignals(child)
  const { text, exitCode } = await outcomeOf(child, (output) => filter(output, command)).finally(stopRelaying)
  process.stdout.write(text)
  return exitCode
}
