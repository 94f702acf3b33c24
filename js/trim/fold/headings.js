// A heading goes with what follows it: it is hidden where nothing under it is left.
import { isDiagnostic, Kind } from '../../engine/kinds.js'

/** @type {import('./index.js').Fold} */
export function foldHeadings(sheet, { isOn }) {
  const { segments } = sheet
  let headsShown = false
  for (let index = segments.length - 1; index >= 0; index--) {
    const segment = segments[index]
    const { kind, line, end } = segment
    if (kind === Kind.heading && !headsShown && sheet.isFolded(end) && isOn(sheet.familyOf(segment)))
      sheet.fold(line, end, sheet.familyOf(segment))
    headsShown = isDiagnostic(kind) ? headsShown || !sheet.isFolded(line) : kind === Kind.frame && headsShown
  }
}
