const MANY_STATES = 5
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const BEFORE_ESCAPE = /\r\x1b/g
const ERASES = /^\x1b\[[02]?K/
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const WITHIN_LINE = /\r[^\n]/g
const GAUGE = /\d%|\d\/\d|B\/s|-:-/
const NO_LETTERS = /[^A-Za-z\xc0-\u1fff\u2c00-\uffff]+/g

/** @type {(text: string, pattern: RegExp, keep: (states: string[]) => string[]) => string} */
function rewrite(text, pattern, keep) {
  let [done, read] = ['', 0]
  for (pattern.lastIndex = 0; pattern.test(text); pattern.lastIndex = read) {
    const start = text.lastIndexOf('\n', pattern.lastIndex - 1) + 1
    let end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1
    if (text[end - 1] === '\r') end--
    done += text.slice(read, start) + keep(text.slice(start, end).split('\r')).join('\r')
    read = end
  }
  return done + text.slice(read)
}

/** @param {string} text */
export const dropErased = (text) =>
  rewrite(text, BEFORE_ESCAPE, (states) => states.filter((_, at) => !ERASES.test(states[at + 1] ?? '')))

/** @param {string} state */
const letters = (state) => state.replace(NO_LETTERS, '')
/** @param {string} state */
const lead = (state) => letters(state.split(/\d/, 1)[0])

/** @type {(state: string, next: string, isOneOfMany: boolean) => boolean} */
function isSameDisplay(state, next, isOneOfMany) {
  if (next.includes('\t')) return false
  if (GAUGE.test(state)) return /\d/.test(next) && lead(state) === lead(next)
  return isOneOfMany && !/\d\D+\d/.test(state) && letters(state) !== '' && letters(state) === letters(next)
}

/** @param {string} text */
export const dropRedrawn = (text) =>
  rewrite(text, WITHIN_LINE, (all) => {
    const states = all.filter((state) => /[^ ]/.test(state))
    const isOneOfMany = states.length >= MANY_STATES
    const isLikeNext = states.map(
      (state, at) => at + 1 < states.length && isSameDisplay(state, states[at + 1], isOneOfMany),
    )
    return states.filter((_, at) => at + 1 === states.length || !(isLikeNext[at] || isLikeNext[at - 1]))
  })
