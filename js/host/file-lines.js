// Takes the file's own lines out of a `read` result, so that recall goes by the numbers that the model saw.

const OPENING = /^<path>[^\n]*<\/path>\n<type>file<\/type>\n<content>\n/
const NUMBER = /^(\d+):(?: |$)/
const OPENING_BYTES = 5000
const MAX_FOOTER_LINES = 5

/**
 * Undefined for any other result.
 * @param {Buffer} bytes a result as the host words it
 * @returns {import('../store/lines.js').Text | undefined}
 */
export function fileLinesOf(bytes) {
  if (!OPENING.test(bytes.toString('utf8', 0, OPENING_BYTES))) return undefined
  const rows = bytes.toString().replace(OPENING, '').split('\n')
  const fileLine = Number(NUMBER.exec(rows[0])?.[1])
  const lines = []
  for (const row of rows) {
    const label = NUMBER.exec(row)
    if (!label || Number(label[1]) !== fileLine + lines.length) break
    lines.push(`${row.slice(label[0].length)}\n`)
  }
  const isWhole = lines.length > 0 && rows.length - lines.length <= MAX_FOOTER_LINES
  return isWhole ? { bytes: Buffer.from(lines.join('')), fileLine } : undefined
}
