// Checks layers of settings against the table of keys and merges them over the defaults.
import { KEYS } from './keys.js'

export { KEYS }

/** @typedef {import('../../lib.js').Settings} Settings */
/** @typedef {import('./keys.js').Key} Key */
/** @typedef {{ path: string[], message: string }} Issue */

const OVERRIDABLE = ['enabled', 'stripAnsi', 'thresholdChars', 'headChars', 'tailChars']
const BY_NAME = new Map(KEYS.map((row) => [row.key, row]))
const SECTIONS = new Set(KEYS.filter(({ key }) => key.includes('.')).map(({ key }) => key.split('.')[0]))

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)
/** A setting by its dotted key. @type {(settings: unknown, key: string) => unknown} */
export const settingAt = (settings, key) =>
  key.split('.').reduce((/** @type {any} */ section, name) => section?.[name], settings)
/** @param {unknown} value */
const isName = (value) => typeof value === 'string' && value !== ''

/**
 * What a key allows, in words, and the test for it.
 * @param {Key} row
 * @returns {[string, (value: any) => boolean]}
 */
export function allowed({ type, choices = [], min = 0, max = Number.POSITIVE_INFINITY }) {
  const range = Number.isFinite(max) ? `from ${min} to ${max}` : `of ${min} or more`
  switch (type) {
    case 'boolean':
      return ['true or false', (value) => typeof value === 'boolean']
    case 'count':
      return [`a whole number ${range}`, (value) => Number.isSafeInteger(value) && value >= min && value <= max]
    case 'number':
      return [`a number ${range}`, (value) => Number.isFinite(value) && value >= min && value <= max]
    case 'choice':
      return [`one of ${choices.join(', ')}`, (value) => choices.includes(value)]
    case 'names':
    case 'paths':
      return [`a list of ${type}`, (value) => Array.isArray(value) && value.every(isName)]
    case 'path':
      return ['a path or null', (value) => value === null || isName(value)]
    case 'template':
      return [
        'text that holds {{checkpoint}} and {{index}}',
        (value) => isName(value) && value.includes('{{checkpoint}}') && value.includes('{{index}}'),
      ]
    case 'overrides':
      return ['a map of tool names', isRecord]
    case 'function':
      return ['a function', (value) => typeof value === 'function']
  }
}

/** @type {(path: string[], expected: string, value: unknown) => Issue} */
function wrongValue(path, expected, value) {
  const isData = typeof value === 'string' || typeof value === 'object'
  const shown = (isData ? JSON.stringify(value) : String(value)).slice(0, 80)
  return { path, message: `${path.join('.') || 'the configuration'} must be ${expected}, not ${shown}` }
}

/** @type {(path: string[], known: string[]) => Issue} */
function unknownKey(path, known) {
  const name = path[path.length - 1].toLowerCase()
  const meant = KEYS.map(({ key }) => key).filter((key) => `.${key.toLowerCase()}`.endsWith(`.${name}`))
  const nested = meant.map((key) => key.replace(/(.+)\.(.+)/, '$2 under $1'))
  const advice = meant.length > 0 ? `did you mean ${nested.join(', or ')}?` : `the keys here are ${known.join(', ')}`
  return { path, message: `${path.join('.')} is not a setting; ${advice}` }
}

/** @param {string} prefix a section and its dot, or '' */
function namesUnder(prefix) {
  const keys = KEYS.filter(({ key }) => key.startsWith(prefix))
  return [...new Set(keys.map(({ key }) => key.slice(prefix.length).split('.')[0]))]
}

/**
 * Copies one level of a layer into `target`, and reports what it refuses.
 * @param {Record<string, any>} target
 * @param {unknown} layer
 * @param {string[]} at
 * @param {Issue[]} issues
 */
function merge(target, layer, at, issues) {
  // YAML reads a section with no keys as null.
  if (layer === undefined || layer === null) return
  if (!isRecord(layer)) return void issues.push(wrongValue(at, 'a map of settings', layer))
  const isOverride = at[0] === 'overrides'
  const prefix = at.length === 1 ? `${at[0]}.` : ''
  for (const [name, value] of Object.entries(layer)) {
    const path = [...at, name]
    const row = name.includes('.') || (isOverride && !OVERRIDABLE.includes(name)) ? null : BY_NAME.get(prefix + name)
    if (value === undefined) continue
    if (at.length === 0 && SECTIONS.has(name)) merge(target[name], value, path, issues)
    else if (!row) issues.push(unknownKey(path, isOverride ? OVERRIDABLE : namesUnder(prefix)))
    else if (!allowed(row)[1](value)) issues.push(wrongValue(path, allowed(row)[0], value))
    else if (row.type !== 'overrides') target[name] = Array.isArray(value) ? [...value] : value
    else {
      for (const tool of Object.keys(value)) {
        target.overrides[tool] ??= {}
        merge(target.overrides[tool], value[tool], [...path, tool], issues)
      }
    }
  }
}

/** @type {<T extends object>(value: T) => T} */
function freeze(value) {
  for (const member of Object.values(value)) if (typeof member === 'object' && member !== null) freeze(member)
  return Object.freeze(value)
}

/** The top-level keys that some layer gave. @type {WeakMap<object, Set<string>>} */
const givenKeys = new WeakMap()

/** Whether the user has set a size, even to its default. @type {(settings: Settings, key: keyof Settings) => boolean} */
export const isGiven = (settings, key) => givenKeys.get(settings)?.has(key) ?? settings[key] !== DEFAULTS[key]

/** @param {any} layer */
const keysGivenBy = (layer) => [
  ...(givenKeys.get(layer) ?? Object.keys(layer ?? {}).filter((key) => layer[key] !== undefined)),
]

/**
 * Merges layers key by key over the defaults; later layers win.
 * @param {...unknown} layers
 * @returns {Settings}
 * @throws {Error & { issues: Issue[] }}
 */
export function resolveSettings(...layers) {
  /** @type {any} */
  const settings = {}
  for (const row of KEYS) {
    const [first, second] = row.key.split('.')
    if (second === undefined) settings[first] = row.default
    else if (row.default !== undefined) settings[first] = { ...settings[first], [second]: row.default }
  }
  // No prototype: a tool may be named `constructor`.
  settings.overrides = Object.create(null)
  /** @type {Issue[]} */
  const issues = []
  for (const layer of layers) merge(settings, layer, [], issues)
  if (issues.length > 0) throw Object.assign(new Error(issues.map(({ message }) => message).join('; ')), { issues })
  givenKeys.set(settings, new Set(layers.flatMap(keysGivenBy)))
  return freeze(settings)
}

export const DEFAULTS = resolveSettings()

/** The Standard Schema through which Cordis checks the profile's row. */
export const Config = {
  '~standard': {
    version: /** @type {const} */ (1),
    vendor: 'dsh-pith',
    /** @param {unknown} value */
    validate(value) {
      try {
        resolveSettings(value)
        return { value: value ?? {} }
      } catch (error) {
        return { issues: /** @type {{ issues: Issue[] }} */ (error).issues }
      }
    },
  },
}
