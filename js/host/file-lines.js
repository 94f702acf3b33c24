// Takes the file's own lines out of a result that shows them numbered, so that recall goes by the numbers that were seen.

/** How each of DSH's two file viewers opens its result, and numbers a line. */
const VIEWS = [
  { tool: 'read', opening: /^<path>[^\n]*<\/path>\n<type>file<\/type>\n<content>\n/, number: /^(\d+):(?: |$)/ },
  {
    tool: 'str_replace_editor',
    opening: /^Here's the content of [^\n]* with line numbers [^\n]*:\n/,
    number: /^ *(\d+) {2}/,
  },
]
const OPENING_BYTES = 5000
const MAX_FOOTER_LINES = 5

/**
 * Undefined for any other result.
 * @param {Buffer} bytes a result as the host words it
 * @param {string} [tool] where it is known
 * @returns {import('../store/lines.js').Text | undefined}
 */
export function fileLinesOf(bytes, tool) {
  const view = VIEWS.find(
    (each) => each.tool === (tool ?? each.tool) && each.opening.test(bytes.toString('utf8', 0, OPENING_BYTES)),
  )
  if (!view) return undefined
  const rows = bytes.toString().replace(view.opening, '').split('\n')
  const fileLine = Number(view.number.exec(rows[0])?.[1])
  const lines = []
  for (const row of rows) {
    const label = view.number.exec(row)
    if (!label || Number(label[1]) !== fileLine + lines.length) break
    lines.push(`${row.slice(label[0].length)}\n`)
  }
  const isWhole = lines.length > 0 && rows.length - lines.length <= MAX_FOOTER_LINES
  return isWhole ? { bytes: Buffer.from(lines.join('')), fileLine } : undefined
}
