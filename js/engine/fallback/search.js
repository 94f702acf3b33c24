import { withinTime } from './timeout.js'

/**
 * @param {Buffer} buffer
 * @param {RegExp} regex
 * @param {number} limit
 */
export function search(buffer, regex, limit) {
  const found = withinTime(buffer.length, () => {
    const text = buffer.toString()
    const hits = []
    let total = 0
    let counted = 0
    let start = 0
    for (let from = 0, line = 1; from < text.length; line++) {
      const feed = text.indexOf('\n', from)
      const next = feed < 0 ? text.length : feed
      const content = text.slice(from, text[next - 1] === '\r' ? next - 1 : next)
      if (regex.test(content) && total++ < limit) {
        start += Buffer.byteLength(text.slice(counted, from))
        counted = from
        hits.push({ line, start, end: start + Buffer.byteLength(content) })
      }
      from = next + 1
    }
    return { total, hits }
  })
  if (!found) throw new Error('the pattern took too long; use a simpler one, with no repeat inside a repeat')
  return found
}

/** @type {(bytes: Buffer, most: number) => [passed: number, end: number]} */
export function passFeeds(bytes, most) {
  let [passed, at] = [0, 0]
  for (; passed < most && at < bytes.length; at++) if (bytes[at] === 10) passed++
  return [passed, at]
}
