// The value at a JSON pointer, or what there is where the pointer goes astray.
import { snap } from '../engine/index.js'
import { membersOf, valueAt } from '../engine/json.js'
import { plural } from './lines.js'

const MAX_KEYS = 30
const MAX_KEYS_CHARS = 600

/** @param {string} value */
function contentsOf(value) {
  if (value[0] !== '{' && value[0] !== '[') return 'has no members'
  const { isObject, count, key } = membersOf(value)
  if (!isObject || count === 0) return `has ${plural(count, 'item')}`
  const keys = Array.from({ length: Math.min(count, MAX_KEYS) }, (_, index) => key(index)).join(', ')
  const shown = keys.slice(0, snap(keys, MAX_KEYS_CHARS))
  return `has the keys ${shown}${count > MAX_KEYS || shown !== keys ? ` … (${count} in all)` : ''}`
}

/**
 * Throws where there is none. A closing `/` that names no empty key is ignored, so "/" is the top level.
 * @type {(json: string, pointer: string) => string}
 */
export function pointedTo(json, pointer) {
  for (let path = pointer; ; path = path.slice(0, path.lastIndexOf('/'))) {
    const value = valueAt(json, path)
    if (value === undefined) continue
    if (pointer === path || pointer === `${path}/`) return value
    throw new Error(`there is no value at this pointer; ${path ? `"${path}"` : 'the top level'} ${contentsOf(value)}`)
  }
}
