// `dsh-pith run -- CMD...`: runs a command without a shell, prints its trimmed output and passes its exit code on.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { renderShell } from '../host/shell.js'
import { createFilter, MAX_INPUT_BYTES } from './filter.js'

/** Passed on, so that the command ends first and what it printed is not lost. */
const FORWARDED = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])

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

/** @param {string[]} args */
export async function main(args) {
  const words = args[0] === '--' ? args.slice(1) : args
  if (words.length === 0) throw new Error('run needs a command, as in `dsh-pith run -- npm test`')
  const filter = createFilter()
  const child = spawn(words[0], words.slice(1), { stdio: ['inherit', 'pipe', 'pipe'] })
  const held = capture(child)
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal)
  for (const signal of FORWARDED) process.once(signal, forward)
  /** @type {[number, NodeJS.Signals | null]} */
  let ending
  try {
    ending = /** @type {any} */ (await once(child, 'close'))
  } catch (/** @type {any} */ error) {
    console.error(`dsh-pith: cannot run ${words[0]}: ${error.code === 'ENOENT' ? 'no such program' : error.message}`)
    return error.code === 'ENOENT' ? 127 : 126
  }
  const [code, signal] = ending
  if (held.bytes <= MAX_INPUT_BYTES) {
    const marker = signal ? `[killed by signal: ${signal}]` : code === 0 ? '' : `[exit code: ${code}]`
    const output = renderShell(Buffer.concat(held.stdout).toString(), Buffer.concat(held.stderr).toString(), marker)
    const text = await filter(output, words.map(quoted).join(' '))
    process.stdout.write(marker ? `${text}\n` : text)
  }
  return signal ? 128 + constants.signals[signal] : code
}
