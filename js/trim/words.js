// Numbers as our markers write them, whatever the locale.

/** @type {(value: number) => string} */
export const grouped = (value) =>
  value < 1000 ? `${value}` : `${grouped(Math.floor(value / 1000))},${`${1000 + (value % 1000)}`.slice(1)}`

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`

/**
 * As many names as fit, and a count of the rest.
 * @param {string[]} names
 * @param {number} room
 * @param {string} noun
 * @param {number} [total] where there are more than `names` holds
 */
export function naming(names, room, noun, total = names.length) {
  const rest = (/** @type {number} */ count) => `${counted(count, `more ${noun}`)} not named`
  let left = room - rest(total).length
  const firstLeftOut = names.findIndex((name) => {
    left -= name.length + 2
    return left < 0
  })
  const named = firstLeftOut < 0 ? names : names.slice(0, firstLeftOut)
  return [...named, ...(total > named.length ? [rest(total - named.length)] : [])].join(', ')
}
