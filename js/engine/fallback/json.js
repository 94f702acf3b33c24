/** @param {string} text */
export function isJson(text) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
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
