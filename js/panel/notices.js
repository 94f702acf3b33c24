// What the page and `/pith` say before any figure: that the plugin is off, or that something is wrong.

/** @import { Status } from '../host/status.js' */
/** @typedef {import('./words.js').PageWords['notices']} Words */

/** @type {(problem: NonNullable<Status['settingsProblem']>, isOn: boolean, words: Words) => string} */
function settingsNotice({ path, message, place, inForce }, isOn, words) {
  const mistake = place && words[place.isTrailingComma ? 'comma' : 'mistake'](path, `${place.line}`, `${place.column}`)
  const kept = inForce === 'profile' ? words.keepsProfile : words.keepsLastGood
  return `${mistake ?? `${message}.`} ${kept} ${isOn ? words.isOn : words.isOff}`
}

/** @type {(status: Status, words: Words) => { id: string, text: string }[]} */
export function noticesOf({ settings, settingsProblem, unavailable, fallbackReason, lastFailure }, words) {
  const notices = {
    off: !settings.enabled && words.off,
    settings: settingsProblem && settingsNotice(settingsProblem, settings.enabled, words),
    ...Object.fromEntries(unavailable.map(({ feature, cause }) => [feature, words.unavailable[feature] + cause])),
    failure: lastFailure && words.failure(lastFailure),
    fallback: fallbackReason && words.fallback(fallbackReason),
  }
  return Object.entries(notices).flatMap(([id, text]) => (text ? { id, text } : []))
}
