// Runs `dsh-pith` with a scratch folder as its home and its working directory.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const CLI = fileURLToPath(new URL('../../js/cli/main.js', import.meta.url))
export const at = (home) => ({ cwd: home, env: { ...process.env, DSH_HOME: home } })
export const pith = (home, args, input) =>
  spawnSync(process.execPath, [CLI, ...args], { ...at(home), input, encoding: 'utf8' })
