// Leaves the first of the pieces of evidence that say the same. The index tells of the others, and of their places.
import { isEvidence, Kind } from '../../engine/kinds.js'
import { quoteOf, sortOf } from '../messages.js'
import { FEW_COPIES } from '../tuning.js'

/** @type {import('./index.js').Fold} */
export function foldCopies(sheet, { isOn }, inReport) {
  const { segments } = sheet
  const totals = new Uint32Array(segments.length)
  for (const { original } of segments) totals[original]++
  const lastTotals = segments.findLast(({ kind }) => kind === Kind.summary || kind === Kind.verdict)
  /** @type {Map<string, number>} */
  const sorts = new Map()
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    const { kind, original, line, end, placeStart, placeEnd } = segment
    if (totals[original] <= FEW_COPIES || !isEvidence(kind) || inReport[index]) continue
    if (kind === Kind.status || kind === Kind.failure || segment === lastTotals || !isOn(sheet.familyOf(segment)))
      continue
    if (original === index) {
      // The index has to quote it, so a few of each sort are enough to show.
      if (placeEnd === placeStart || !/[./\\]/.test(sheet.splitAtPlace(segment)[0])) continue
      const sort = sortOf(quoteOf(sheet, segment))
      sorts.set(sort, (sorts.get(sort) ?? 0) + 1)
      if ((sorts.get(sort) ?? 0) <= FEW_COPIES) continue
    }
    sheet.fold(line, end, sheet.familyOf(segment))
    // The stack below a copy is a copy too.
    const below = segments[index + 1]
    if (below?.kind === Kind.frame) sheet.fold(below.line, below.end, sheet.familyOf(below))
  }
}
