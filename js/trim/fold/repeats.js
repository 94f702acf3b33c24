// Hides the lines that differ from many others only in numbers, times and ids. The engine has left out each
// template's first and last, and any line with an odd value.
import { isEvidence, Kind } from '../../engine/kinds.js'
import { LONG_RUN_LINES } from '../tuning.js'

/** @type {import('./index.js').Fold} */
export function foldRepeats(sheet, { isOn }, inReport) {
  if (!isOn('log')) return
  const { segments } = sheet
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    if (segment.kind !== Kind.repeat || inReport[index]) continue
    const next = segments[index + 1]
    const leadsUp =
      segment.end - segment.line >= LONG_RUN_LINES && next && isEvidence(next.kind) && !sheet.isFolded(next.line)
    sheet.fold(segment.line, leadsUp ? sheet.lastOf(segment) : segment.end, 'log')
  }
}
