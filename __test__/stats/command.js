// Runs the `dsh-pith` command on a home, by default on the host's Node, which can read zstd.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { installHost, NODE, ROOT } from '../support/host.js'

export function pith(home, args, { env, nodeArgs = [] } = {}) {
  installHost()
  const { DSH_VERSION, DSH_ASAR, ...inherited } = process.env
  const options = { encoding: 'utf8', env: { ...inherited, DSH_HOME: home, ...env } }
  return spawnSync(NODE, [...nodeArgs, join(ROOT, 'js', 'cli', 'main.js'), ...args], options)
}

export const statsOf = (home, ...args) => JSON.parse(pith(home, ['stats', '--json', ...args]).stdout)
