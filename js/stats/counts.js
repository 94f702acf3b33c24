// Counters are flat maps from a dotted name to a number, so that sessions add up and subtract without a schema.

/** @typedef {Record<string, number>} Counts */

/** The size buckets, each from its own size up to the next one's. */
export const BUCKETS = [
  { from: 0, label: '<500' },
  { from: 500, label: '500–1k' },
  { from: 1000, label: '1–2k' },
  { from: 2000, label: '2–5k' },
  { from: 5000, label: '5–20k' },
  { from: 20_000, label: '20k+' },
]

/** The counter group of a result's size. @param {number} chars */
export const bucketOf = (chars) => `bucket.${BUCKETS.findLast(({ from }) => chars >= from)?.from}`

/**
 * A counter at zero is dropped, so equal figures are equal objects however they were reached.
 * @param {Counts} counts
 * @param {string} group
 * @param {Counts} amounts
 */
export function count(counts, group, amounts) {
  for (const name in amounts) add(counts, `${group}.${name}`, amounts[name])
}

/** @type {(counts: Counts, name: string, amount: number) => void} */
function add(counts, name, amount) {
  const sum = (counts[name] ?? 0) + amount
  if (sum) counts[name] = sum
  else delete counts[name]
}

/**
 * Brings a total up to date after one of its parts changed.
 * @param {Counts} total
 * @param {Counts} before
 * @param {Counts} after
 */
export function replacePart(total, before, after) {
  for (const name in after) add(total, name, after[name])
  for (const name in before) add(total, name, -before[name])
}

/**
 * The names between `group.` and `.field`, sorted.
 * @param {Counts} counts
 * @param {string} group
 * @param {string} field
 */
export const membersOf = (counts, group, field) =>
  Object.keys(counts)
    .filter((name) => name.startsWith(`${group}.`) && name.endsWith(`.${field}`))
    .map((name) => name.slice(group.length + 1, -field.length - 1))
    .sort()
