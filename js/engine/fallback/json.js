// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON's strings may not hold them
const STRING_PIECES = /[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*){0,1000}/y
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y

const MAX_PARSED_CHARS = 1 << 20

/** @param {string} text */
export function isJson(text) {
  if (text.length > MAX_PARSED_CHARS) return scansAsJson(text)
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/**
 * Slower than `JSON.parse`, but that builds the value, which can take over sixty times the size of the text.
 * @param {string} text
 */
export function scansAsJson(text) {
  let at = 0
  /** @param {string} mark */
  const takes = (mark) => {
    for (let unit = text.charCodeAt(at); unit === 32 || unit === 10 || unit === 13 || unit === 9; )
      unit = text.charCodeAt(++at)
    return text[at] === mark && ++at > 0
  }
  /** @param {RegExp} pattern */
  const advances = (pattern) => {
    pattern.lastIndex = at
    if (!pattern.test(text) || pattern.lastIndex === at) return false
    at = pattern.lastIndex
    return true
  }
  const endsString = () => {
    while (text[at] !== '"') if (!advances(STRING_PIECES)) return false
    return ++at > 0
  }
  const inObject = new Uint8Array(text.length + 1)
  for (let depth = 0; ; ) {
    if (inObject[depth] && !(takes('"') && endsString() && takes(':'))) return false
    const isObject = takes('{')
    if (isObject || takes('[')) {
      if (!takes(isObject ? '}' : ']')) {
        inObject[++depth] = Number(isObject)
        continue
      }
    } else if (!(takes('"') ? endsString() : advances(SCALAR))) return false
    while (depth > 0 && takes(inObject[depth] ? '}' : ']')) depth--
    if (depth === 0) return !takes('') && at === text.length
    if (!takes(',')) return false
  }
}

/**
 * @param {string} text
 * @returns {ArrayLike<number>}
 */
export function outline(text) {
  const marks = []
  let depth = 0
  for (let at = 0; at < text.length; at++) {
    const char = text[at]
    if (char === '"') for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++
    if (char === '[' || char === '{') depth++
    if (depth === 1 && '[{,:]}'.includes(char)) marks.push(at)
    if (char === ']' || char === '}') depth--
  }
  return marks
}
