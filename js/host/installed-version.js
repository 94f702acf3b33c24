// Finds the version of the DSH on this machine, and compares it with a minimum.
import { spawnSync } from 'node:child_process'
import { closeSync, existsSync, openSync, readFileSync, readSync, realpathSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'

const MANIFEST = ['node_modules', '@deepseek-ai', 'dsh', 'package.json']
const VERSION = /^v?(\d+)\.(\d+)\.(\d+)(?:-([\w.-]+))?(?:\+[\w.-]+)?$/
const ASAR_PREFIX_BYTES = 16
const VERSION_TIMEOUT_MS = 10_000
const MAX_ASAR_READ_BYTES = 64 * 1024 * 1024

/** This package's own manifest. @returns {{ version: string, engines: { dsh: string } }} */
export const readManifest = () => JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'))

/**
 * Desktop packs DSH in an asar archive: a few sizes, a JSON index of the files, then their bytes.
 * @param {string} path
 */
function manifestInAsar(path) {
  const file = openSync(path, 'r')
  const read = (/** @type {number} */ position, /** @type {number} */ length) => {
    if (length > MAX_ASAR_READ_BYTES) throw new Error('it is not an asar archive')
    const bytes = Buffer.alloc(length)
    readSync(file, bytes, 0, length, position)
    return bytes
  }
  try {
    const sizes = read(0, ASAR_PREFIX_BYTES)
    const index = JSON.parse(read(ASAR_PREFIX_BYTES, sizes.readUInt32LE(12)).toString())
    for (const parts of [MANIFEST, ['dsh', ...MANIFEST]]) {
      const entry = parts.reduce((folder, name) => folder?.files?.[name], index)
      if (entry?.unpacked) return readFileSync(join(`${path}.unpacked`, ...parts), 'utf8')
      if (entry) return read(8 + sizes.readUInt32LE(4) + Number(entry.offset), entry.size).toString()
    }
    throw new Error('it holds no @deepseek-ai/dsh')
  } finally {
    closeSync(file)
  }
}

/** The manifest of the package behind a `dsh` command, be that a link or a shim. @param {string} command */
function manifestNear(command) {
  for (let folder = dirname(realpathSync(command)); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ...MANIFEST))) return join(folder, ...MANIFEST)
  }
}

/** The packaged executable has no manifest to read, so it is asked. @param {string} command @param {string} home */
function versionPrintedBy(command, home) {
  const env = { ...process.env, DSH_HOME: home }
  const version = spawnSync(command, ['--version'], {
    env,
    encoding: 'utf8',
    timeout: VERSION_TIMEOUT_MS,
  }).stdout?.trim()
  return VERSION.test(version) ? { version, source: command } : undefined
}

/**
 * @param {string} home
 * @returns {{ version: string, source: string } | undefined}
 */
export function installedVersion(home) {
  const { DSH_VERSION, DSH_ASAR, PATH = '' } = process.env
  if (DSH_VERSION) return { version: DSH_VERSION, source: 'DSH_VERSION' }
  if (DSH_ASAR) {
    try {
      return { version: JSON.parse(manifestInAsar(DSH_ASAR)).version, source: 'DSH_ASAR' }
    } catch (error) {
      throw new Error(`cannot read DSH_ASAR (${DSH_ASAR}): ${/** @type {Error} */ (error).message}`)
    }
  }
  const commands = PATH.split(delimiter)
    .map((folder) => join(folder, 'dsh'))
    .filter(existsSync)
  const source = [...commands.map(manifestNear), join(home, 'profiles', ...MANIFEST)].find(
    (path) => path && existsSync(path),
  )
  if (source) return { version: JSON.parse(readFileSync(source, 'utf8')).version, source }
  return commands.length > 0 ? versionPrintedBy(commands[0], home) : undefined
}

/**
 * Semantic-version order, in which a prerelease comes before its release.
 * @param {string} version
 * @param {string} minimum
 */
export function isAtLeast(version, minimum) {
  const [ours, theirs] = [version, minimum].map((text) => {
    const match = VERSION.exec(text)
    if (!match) throw new Error(`${JSON.stringify(text)} is not a version such as ${minimum}`)
    return { release: match.slice(1, 4).join('.'), prerelease: match[4] }
  })
  const { compare } = new Intl.Collator('en', { numeric: true })
  if (ours.release !== theirs.release) return compare(ours.release, theirs.release) > 0
  return !ours.prerelease || (!!theirs.prerelease && compare(ours.prerelease, theirs.prerelease) >= 0)
}
