// Parts a result into the pieces that are judged by themselves, and cleans them: each stream, with any JSON in stdout
// set apart, and a run set apart from a view that a chain prints after it.
import { clean, stripAnsi } from '../engine/index.js'
import { GENERAL, Kind } from '../engine/kinds.js'
import { isView } from './command/intent.js'
import { findJson } from './json.js'
import { classify, mayHoldNoise } from './rules.js'
import { MAX_READ_CHARS } from './tuning.js'

/** @import { Role } from './command/intent.js' */
/** @import { Job } from './index.js' */
/** @import { Output, Stream } from './output.js' */
/**
 * @typedef {object} Piece
 * @property {string} label the host's lines before it
 * @property {string} text cleaned
 * @property {string} notice the host's lines after it
 * @property {number} redrawnChars what cleaning removed, escape sequences aside
 * @property {boolean} isJson
 * @property {Role[]} roles of the commands that may have printed it
 */

const SPELLED_COLOUR = /\^\[\[[\d;]*[mK]/g

/** Colour codes as a CI viewer spells them out. @param {string} text */
export const withoutSpelledColours = (text) => (text.includes('^[[') ? text.replace(SPELLED_COLOUR, '') : text)

/** @type {(raw: string, roles: Role[], job: Job) => Piece} */
function cleaned(raw, roles, { strips, origin }) {
  // Lone halves on either side of a sequence would otherwise join into a character that was never printed.
  const sound = strips && raw.includes('\x1b') ? raw.toWellFormed() : raw
  const isExact = origin === 'file' || roles.some(isView) || raw.startsWith('diff --git ')
  const [text, redrawnChars] = !strips ? [raw, 0] : isExact ? [stripAnsi(sound), 0] : clean(sound)
  return { label: '', text, notice: '', redrawnChars, isJson: false, roles }
}

/**
 * Where one run comes before the views of a chain, its output ends with its tool's totals.
 * @type {(piece: Piece, job: Job) => Piece[]}
 */
function splitAfterRun(piece, { command, settings }) {
  const { text, roles } = piece
  const runs = roles.findIndex(isView)
  if (runs <= 0 || !roles.slice(runs).every(isView) || !roles.slice(0, runs).some((role) => role !== 'unknown'))
    return [piece]
  if (text.length > MAX_READ_CHARS || !mayHoldNoise(text, settings.rules)) return [piece]
  const { segments, starts, rules } = classify(text, command, settings.rules, false)
  const totals = segments.find(({ kind, rule }) => kind === Kind.summary && rules[rule].file !== GENERAL)
  const end = totals ? starts[totals.end] : text.length
  if (!totals || end === text.length) return [totals ? { ...piece, roles: roles.slice(0, runs) } : piece]
  return [
    { ...piece, text: text.slice(0, end), roles: roles.slice(0, runs) },
    { ...piece, text: text.slice(end), roles: roles.slice(runs) },
  ]
}

/** @type {(text: string, job: Job) => Piece[]} */
function piecesOfStdout(text, job) {
  const { roles, settings } = job
  const json = settings.structuredOutput.mode === 'off' || text.length > MAX_READ_CHARS ? undefined : findJson(text)
  if (!json) return splitAfterRun(cleaned(text, roles, job), job)
  const [before, after] = [text.slice(0, json.start), text.slice(json.end)].map((part) => cleaned(part, roles, job))
  const middle = { ...before, text: text.slice(json.start, json.end), redrawnChars: 0, isJson: true }
  return [before, middle, after].filter((piece) => piece.text !== '')
}

/** @type {(stream: Stream, pieces: Piece[]) => Piece[]} */
function framed({ label, notice }, pieces) {
  pieces[0].label = label
  pieces[pieces.length - 1].notice = notice
  return pieces
}

/** In order, and never none. @type {(output: Output, job: Job) => Piece[]} */
export function piecesOf({ stdout, stderr }, job) {
  const pieces = framed(stdout, piecesOfStdout(stdout.text, job))
  if (stderr.label === '') return pieces
  // What was asked for is on stdout, but for help, which some programs print on stderr.
  const roles = job.roles.filter((role) => !isView(role) || role === 'help' || role === 'dry-run')
  return [...pieces, ...framed(stderr, [cleaned(stderr.text, roles, job)])]
}
