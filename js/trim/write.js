// Puts the parts of a result together, with one banner, and says what was done.

import { lineStarts } from '../engine/index.js'
import { banner } from './banner.js'
import { sizeOf } from './cut/index.js'
import { summarise } from './json-summary.js'
import { tidied, wholeOf } from './parts.js'
import { render } from './render.js'

/** @import { Reducer } from '../../lib.js' */
/** @import { Unit } from './cut/index.js' */
/** @import { Job, Plan } from './index.js' */
/** @import { Part } from './parts.js' */
/** @import { Rendered } from './render.js' */

/** @type {(text: string) => Rendered} */
const asIs = (text) => ({ text, omittedChars: 0, omittedLines: 0, hidden: [] })

/** @type {(text: string) => number} */
const countLines = (text) => (text === '' ? 0 : lineStarts(text).length - 1)

/** @type {(parts: Part[], at: number, job: Job, unit: Unit | undefined) => Rendered} */
function rendered(parts, at, job, unit) {
  const part = parts[at]
  const { sheet, piece } = part
  if (piece.isJson && unit && piece.text.length > unit.budget) {
    const ending = at === parts.length - 1 && job.status + piece.notice === '' ? '' : '\n'
    const summary = summarise(piece.text, unit.budget - ending.length, job.saved()) + ending
    if (summary.length < piece.text.length)
      return { ...asIs(summary), omittedChars: piece.text.length - summary.length }
  }
  if (!sheet || (sheet.lineChars === Infinity && sheet.foldedChars.size === 0 && !(part.isOver && part.sharing)))
    return asIs(wholeOf(part))
  const before = parts.slice(0, at).reduce((all, { piece }) => all + piece.label + piece.text + piece.notice, '')
  const wording = {
    linesBefore: countLines(before + piece.label),
    countsErrors: part.foldsAsRun || part.treatment === 'data',
    room: unit ? (unit.budget - sizeOf(unit.parts, Infinity)) / unit.parts.length + sheet.notesChars : Infinity,
  }
  return render(sheet, wording, (stretch) => tidied(part, job, stretch))
}

/** The family that hid the most, or the cut where that hid more than all of them. @type {(parts: Part[], wasCut: boolean) => Reducer | undefined} */
function reducerOf(parts, wasCut) {
  const folded = parts.flatMap(({ sheet }) => [...(sheet?.foldedChars ?? [])]).sort((one, other) => other[1] - one[1])
  const chars = parts.reduce((sum, { body }) => sum + body.length, 0)
  return wasCut && folded.reduce((sum, [, some]) => sum + some, 0) <= chars / 2 ? 'cut' : folded[0]?.[0]
}

/**
 * @param {Part[]} parts
 * @param {Job} job
 * @param {{ units: Unit[], wasCut: boolean }} [gaps] without it, nothing is hidden that needs a marker or a banner
 * @returns {Plan}
 */
export function write(parts, job, gaps) {
  if (!gaps) for (const { sheet } of parts) sheet?.reopen()
  const outs = parts.map((part, at) =>
    rendered(
      parts,
      at,
      job,
      gaps?.units.find((unit) => unit.parts.includes(part)),
    ),
  )
  const isSummary = parts.some(({ piece }, at) => piece.isJson && outs[at].omittedChars > 0)
  const redrawnChars = parts.reduce((sum, part) => sum + part.body.redrawnChars, 0)
  const inLines = outs.reduce(
    (sum, out, at) => (parts[at].piece.isJson ? sum : sum + out.omittedChars),
    gaps ? redrawnChars : 0,
  )
  const omittedLines = outs.reduce((sum, out) => sum + out.omittedLines, 0)
  const wasCut = gaps?.wasCut ?? false
  const needsSaving = isSummary || wasCut || (inLines + redrawnChars > 0 && job.settings.spillover.onSemanticReduction)

  const texts = parts.map(({ piece }, at) => piece.label + outs[at].text + piece.notice)
  // A result that starts with JSON still does.
  if (inLines > 0)
    texts.splice(Number(parts[0].piece.isJson), 0, banner(inLines, omittedLines, needsSaving ? job.saved() : undefined))
  const { treatment, reason } = parts.reduce((largest, part) =>
    part.body.length > largest.body.length ? part : largest,
  )
  const tidiedPart = parts.find(({ tidy }) => tidy !== undefined)
  const family = isSummary
    ? 'json'
    : (reducerOf(parts, wasCut) ?? (tidiedPart && (tidiedPart.sharing ? 'grouped' : 'git')))
  return {
    text: texts.join('') + job.status,
    treatment,
    reason,
    reducer: family ?? 'none',
    needsSaving,
    semanticReduced: tidiedPart !== undefined || parts.some(({ sheet }) => sheet && sheet.foldedChars.size > 0),
    structuredSummary: isSummary,
    mechanicalTrimmed: wasCut,
    omittedChars: outs.reduce((sum, out) => sum + out.omittedChars, gaps ? redrawnChars : 0),
    omittedLines,
    hidden: outs.flatMap(({ hidden }) => hidden),
  }
}
