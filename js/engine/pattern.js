// The regular-expression syntax that means the same to Rust's regex crate and to V8.

export const MAX_PATTERN_CHARS = 2000
const MAX_REPEAT = 200
const TOKENS = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?.?|\{[\d,]+\}|./gs
const ESCAPE = /^\\[dDwWsSbt^$\\.*+?()[\]{}|/-]$/

/** @param {string} pattern */
export const tokensOf = (pattern) => pattern.match(TOKENS) ?? []

/** @param {string} token */
function faultIn(token) {
  if (token[0] === '\\' && !ESCAPE.test(token)) return `the escape ${token} is not supported`
  if (token.startsWith('(?') && token !== '(?:') return 'lookaround, named groups and flags are not supported'
  if (token[0] === '{' && token.match(/\d+/g)?.some((count) => Number(count) > MAX_REPEAT)) {
    return `a count is over ${MAX_REPEAT}`
  }
  if (token[0] !== '[') return undefined
  const escapes = token.match(/\\./gs) ?? []
  if (escapes.some((one) => one === '\\b' || !ESCAPE.test(one))) return `${token} has an unsupported escape`
  const members = token.slice(1, -1).replace(/\\./gs, 'x')
  if (/^\^?$|\[|&&|--|~~/.test(members)) return `${token} is empty, or needs a backslash before [, or doubles & - ~`
  return /.-[^ -~]|[^ -~]-./s.test(members) ? `${token} has a range beyond ASCII` : undefined
}

/**
 * Why the engines could read a pattern differently, or undefined if they agree on it.
 * @param {string} pattern
 */
export function portabilityFault(pattern) {
  if (pattern.length > MAX_PATTERN_CHARS) return `it is over ${MAX_PATTERN_CHARS} characters long`
  if (/[^\S \t]/.test(pattern)) return 'write \\s for white space other than a space or a tab'
  try {
    new RegExp(pattern, 'u')
  } catch (error) {
    return /** @type {Error} */ (error).message
  }
  return tokensOf(pattern).map(faultIn).find(Boolean)
}
