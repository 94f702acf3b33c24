// `dsh-pith doctor`: checks the engine, the settings, the store, the DSH version and what that DSH lacks, and says what is wrong.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual, parseArgs } from 'node:util'
import { dshHome, loadSettings, settingsPath } from '../config/file.js'
import { DEFAULTS, KEYS, settingAt } from '../config/index.js'
import { engine, fallbackReason } from '../engine/index.js'
import { readUnavailable } from '../host/availability.js'
import { whyUneditable } from '../host/edits.js'
import { installedVersion, isAtLeast, readManifest } from '../host/installed-version.js'
import { listLogs, missingSupport } from '../host/stored-logs.js'
import { writePrivate } from '../store/files.js'
import { originalsDirectory } from '../store/originals.js'

/** @typedef {['ok' | 'note' | 'FAIL', string]} Finding */

/** @returns {Finding} */
const checkEngine = () =>
  engine === 'native' ? ['ok', 'native'] : ['note', `js (same results, slower): ${fallbackReason}`]

/** @param {string} home @param {unknown} settings @returns {Finding} */
function describeSettings(home, settings) {
  const changed = KEYS.filter(({ key }) => !isDeepStrictEqual(settingAt(settings, key), settingAt(DEFAULTS, key)))
  const lines = changed.map(({ key }) => `${key}: ${JSON.stringify(settingAt(settings, key))}`)
  const summary = `the defaults${lines.length > 0 ? `, with these from ${settingsPath(home)}` : ''} (a profile's row is not read here)`
  return ['ok', [summary, ...lines].join('\n')]
}

/** @param {string} directory @returns {Promise<Finding>} */
async function checkStore(directory) {
  const probe = join(directory, `doctor-${process.pid}.tmp`)
  await writePrivate(probe, 'probe').catch((error) => {
    throw new Error(`${directory} is not writable: ${error.message}\nFix the folder, or set spillover.directory.`)
  })
  await rm(probe)
  return ['ok', `${directory} is writable`]
}

/** @param {string} home @returns {Finding} */
function checkHost(home) {
  const range = readManifest().engines.dsh
  const found = installedVersion(home)
  if (!found)
    return ['note', `not found; the plugin needs ${range}. Set DSH_VERSION, or DSH_ASAR to Desktop's app.asar.`]
  const isSupported = isAtLeast(found.version, range.replace('>=', ''))
  return [
    isSupported ? 'ok' : 'FAIL',
    `${found.version} ${isSupported ? 'meets' : 'does not meet'} ${range} (from ${found.source})`,
  ]
}

const FEATURE_NAMES = {
  release: 'archive, checkpoint and making room',
  history: 'statistics and references to earlier results',
  totals: 'rebuilding totals from stored sessions',
}

/**
 * What the plugin found missing when DSH last ran, and what the latest stored session shows even if it never has.
 * @param {string} home @returns {Promise<Finding>}
 */
async function checkFeatures(home) {
  const [latest] = listLogs(join(home, 'sessions')).sort((a, b) => b.changedAt - a.changedAt)
  const causes = new Map((await readUnavailable(home)).map(({ feature, cause }) => [feature, cause]))
  const uneditable = latest && whyUneditable(latest.format)
  if (uneditable) causes.set('release', uneditable)
  const lines = [...causes].map(([feature, cause]) => `off: ${FEATURE_NAMES[feature]}, because ${cause}`)
  if (lines.length > 0) return ['FAIL', [...lines, 'Trimming and recall still work.'].join('\n')]
  if (!latest) return ['note', `${home} holds no session yet, so there is nothing to check them against`]
  const unreadable = missingSupport(latest)
  if (unreadable) return ['note', `all on in DSH, but not this command's stats and replay: ${unreadable}`]
  return ['ok', `all on (session log format ${latest.format})`]
}

/** @param {string[]} args */
export async function main(args) {
  parseArgs({ args })
  const home = dshHome()
  let settings = DEFAULTS
  /** @type {Record<string, () => Finding | Promise<Finding>>} */
  const checks = {
    engine: checkEngine,
    settings() {
      settings = loadSettings(home)
      return describeSettings(home, settings)
    },
    store: () =>
      settings.spillover.enabled ? checkStore(originalsDirectory(home, settings)) : ['note', 'saving is off'],
    DSH: () => checkHost(home),
    features: () => checkFeatures(home),
  }
  console.log(
    `dsh-pith ${readManifest().version} on Node ${process.versions.node}, ${process.platform} ${process.arch}`,
  )
  let exitCode = 0
  for (const [name, check] of Object.entries(checks)) {
    const [level, text] = await (async () => check())().catch((error) => ['FAIL', error.message])
    const label = `${level.padEnd(6)}${`${name}:`.padEnd(10)}`
    console.log(label + text.replaceAll('\n', `\n${' '.repeat(label.length)}`))
    if (level === 'FAIL') exitCode = 1
  }
  return exitCode
}
