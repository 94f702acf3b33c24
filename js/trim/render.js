// Writes out a sheet: shown lines as they are, and a marker for each gap.
import { shortenLine } from './long-line.js'
import { gapsOf } from './markers.js'

/** @import { Wording } from './markers.js' */
/** @import { Sheet } from './sheet.js' */
/** @typedef {{ text: string, omittedChars: number, omittedLines: number, hidden: [number, number][] }} Rendered */

/**
 * @param {Sheet} sheet
 * @param {Wording} wording
 * @param {(stretch: string) => string} rewrite what each stretch of shown lines goes through
 */
export function render(sheet, wording, rewrite) {
  const { lineChars, indexes } = sheet
  const { linesBefore } = wording
  /** @type {Rendered} */
  const out = { text: '', omittedChars: 0, omittedLines: 0, hidden: [] }

  /** @type {(start: number, end: number) => void} */
  function writeShown(start, end) {
    let [stretch, from] = ['', start]
    for (let line = start; line < end && sheet.chars(line, end) > lineChars; line++) {
      if (sheet.chars(line, line + 1) <= lineChars || sheet.cost(line) !== lineChars) continue
      const short = shortenLine(sheet.slice(line), linesBefore + line + 1, lineChars)
      stretch += sheet.slice(from, line) + short.text
      out.omittedChars += short.omittedChars
      from = line + 1
    }
    out.text += rewrite(stretch + sheet.slice(from, end))
  }

  let shownFrom = 0
  for (const { from, to, marker } of gapsOf(sheet, wording)) {
    writeShown(shownFrom, from)
    shownFrom = to
    if (marker === '') continue
    out.text += marker
    out.omittedChars += sheet.chars(from, to)
    out.omittedLines += to - from
    out.hidden.push([linesBefore + from + 1, linesBefore + to])
    for (const { line, text } of indexes) if (line >= from && line < to) out.text += text
  }
  writeShown(shownFrom, sheet.count)
  return out
}
