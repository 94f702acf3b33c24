// $DSH_HOME/pith.json: reading it over the profile's settings, following its edits, and writing it.
import { readFileSync, statSync, watch } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { replaceFile } from '../store/files.js'
import { isRecord, resolveSettings } from './index.js'
import { ruleFilesOf, stampOf } from './rule-file.js'

/** @typedef {import('./index.js').Settings} Settings */

const FILE_NAME = 'pith.json'
const MAX_FILE_BYTES = 1_000_000
const TRUST_WATCHER_MS = 1000

/** @param {string} path */
const expandTilde = (path) => path.replace(/^~(?=$|[\\/])/, () => homedir())

/** The folder that DSH itself would use. */
export const dshHome = () => resolve(expandTilde(process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'))

/** @param {string} home */
export const settingsPath = (home) => join(home, FILE_NAME)

/**
 * The file's own layer, unchecked; a missing or blank file is an empty one.
 * @param {string} home
 * @returns {Record<string, any>}
 */
function readSettingsFile(home) {
  const path = settingsPath(home)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return {}
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${path} must be a file of at most 1 MB`)
  const bytes = readFileSync(path)
  let layer
  try {
    layer = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}')
  } catch (error) {
    throw new Error(`${path} must be JSON in UTF-8: ${/** @type {Error} */ (error).message.replace(/\s+/g, ' ')}`)
  }
  if (!isRecord(layer)) throw new Error(`${path} must hold a JSON object`)
  return layer
}

/**
 * Like `resolveSettings`, with paths made absolute against `home` and the rule files read.
 * @param {string} home
 * @param {...unknown} layers
 */
export function settingsAt(home, ...layers) {
  const settings = resolveSettings(...layers)
  const absolute = (/** @type {string} */ path) => resolve(home, expandTilde(path))
  const { directory } = settings.spillover
  const paths = { rules: settings.rules.map(absolute), spillover: { directory: directory && absolute(directory) } }
  const resolved = resolveSettings(settings, paths)
  ruleFilesOf(resolved.rules)
  return resolved
}

/**
 * The settings in force: the file over the profile over the defaults. Throws on a bad file.
 * @param {string} home
 * @param {unknown} [profile]
 */
export function loadSettings(home, profile) {
  const layer = readSettingsFile(home)
  try {
    return settingsAt(home, profile, layer)
  } catch (error) {
    throw new Error(`${settingsPath(home)}: ${/** @type {Error} */ (error).message}`, { cause: error })
  }
}

/**
 * Follows the file and the rule files that it names. A bad version keeps the last good settings and is reported once.
 * @param {string} home
 * @param {Settings} profile
 * @param {(error: Error) => void} onError
 */
export function followSettings(home, profile, onError) {
  const path = settingsPath(home)
  let settings = profile
  let version = ''
  let rulePaths = profile.rules
  let trustedUntil = 0
  /** @type {import('node:fs').FSWatcher | undefined} */
  let watcher

  /** The settings as the files stand now, for the price of a `stat` each. */
  function current() {
    if (watcher) trustedUntil = Date.now() + TRUST_WATCHER_MS
    const stamp = stampOf(path)
    const versionNow = () => stamp + rulePaths.map(stampOf)
    if (versionNow() === version) return settings
    try {
      settings = loadSettings(home, profile)
      rulePaths = settings.rules
    } catch (/** @type {any} */ error) {
      // Mending the rule file that was refused is an edit too.
      rulePaths = [...settings.rules, error.cause?.rulePath].filter(Boolean)
      onError(error)
    }
    version = versionNow()
    return settings
  }

  function close() {
    watcher?.close()
    watcher = undefined
    trustedUntil = 0
  }

  try {
    watcher = watch(home, { persistent: false }, () => {
      trustedUntil = 0
    }).on('error', close)
  } catch {
    // Without a watcher every call looks at the file.
  }
  return {
    current,
    /** The same without I/O while the watcher is quiet; not for long, since network drives send no events. */
    recent: () => (Date.now() < trustedUntil ? settings : current()),
    close,
  }
}

/** @type {(base: unknown, patch: unknown) => unknown} */
function overlay(base, patch) {
  if (!isRecord(base) || !isRecord(patch)) return patch
  return { ...base, ...Object.fromEntries(Object.keys(patch).map((key) => [key, overlay(base[key], patch[key])])) }
}

/** @type {Promise<unknown>} */
let lastUpdate = Promise.resolve()

/**
 * Merges `patch` into the file, key by key. Changes nothing and throws, with `.issues` for bad keys, unless the
 * outcome is valid.
 * @param {string} home
 * @param {unknown} patch
 * @returns {Promise<void>}
 */
export function updateSettingsFile(home, patch) {
  const update = lastUpdate.then(() => {
    const layer = overlay(readSettingsFile(home), patch)
    settingsAt(home, layer)
    return replaceFile(settingsPath(home), `${JSON.stringify(layer, null, 2)}\n`)
  })
  lastUpdate = update.catch(() => {})
  return update
}
