// $DSH_HOME/pith.json: reading it over the profile's settings, following its edits, and writing it.
import { isUtf8 } from 'node:buffer'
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

/** Whether more text could still make this JSON. @param {string} text */
function couldBeJson(text) {
  try {
    JSON.parse(text)
    return true
  } catch (error) {
    const { message } = /** @type {Error} */ (error)
    return message.includes('end of JSON input') || Number(/ at position (\d+)/.exec(message)?.[1]) >= text.length
  }
}

/** Where a text stops being JSON, which V8 tells for only some mistakes. @param {string} text */
function placeOfMistake(text) {
  let [good, bad] = [0, text.length + 1]
  while (bad - good > 1) {
    const middle = (good + bad) >> 1
    if (couldBeJson(text.slice(0, middle))) good = middle
    else bad = middle
  }
  const before = text.slice(0, good)
  // A trailing comma shows only at the bracket after it.
  const isTrailingComma = before.trimEnd().endsWith(',') && /[}\]]/.test(text.charAt(good))
  const lines = (isTrailingComma ? before.trimEnd().slice(0, -1) : before).split('\n')
  return { line: lines.length, column: lines[lines.length - 1].length + 1, isTrailingComma }
}

/**
 * The file's own layer, unchecked; a missing or blank file is an empty one.
 * @param {string} home
 * @returns {Record<string, any>}
 */
export function readSettingsFile(home) {
  const path = settingsPath(home)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return {}
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${path} must be a file of at most 1 MB`)
  const bytes = readFileSync(path)
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${path} must be JSON in UTF-8: it is in another encoding`)
  const text = new TextDecoder().decode(bytes)
  let layer
  try {
    layer = text.trim() ? JSON.parse(text) : {}
  } catch {
    const place = placeOfMistake(text)
    const mistake = place.isTrailingComma ? 'remove the comma' : 'there is a mistake'
    const message = `${path} must be JSON in UTF-8: ${mistake} at line ${place.line}, column ${place.column}`
    throw Object.assign(new Error(message), { place })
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

/** As in JSON Merge Patch, null removes a key. A section that this empties goes too. @type {(base: unknown, patch: unknown) => unknown} */
function overlay(base, patch) {
  if (!isRecord(patch)) return patch ?? undefined
  const merged = new Map(isRecord(base) ? Object.entries(base) : [])
  for (const [key, value] of Object.entries(patch)) merged.set(key, overlay(merged.get(key), value))
  const entries = [...merged].filter(([, value]) => value !== undefined)
  return entries.length === 0 && merged.size > 0 ? undefined : Object.fromEntries(entries)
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
    const layer = overlay(readSettingsFile(home), patch) ?? {}
    settingsAt(home, layer)
    return replaceFile(settingsPath(home), `${JSON.stringify(layer, null, 2)}\n`)
  })
  lastUpdate = update.catch(() => {})
  return update
}
