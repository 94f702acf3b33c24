// Generated text for tests and benchmarks.

/** A different word for each number, with no digit in it. */
export const word = (number) => `w${number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`

export const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('')
