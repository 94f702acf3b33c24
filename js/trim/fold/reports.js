// A failure's report holds its own values, which are never folded however much they look like another's.
import { anyOf, Kind } from '../../engine/kinds.js'
import { groupBy } from '../group-by.js'
import { FEW_COPIES, MARKER_CHARS, REPORT } from '../tuning.js'

export const endsReport = anyOf('pass', 'skip', 'summary', 'verdict', 'step', 'failure')

/** By segment, whether it lies in the report below a failure. @param {import('../sheet.js').Sheet} sheet */
export function inReports({ segments }) {
  const inReport = new Uint8Array(segments.length)
  let reportEnd = 0
  for (let index = 0; index < segments.length; index++) {
    const { kind, line, end } = segments[index]
    if (endsReport(kind) || (kind === Kind.repeat && end - line >= REPORT.chatterLines)) reportEnd = 0
    inReport[index] = Number(line < reportEnd)
    if (kind === Kind.failure) reportEnd = line + REPORT.lines
  }
  return inReport
}

/** Many failures with one report, to the letter, keep the first; the index names the others. @type {import('./index.js').Fold} */
export function foldSameReports(sheet, { isOn }, inReport) {
  const { segments } = sheet
  /** @type {{ segment: import('../../engine/kinds.js').Segment, end: number }[]} */
  const failures = []
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    if (segment.kind !== Kind.failure || !isOn(sheet.familyOf(segment))) continue
    while (inReport[index + 1]) index++
    failures.push({ segment, end: segments[index].end })
  }
  // Sizes tell most reports apart without reading them.
  for (const [size, alike] of groupBy(failures, ({ segment, end }) => sheet.chars(segment.line + 1, end))) {
    if (size < MARKER_CHARS || alike.length <= FEW_COPIES) continue
    for (const [, [, ...others]] of groupBy(alike, ({ segment, end }) => sheet.slice(segment.line + 1, end))) {
      if (others.length >= FEW_COPIES)
        for (const { segment, end } of others) sheet.fold(segment.line, end, sheet.familyOf(segment))
    }
  }
}
