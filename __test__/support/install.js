// Installs the real DSH, and the Node and pnpm that it needs, under .cache/ on first use.
import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '')
const TOOLS = join(ROOT, '.cache', 'tools')
const HOST = join(ROOT, '.cache', 'host')

export const NODE = join(TOOLS, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
export const DSH_BIN = join(HOST, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
export const HOST_PATH = [dirname(NODE), join(TOOLS, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
/** The folder of every `@deepseek-ai` package. */
export const HOST_PACKAGES = join(HOST, 'node_modules', '.pnpm', 'node_modules', '@deepseek-ai')

function install(directory, manifest, command, env) {
  const stamp = join(directory, 'installed.json')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return
  console.error(`Installing ${Object.keys(JSON.parse(manifest).dependencies).join(' and ')} in ${directory}`)
  mkdirSync(directory, { recursive: true })
  writeFileSync(join(directory, 'package.json'), manifest)
  execSync(command, { cwd: directory, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' })
  writeFileSync(stamp, manifest)
}

export function installHost() {
  const tools = JSON.stringify({ private: true, dependencies: { node: '^24', pnpm: '^10' } })
  install(TOOLS, tools, 'npm install --no-audit --no-fund --ignore-scripts=false')
  const host = JSON.stringify(JSON.parse(readFileSync(new URL('dsh/package.json', import.meta.url), 'utf8')))
  install(HOST, host, 'pnpm install --no-frozen-lockfile --ignore-scripts', { PATH: HOST_PATH })
}

/** Imports one of the host's packages, such as `cordis` or `dsh-tools`. */
export function importHost(name) {
  installHost()
  return import(pathToFileURL(join(HOST_PACKAGES, name, 'lib', 'index.js')).href)
}
