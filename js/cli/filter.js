// What `trim` and `run` share: a limit on the input, and trimming it with the original saved.
import { dshHome, loadSettings } from '../config/file.js'
import { readOutput } from '../host/output.js'
import { isHandled } from '../host/tools.js'
import { createStore } from '../store/originals.js'
import { isBypassed } from '../trim/index.js'
import { reduce } from '../trim/reduce.js'

export const MAX_INPUT_BYTES = 200_000_000

/** Reads the settings now, so that a bad file stops `run` before its command does anything. */
export function createFilter() {
  const home = dshHome()
  const settings = loadSettings(home)
  /** @type {(where: string, error: any) => void} */
  const onFault = (where, error) => console.error(`dsh-pith: ${where}: ${error.message}`)
  const destination = { store: createStore(home, () => settings, onFault), sessionId: 'command line', onFault }

  /** @type {(received: string, command?: string) => Promise<string>} */
  return async (received, command) => {
    if (!isHandled('bash', settings) || isBypassed({ command })) return received
    const request = /** @type {const} */ ({ tool: 'bash', origin: 'command', command, settings })
    const { planned, saving } = await reduce({ received: readOutput(received) }, request, destination)
    if (saving.spillover === 'failed') {
      console.error('dsh-pith: the original could not be saved (see spillover in pith.json), so nothing was cut')
    }
    return planned.text
  }
}
