// A failure's report holds its own values, which are never folded however much they look like another's.
import { anyOf, Kind } from '../../engine/kinds.js'
import { FEW_COPIES, REPORT } from '../tuning.js'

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
  /** @type {Map<string, { segment: import('../../engine/kinds.js').Segment, end: number }[]>} */
  const byReport = new Map()
  for (const [index, segment] of segments.entries()) {
    if (segment.kind !== Kind.failure || !isOn(sheet.familyOf(segment))) continue
    let last = index
    while (inReport[last + 1]) last++
    const { end } = segments[last]
    const report = sheet.slice(segment.line + 1, end).trim()
    if (report !== '' && !byReport.get(report)?.push({ segment, end })) byReport.set(report, [{ segment, end }])
  }
  for (const [, ...others] of byReport.values()) {
    if (others.length < FEW_COPIES) continue
    for (const { segment, end } of others) sheet.fold(segment.line, end, sheet.familyOf(segment))
  }
}
