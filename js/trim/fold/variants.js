// Messages that differ only in numbers may be different failures, so they fold only where they would crowd out the
// rest, and then to the first few, the last, and those with an odd value.
import { anyOf, Kind } from '../../engine/kinds.js'
import { groupBy } from '../group-by.js'
import { QUOTE_CHARS, VARIANTS } from '../tuning.js'

const mayVary = anyOf('error', 'warning', 'summary', 'verdict')
/** Places, numbers and ids, but not the digits within a name, as in `test_12` or `E0308`. */
const NUMBER = /\S*[:,]\d+[:)\]]*(?= )|\b(?:\d\w*|[\da-f]{7,})\b|[ _=-]/g

/** @type {import('./index.js').Fold} */
export function foldVariants(sheet, { isOn, threshold }, inReport) {
  if (!isOn('log')) return
  const candidates = sheet.segments.filter(
    ({ kind, line }, index) => mayVary(kind) && !inReport[index] && !sheet.isFolded(line),
  )
  for (const [, variants] of groupBy(candidates, ({ template }) => template)) {
    if (variants.length <= VARIANTS.shown + 1) continue
    const isError = variants[0].kind === Kind.error
    const chars = variants.reduce((sum, { line, end }) => sum + sheet.chars(line, end), 0)
    if (chars <= threshold * (isError ? VARIANTS.errorShare : VARIANTS.otherShare)) continue
    const [one, other] = variants
      .slice(0, 2)
      .map(({ line }) => sheet.slice(line).slice(0, QUOTE_CHARS).replace(NUMBER, ''))
    if (isError && one !== other) continue
    for (const { line, end, surprise } of variants.slice(VARIANTS.shown, -1))
      if (surprise === 0) sheet.fold(line, end, 'log')
  }
}
