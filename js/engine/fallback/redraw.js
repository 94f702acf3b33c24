const MANY_STATES = 5
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const BEFORE_ESCAPE = /\r\x1b/g
const ERASES = /^\x1b\[[02]?K/
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const WITHIN_LINE = /\r[^\n]/g
const WRITTEN_STATE = /[^ \r][^\r]*/g
const GAUGE = /\d%|\d\/\d|B\/s|-:-/
const NO_LETTERS = /[^A-Za-z\xc0-\u1fff\u2c00-\uffff]+/g

/** @typedef {(state: string, next: string) => boolean} IsReplaced */

/** @type {(line: string, counts: (state: string) => boolean, isReplaced: IsReplaced) => string} */
function rewriteLine(line, counts, isReplaced) {
  let done = ''
  /** The stretch that stays and is not yet in `done`. */
  let [keptFrom, keptTo] = [0, 0]
  /** @type {(from: number, to: number) => void} */
  function keep(from, to) {
    if (from > keptTo) [done, keptFrom] = [done + line.slice(keptFrom, keptTo), from]
    keptTo = to
  }
  let [held, heldAt] = ['', -1]
  for (let from = 0, to = 0; from <= line.length; from = to + 1) {
    to = (line.indexOf('\r', from) + 1 || line.length + 1) - 1
    const state = line.slice(from, to)
    if (!counts(state)) continue
    if (heldAt >= 0 && !isReplaced(held, state)) keep(heldAt, heldAt + held.length + 1)
    held = state
    heldAt = from
  }
  if (heldAt >= 0) keep(heldAt, heldAt + held.length)
  return done + line.slice(keptFrom, keptTo)
}

/** @type {(text: string, pattern: RegExp, counts: (state: string) => boolean, judge: (line: string) => IsReplaced) => string} */
function rewrite(text, pattern, counts, judge) {
  let [done, read] = ['', 0]
  for (pattern.lastIndex = 0; pattern.test(text); pattern.lastIndex = read) {
    const start = text.lastIndexOf('\n', pattern.lastIndex - 1) + 1
    let end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1
    if (text[end - 1] === '\r') end--
    const line = text.slice(start, end)
    done += text.slice(read, start) + rewriteLine(line, counts, judge(line))
    read = end
  }
  return done + text.slice(read)
}

/** @type {IsReplaced} */
const isErased = (_, next) => ERASES.test(next)

/** @param {string} text */
export const dropErased = (text) =>
  rewrite(
    text,
    BEFORE_ESCAPE,
    () => true,
    () => isErased,
  )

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

/** @type {(line: string) => IsReplaced} */
function judgeOf(line) {
  const written = line.matchAll(WRITTEN_STATE)
  const isOneOfMany = Array.from({ length: MANY_STATES }, () => written.next()).every(({ done }) => !done)
  let followsItsLike = false
  return (state, next) => {
    const followed = followsItsLike
    followsItsLike = isSameDisplay(state, next, isOneOfMany)
    return followed || followsItsLike
  }
}

/** @param {string} text */
export const dropRedrawn = (text) => rewrite(text, WITHIN_LINE, (state) => /[^ ]/.test(state), judgeOf)
