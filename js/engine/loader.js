// Finds, checks and loads the native addon, or says why it cannot. It runs at every import, so it reads little, and
// takes builtins through `require`, which skips the cost of wrapping them as ES modules.
import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const fs = /** @type {typeof import('node:fs')} */ (require('node:fs'))
const root = require('node:url').fileURLToPath(new URL('../../', import.meta.url))

// Asking which C library Node uses costs more than trying both: only one is installed, or only one loads.
const ABIS = /** @type {Record<string, string[]>} */ ({ linux: ['-gnu', '-musl'], win32: ['-msvc'] })
const REMEDY =
  'To get the binary, reinstall dsh-pith from the registry with its optional dependencies, ' +
  'or run `npm run build` in a clone (needs Rust).'
const CHUNK_BYTES = 65536
const SAMPLE_STEP_BYTES = 509

/**
 * A binary's size and a hash of a byte from each disk sector. The system's loader kills the process on a truncated or
 * part-written library, so damage has to be seen first; a full SHA-256 would double the time to import the package.
 * @param {string} path
 */
export function fingerprint(path) {
  const file = fs.openSync(path, 'r')
  try {
    const chunk = new Uint8Array(CHUNK_BYTES)
    let size = 0
    let hash = 0
    for (let length = fs.readSync(file, chunk); length > 0; length = fs.readSync(file, chunk)) {
      for (let at = 0; at < length; at += SAMPLE_STEP_BYTES) hash = Math.imul(hash ^ chunk[at], 16777619)
      size += length
    }
    return `v1-${size}-${(hash >>> 0).toString(16)}`
  } finally {
    fs.closeSync(file)
  }
}

/**
 * A clone's own build comes before the platform's package.
 * @param {string} platform
 * @param {string} file
 */
function findBinary(platform, file) {
  if (fs.existsSync(root + file)) return root + file
  try {
    return require.resolve(`dsh-pith-${platform}/${file}`)
  } catch {
    return undefined
  }
}

/** @param {string} path */
function loadBinary(path) {
  const { version } = JSON.parse(fs.readFileSync(`${root}package.json`, 'utf8'))
  const sum = fingerprint(path)
  if (sum !== fs.readFileSync(`${path}.sum`, 'utf8')) throw new Error('it is damaged (it does not match its checksum)')
  const module = { exports: /** @type {any} */ ({}) }
  process.dlopen(
    module,
    process.platform === 'win32' ? require('./private-copy.cjs').privateCopy(path, `${version}-${sum}`) : path,
  )
  const built = module.exports.version()
  if (built !== version) throw new Error(`it is version ${built}, and this package is ${version}`)
  return module.exports
}

/** @returns {{ addon: any, reason?: undefined } | { addon?: undefined, reason: string }} */
export function loadAddon() {
  if (process.env.DSH_PITH_ENGINE === 'js') return { reason: 'DSH_PITH_ENGINE=js is set. Unset it to use the binary.' }
  const system = `${process.platform}-${process.arch}`
  let failure
  for (const abi of ABIS[process.platform] ?? ['']) {
    const file = `dsh-pith.${system}${abi}.node`
    const path = findBinary(system + abi, file)
    if (path === undefined) continue
    try {
      return { addon: loadBinary(path) }
    } catch (error) {
      failure ??= `${file} was not used: ${/** @type {Error} */ (error).message}`
    }
  }
  return { reason: `${failure ?? `No native binary for ${system} is installed`}. ${REMEDY}` }
}
