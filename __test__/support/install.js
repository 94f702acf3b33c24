// Installs real DSH releases, and the Node and pnpm that they need, on first use.
import { execFileSync, execSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { executableIn, unpack } from './wheel.js'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '')
/** DSH runs its own programs in its sandbox, which hides /tmp. */
const CACHE = ROOT.startsWith('/tmp/') ? join(homedir(), '.cache', 'dsh-pith') : join(ROOT, '.cache')
const TOOLS = join(CACHE, 'tools')
const HOST = join(CACHE, 'host')

export const NODE = join(TOOLS, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
export const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
export const DSH_BIN = join(HOST, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
export const HOST_PATH = [dirname(NODE), join(TOOLS, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
/** The folder of every `@deepseek-ai` package. */
export const HOST_PACKAGES = join(HOST, 'node_modules', '.pnpm', 'node_modules', '@deepseek-ai')

/** Each host's release, and the format of the session logs that it writes. Only the oldest installs from npm. */
export const HOSTS = {
  '0.1.0': { release: '0.1.0-rc.8', format: 0 },
  '0.1.5': { release: '0.1.5-rc.1', format: 3, wheel: '0.1.5rc1' },
  '0.2.1': { release: '0.2.1-rc.2', format: 4, wheel: '0.2.1rc2' },
}
export const MAIN_HOST = '0.2.1'

/**
 * Has `fill` make a folder of its own, and then links `path` to it. So nobody sees half an install, and of two
 * processes that install at once, the slower throws its copy away.
 */
function install(path, recipe, needs, fill) {
  const stamp = join(path, 'installed.json')
  if (existsSync(path)) {
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === recipe) return
    for (const outdated of [realpathSync(path), path]) rmSync(outdated, { recursive: true, force: true })
  }
  console.error(`Installing ${path}`)
  mkdirSync(dirname(path), { recursive: true })
  const folder = mkdtempSync(`${path}.`)
  try {
    fill(folder)
    writeFileSync(join(folder, 'installed.json'), recipe)
    symlinkSync(basename(folder), path, 'junction')
  } catch (error) {
    rmSync(folder, { recursive: true, force: true })
    if (error.code !== 'EEXIST') throw new Error(`Could not install ${path}, which needs ${needs}.\n${error.message}`)
  }
}

function installPackages(path, manifest, command, env) {
  install(path, manifest, "npm's registry", (cwd) => {
    writeFileSync(join(cwd, 'package.json'), manifest)
    execSync(command, { cwd, env: { ...process.env, ...env }, stdio: 'pipe' })
  })
}

function installFromNpm() {
  const manifest = JSON.stringify(JSON.parse(readFileSync(new URL('dsh/package.json', import.meta.url), 'utf8')))
  installPackages(HOST, manifest, 'pnpm install --no-frozen-lockfile --ignore-scripts', { PATH: HOST_PATH })
  return { bin: DSH_BIN, packages: HOST_PACKAGES }
}

function installFromWheel(version) {
  const path = join(CACHE, `host-${version}`)
  const requirement = `deepseek-harness-runtime-bin==${version}`
  install(path, JSON.stringify(requirement), 'Python 3.10 or later with pip, and PyPI', (folder) => {
    const pip = ['-m', 'pip', 'install', '--no-deps', '--only-binary=:all:', '--target', join(folder, 'wheel')]
    execFileSync(PYTHON, [...pip, requirement], { stdio: 'pipe' })
    unpack(join(folder, 'wheel'), join(folder, 'tree'))
  })
  const packages = join(path, 'tree', 'node_modules', '@deepseek-ai')
  return { bin: join(packages, 'dsh', 'lib', 'bin.js'), packages, executable: executableIn(join(path, 'wheel')) }
}

/**
 * Gives `{ bin, packages, executable }`: the script that `NODE` runs, the folder of the `@deepseek-ai` packages, and
 * the packaged executable where the release has one.
 */
export function installHost(host = MAIN_HOST) {
  if (!HOSTS[host]) throw new Error(`${host} is not one of the test hosts: ${Object.keys(HOSTS).join(', ')}`)
  const tools = JSON.stringify({ private: true, dependencies: { node: '^24', pnpm: '^10' } })
  installPackages(TOOLS, tools, 'npm install --no-audit --no-fund --ignore-scripts=false')
  return HOSTS[host].wheel ? installFromWheel(HOSTS[host].wheel) : installFromNpm()
}

/** Imports one of the host's packages, such as `cordis` or `dsh-tools`. */
export function importHost(name) {
  return import(pathToFileURL(join(installHost('0.1.0').packages, name, 'lib', 'index.js')).href)
}
