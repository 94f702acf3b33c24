// The form's fields: what is in force, what pith.json says, and what a reset would bring back.
import { DEFAULTS, KEYS, settingAt } from '../config/index.js'
import { named, number } from '../stats/present.js'
import { FIELD_WORDS } from './field-words.js'

/** @import { Settings } from '../config/index.js' */
/** @typedef {ReturnType<typeof fieldsOf>[number]} Field */

/** Under this a banner and its markers fill the result. pith.json may say less, but the page will not write it. */
const MIN_THRESHOLD_CHARS = 500
const THRESHOLDS = ['thresholdChars', 'fileReadChars']
const CUT_SIZES = ['thresholdChars', 'headChars', 'tailChars']

/** @type {(key: string, settings: Settings, words: typeof FIELD_WORDS.en) => string | undefined} */
function warningOn(key, settings, words) {
  if (THRESHOLDS.includes(key) && Number(settingAt(settings, key)) < MIN_THRESHOLD_CHARS) return words.tinyThreshold
  const ends = settings.headChars + settings.tailChars
  if (CUT_SIZES.includes(key) && ends > settings.thresholdChars)
    return words.overThreshold(number(ends), number(settings.thresholdChars))
}

/**
 * @param {{ settings: Settings, profile: Settings, file: unknown }} layers `file` is pith.json as written
 * @param {keyof typeof FIELD_WORDS} language
 */
export function fieldsOf({ settings, profile, file }, language) {
  const words = FIELD_WORDS[language]
  return Object.entries(words.fields).map(([key, wording]) => {
    const [label, hint, names = {}] = /** @type {[string, string, object?]} */ (wording)
    const { type, choices, min = 0 } = /** @type {(typeof KEYS)[number]} */ (KEYS.find((row) => row.key === key))
    const [value, written, unset] = [settings, file, profile].map((layer) => settingAt(layer, key))
    const isSet = written !== undefined
    const least = THRESHOLDS.includes(key) ? MIN_THRESHOLD_CHARS : min
    const shown = type === 'boolean' ? words[unset ? 'on' : 'off'] : named(names, Object(unset).toLocaleString('en-US'))
    return {
      ...{ key, type, label, hint, isSet, least },
      choices: choices?.map((choice) => [choice, named(names, choice)]),
      // Setting a number can matter even at its default, so one that is not set is an empty box.
      value: type === 'count' ? String(written ?? '') : value,
      placeholder: type === 'count' ? number(Number(value)) : undefined,
      fallback: (unset === settingAt(DEFAULTS, key) ? words.byDefault : words.byProfile)(shown),
      invalid: words.invalid(label, number(least)),
      warning: isSet ? warningOn(key, settings, words) : undefined,
    }
  })
}
