// Sees to it that a signal sent to `run` reaches its command exactly once, and ends the wait for the command.
//
// A terminal's Ctrl-C goes to the whole process group, the command included, and `kill` to this process alone. Node
// does not say which it was, so an idle `cat` in the group bears witness: the first kind kills it too.
// The command cannot have a group of its own, since it would lose the terminal and outlive a kill of the group.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setImmediate, setTimeout } from 'node:timers/promises'

/** @import { ChildProcess } from 'node:child_process' */

/** After each signal, how long the programs that the command left behind may go on printing. */
const GRACE_MS = { SIGINT: 3000, SIGTERM: 100, SIGHUP: 100 }
const SIGNALS = /** @type {(keyof typeof GRACE_MS)[]} */ (Object.keys(GRACE_MS))

function startWitness() {
  const cat = spawn('cat', { stdio: ['pipe', 'pipe', 'ignore'] })
  cat.stdin.on('error', () => {})
  const wasSignalled = once(cat, 'exit').then(
    ([, signal]) => signal !== null,
    () => false,
  )
  /** Ends it, and says whether a signal had done so already. */
  return () => {
    cat.stdin.end()
    return wasSignalled
  }
}

/** A command such as `timeout` leaves our group for one of its own. @param {ChildProcess} child */
function leadsGroup({ pid }) {
  try {
    return process.kill(-Number(pid), 0)
  } catch {
    return false
  }
}

/**
 * Returns the function that stops relaying. Until then, no signal ends this process.
 * @param {ChildProcess} child
 */
export function relaySignals(child) {
  // On Windows the console tells every process, and `kill` gives no chance to clean up.
  const watch = process.platform === 'win32' ? () => async () => true : startWitness
  const exited = new Promise((resolve) => child.once('exit', resolve))
  for (const signal of SIGNALS) process.on(signal, relay)
  let askWitness = watch()

  /** @param {keyof typeof GRACE_MS} signal */
  async function relay(signal) {
    const isRunning = child.exitCode === null && child.signalCode === null
    const wentToGroup = askWitness()
    askWitness = watch()
    if (!(await wentToGroup) || leadsGroup(child)) child.kill(signal)
    await exited
    await setTimeout(isRunning ? GRACE_MS[signal] : 0, undefined, { ref: false })
    // One more turn of the event loop reads what is already in the pipes.
    await setImmediate()
    for (const stream of [child.stdout, child.stderr]) stream?.destroy()
  }

  return () => {
    for (const signal of SIGNALS) process.off(signal, relay)
    askWitness()
  }
}
