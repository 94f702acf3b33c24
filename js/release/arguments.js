// Checks a call's arguments against a schema, since the host checks none.
import { isRecord } from '../config/index.js'
import { preview } from './stubs.js'

/** @import { Schema } from './schemas.js' */
/** @typedef {{ path: string, hint: string, oversized?: boolean }} Problem */

const MAX_LIST_ITEMS = 200

/** @type {Record<string, [string, (value: any) => boolean]>} */
const TYPES = {
  string: ['text that is not blank', (value) => typeof value === 'string' && value.trim() !== ''],
  integer: ['a whole number, 0 or more', (value) => Number.isSafeInteger(value) && value >= 0],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
  array: ['a list', Array.isArray],
  object: ['an object', isRecord],
}

/** A value of the model's, short and on one line. @param {unknown} value */
export const shown = (value) => preview(JSON.stringify(value) ?? 'nothing')

/** @param {Schema} schema @returns {string} */
function expected(schema) {
  if ('const' in schema) return String(schema.const)
  if (schema.properties) return `an object { ${Object.keys(schema.properties).join(', ')} }`
  if (schema.items?.type) return `a list, each item ${expected(schema.items)}`
  return TYPES[schema.type ?? ''][0]
}

/** @param {Schema} schema @param {unknown} value @returns {boolean} */
function hasType(schema, value) {
  return 'const' in schema ? value === schema.const : TYPES[schema.type ?? ''][1](value)
}

/** Models fill the optional fields that they do not mean with null or "". @param {Schema} schema @param {unknown} value */
const isLeftOut = (schema, value) => value === undefined || value === null || (value === '' && schema.type === 'string')

/**
 * Every field of the wrong type, missing or unknown.
 * @param {Schema} schema @param {any} value @returns {Problem[]}
 */
export function shapeProblems(schema, value, path = '') {
  if (!hasType(schema, value)) {
    const found = value === undefined ? 'it is missing' : `got ${shown(value)}`
    return [{ path: path || 'arguments', hint: `must be ${expected(schema)}; ${found}` }]
  }
  const { items, properties, required = [] } = schema
  if (Array.isArray(value) && value.length > MAX_LIST_ITEMS) {
    return [{ path, hint: `has ${value.length} items; send at most ${MAX_LIST_ITEMS}`, oversized: true }]
  }
  if (items)
    return value.flatMap((/** @type {unknown} */ item, /** @type {number} */ i) =>
      shapeProblems(items, item, `${path}[${i}]`),
    )
  if (!properties) return []
  const names = Object.keys(properties)
  /** @param {string} name */
  const at = (name) => (path ? `${path}.${name}` : name)
  return [
    ...names
      .filter((name) => required.includes(name) || !isLeftOut(properties[name], value[name]))
      .flatMap((name) => shapeProblems(properties[name], value[name], at(name))),
    ...Object.keys(value)
      .filter((name) => !names.includes(name))
      .map((name) => ({ path: at(preview(name)), hint: `is not a field; the fields here are ${names.join(', ')}` })),
  ]
}
