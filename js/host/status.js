// How the plugin stands: its engine, its settings, and whatever is wrong.
import { loadSettings, settingsPath } from '../config/file.js'
import { engine, fallbackReason } from '../engine/index.js'
import { readManifest } from './installed-version.js'

/** @import { Runtime } from './plugin.js' */
/** @typedef {ReturnType<typeof statusOf>} Status */

/** Asked afresh each time, so that it goes when the file is mended. @param {Runtime} runtime */
function settingsProblem({ home, profile, settings }) {
  try {
    loadSettings(home, profile)
  } catch (/** @type {any} */ { message, place }) {
    const inForce = settings() === profile ? 'profile' : 'last-good'
    return { path: settingsPath(home), message: String(message), place, inForce }
  }
}

/** @param {Runtime} runtime */
export function statusOf(runtime) {
  const unavailable = runtime.unavailable()
  return {
    version: readManifest().version,
    engine,
    fallbackReason,
    unavailable,
    releaseOffReason: unavailable.find(({ feature }) => feature === 'release')?.cause,
    settings: runtime.settings(),
    settingsProblem: settingsProblem(runtime),
    lastFailure: runtime.diagnostics.lastFailure,
  }
}
