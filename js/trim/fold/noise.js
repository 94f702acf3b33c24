// Hides the lines that a rule calls noise.
import { isNoise, Kind } from '../../engine/kinds.js'
import { State } from '../sheet.js'
import { isToolLine } from '../treatment.js'
import { LAST_ROWS, MIN_NOTICES, NOTICE_NAMES_CHARS, SKIPS_SHOWN } from '../tuning.js'
import { naming } from '../words.js'

/** @import { Segment } from '../../engine/kinds.js' */
/** @import { Sheet } from '../sheet.js' */
/** @import { Fold, Folding } from './index.js' */

const PACKAGE = /(?:@[\w.-]{1,99}\/)?[\w.-]{1,99}@[\w.^~-]+/

/** @type {(sheet: Sheet, line: number) => number} */
const indentOf = (sheet, line) => sheet.slice(line).search(/[^ ]/)

/**
 * Where the titles of the suites above a passing line start. Only a runner that we know lays titles out so; in
 * another's output such a line may be something a test printed.
 * @type {(sheet: Sheet, passing: Segment) => number}
 */
function withTitles(sheet, passing) {
  let from = passing.line
  if (passing.kind !== Kind.pass || !isToolLine(sheet, passing)) return from
  for (let indent = indentOf(sheet, from) - 2; indent > 0; indent -= 2) {
    const kind = sheet.kinds[from - 1]
    if ((kind !== Kind.text && kind !== Kind.repeat) || indentOf(sheet, from - 1) !== indent) break
    from--
  }
  return from
}

/** Passing tests and progress. @type {Fold} */
export function foldPassing(sheet, { isOn, isOver, failed, ranTests, isChained }) {
  const { segments } = sheet
  const totals = segments.findLast(({ kind }) => kind === Kind.summary)
  for (const segment of segments) {
    const { kind, line, end } = segment
    if (!isNoise(kind) || !isOn(sheet.familyOf(segment))) continue
    const isKnown = isToolLine(sheet, segment)
    if (!isKnown && !(kind === Kind.pass ? ranTests || (isOver && failed) : isOver || totals)) continue
    if (isChained && !isOver && totals && line > totals.line && (!isKnown || kind === Kind.pass)) continue
    // The last line may be the verdict, however much it looks like one more step.
    const keepsLast = end === sheet.count && (!isKnown || !totals)
    sheet.fold(withTitles(sheet, segment), keepsLast ? sheet.lastOf(segment) : end, sheet.familyOf(segment))
  }
}

/** @type {(sheet: Sheet, folding: Pick<Folding, 'isOn'>) => void} */
export function foldBoilerplate(sheet, { isOn }) {
  for (const segment of sheet.segments) {
    if (segment.kind === Kind.boilerplate && isOn(sheet.familyOf(segment)))
      sheet.fold(segment.line, sheet.lastOf(segment) + 1, sheet.familyOf(segment), State.dropped)
  }
}

/** Long runs of skipped tests, of notices, and of a table's rows. @type {Fold} */
export function foldAsides(sheet, { isOn }) {
  let skipsLeft = SKIPS_SHOWN
  for (const segment of sheet.segments) {
    const { kind, line, end } = segment
    if (kind !== Kind.skip && kind !== Kind.notice && kind !== Kind.row) continue
    const [family, lines] = [sheet.familyOf(segment), sheet.linesOf(segment)]
    if (!isOn(family)) continue
    if (kind === Kind.skip) {
      if (lines.length > skipsLeft) sheet.fold(lines[skipsLeft], end, family)
      skipsLeft = Math.max(0, skipsLeft - lines.length)
    } else if (kind === Kind.row) {
      if (lines.length > LAST_ROWS * 2) sheet.fold(line, lines[lines.length - LAST_ROWS], family)
    } else if (lines.length >= MIN_NOTICES) {
      const names = [...new Set(lines.flatMap((at) => PACKAGE.exec(sheet.slice(at))?.[0] ?? []))]
      sheet.fold(line, end, family)
      sheet.notes.set(
        line,
        `${lines.length} deprecation or peer notices: ${naming(names, NOTICE_NAMES_CHARS, 'package')}`,
      )
    }
  }
}
