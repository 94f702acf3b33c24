// Hides long runs of a library's stack frames, but for the innermost, which is the one beside the error.
import { isError, Kind } from '../../engine/kinds.js'
import { MIN_FRAMES } from '../tuning.js'

/** @type {import('./index.js').Fold} */
export function foldFrames(sheet, { isOn }) {
  const { segments, rules } = sheet
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index]
    if (segment.kind !== Kind.frame || !isOn(sheet.familyOf(segment))) continue
    const frames = sheet.linesOf(segment)
    if (frames.length < MIN_FRAMES) continue
    const { innermostLast } = rules[segment.rule]
    const isBesideError = isError(segments[innermostLast ? index + 1 : index - 1]?.kind ?? Kind.text)
    const from = isBesideError && !innermostLast ? frames[1] : segment.line
    const to = isBesideError && innermostLast ? frames[frames.length - 1] : segment.end
    sheet.fold(from, to, sheet.familyOf(segment))
  }
}
