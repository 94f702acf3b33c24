// Reads members out of valid JSON as text, so that no number is rounded on the way.
import { outline } from './index.js'

const MAX_POINTER_DEPTH = 64

/**
 * A container's members by position.
 * @param {string} text an array or an object
 */
export function membersOf(text) {
  const marks = outline(text)
  const step = text[marks[0]] === '{' ? 2 : 1
  /** @param {number} mark */
  const after = (mark) => text.slice(marks[mark] + 1, marks[mark + 1]).trim()
  return {
    isObject: step === 2,
    count: marks.length === 2 && after(0) === '' ? 0 : (marks.length - 1) / step,
    /** @param {number} index */
    key: (index) => after(index * 2),
    /** @param {number} index */
    value: (index) => after(index * step + step - 1),
    /** @param {number} index */
    end: (index) => marks[(index + 1) * step],
  }
}

/**
 * The text of the value at a JSON pointer, or undefined where there is none.
 * @param {string} json
 * @param {string} pointer
 */
export function valueAt(json, pointer) {
  const [root, ...steps] = pointer.split('/')
  if (steps.length > MAX_POINTER_DEPTH) throw new Error(`the pointer is over ${MAX_POINTER_DEPTH} levels deep`)
  if (root !== '') return undefined
  let value = json.trim()
  for (const step of steps) {
    if (value[0] !== '{' && value[0] !== '[') return undefined
    const members = membersOf(value)
    const name = step.replaceAll('~1', '/').replaceAll('~0', '~')
    let index = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : -1
    if (members.isObject) {
      // Of two equal keys the last counts, as in JSON.parse.
      index = members.count - 1
      while (index >= 0 && JSON.parse(members.key(index)) !== name) index--
    }
    if (index < 0 || index >= members.count) return undefined
    value = members.value(index)
  }
  return value
}
