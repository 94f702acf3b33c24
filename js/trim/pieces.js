// Parts a result into the pieces that are judged by themselves: each stream, with any JSON in stdout
// set apart, and a run set apart from a view that a chain prints after it.
import { stripAnsi } from '../engine/index.js'
import { GENERAL, Kind } from '../engine/kinds.js'
import { isBuild, isView } from './command/intent.js'
import { findJson } from './json.js'
import { classify, mayHoldNoise } from './rules.js'
import { MAX_READ_CHARS } from './tuning.js'

/** @import { Role } from './command/intent.js' */
/** @import { Job } from './index.js' */
/** @import { Output, Stream } from './output.js' */
/**
 * @typedef {object} Piece
 * @property {string} label the host's lines before it
 * @property {string} text
 * @property {string} notice the host's lines after it
 * @property {boolean} needsCleaning of escape sequences and redrawn lines, which is left to its reader
 * @property {boolean} isJson
 * @property {Role[]} roles of the commands that may have printed it
 */

/** What was asked for keeps every carriage return. @type {(raw: string, roles: Role[], job: Job) => Piece} */
function pieceOf(raw, roles, { strips, origin }) {
  const isExact = origin === 'file' || roles.some(isView) || raw.startsWith('diff --git ')
  const needsCleaning = strips && !isExact && (raw.includes('\x1b') || raw.includes('\r'))
  return { label: '', text: strips && isExact ? stripAnsi(raw) : raw, notice: '', needsCleaning, isJson: false, roles }
}

/**
 * Where one run comes before the views of a chain, its output ends with its tool's totals.
 * @type {(piece: Piece, job: Job) => Piece[]}
 */
function splitAfterRun(piece, { command, settings }) {
  const { text, roles } = piece
  const runs = roles.findIndex(isView)
  if (runs <= 0 || !roles.slice(runs).every(isView) || !isBuild(roles)) return [piece]
  if (text.length > MAX_READ_CHARS || !mayHoldNoise(text, settings.rules)) return [piece]
  const { scan, rules } = classify(text, command, settings.rules, {})
  const { segments, starts } = scan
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
  if (!json) return splitAfterRun(pieceOf(text, roles, job), job)
  const [before, after] = [text.slice(0, json.start), text.slice(json.end)].map((part) => pieceOf(part, roles, job))
  const middle = { ...before, text: text.slice(json.start, json.end), needsCleaning: false, isJson: true }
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
  return [...pieces, ...framed(stderr, [pieceOf(stderr.text, roles, job)])]
}
