// Windows cannot replace or delete a loaded library, so one loaded from node_modules would block every later plugin
// install or update. This keeps a copy to load instead. It is CommonJS so that only Windows pays to read it.
const fs = require('node:fs')
const { homedir } = require('node:os')
const { join, toNamespacedPath } = require('node:path')

const COPY_NAME = /^dsh-pith-.+\.node(\.\d+\.tmp)?$/
const KEEP_MS = 30 * 24 * 60 * 60 * 1000

/**
 * @param {string} path
 * @param {Buffer} bytes
 */
const holds = (path, bytes) => fs.existsSync(path) && fs.readFileSync(path).equals(bytes)

/**
 * Recent copies stay: another profile may be on another version.
 * @param {string} folder
 */
function removeOldCopies(folder) {
  for (const name of fs.readdirSync(folder).filter((name) => COPY_NAME.test(name))) {
    try {
      const path = join(folder, name)
      if (Date.now() - fs.statSync(path).mtimeMs > KEEP_MS) fs.unlinkSync(path)
    } catch {
      // A running process has it loaded.
    }
  }
}

/**
 * The path of a byte-equal copy of `source` in the user's local application data.
 * @param {string} source
 * @param {string} label tells this build from every other
 */
exports.privateCopy = (source, label) => {
  const folder = join(process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'dsh-pith', 'native')
  const copy = toNamespacedPath(join(folder, `dsh-pith-${label}.node`))
  const bytes = fs.readFileSync(source)
  if (holds(copy, bytes)) return copy

  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  removeOldCopies(folder)
  const draft = `${copy}.${process.pid}.tmp`
  try {
    fs.writeFileSync(draft, bytes, { flag: 'wx', mode: 0o600 })
    fs.renameSync(draft, copy)
  } catch (error) {
    fs.rmSync(draft, { force: true })
    // Another process may have made and loaded the same copy meanwhile.
    if (!holds(copy, bytes)) throw error
  }
  return copy
}
