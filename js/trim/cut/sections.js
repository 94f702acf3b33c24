// Diffs and histories: a section for each file or commit, every one of which is shown in part, named or counted.
import { MARKER_CHARS, MIN_SECTION_CHARS, NAMES_SHARE, QUOTE_CHARS } from '../tuning.js'
import { counted, naming } from '../words.js'
import { DOWN, Picker } from './picker.js'

/** @import { Sheet } from '../sheet.js' */
/** @typedef {{ line: number, end: number }} Section */

const OPENING = /^(?:diff --(?:git|cc) |commit [\da-f]{7})/gm
const LOCK_FILE =
  /\/(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[\w.-]+\.lock(?:b|file)?)"?\r?$/m
const LOCK_DIFF = new RegExp(`^diff --git .*${LOCK_FILE.source}`, 'gm')
const HUNK_LINE = /^[-+ @\\\r\n]/
const SUBJECT = /^commit ([\da-f]{7})(?:.*\r?\n(?:\w.*\r?\n)*\r?\n {4}(.{0,60}))?/

/** @param {string} text */
export const hasSections = (text) => text.search(OPENING) >= 0
/** @param {string} text */
export const hasLockFile = (text) =>
  text.includes('lock') || text.includes('go.sum') || text.includes('shrinkwrap') ? text.search(LOCK_DIFF) >= 0 : false

/** @param {Sheet} sheet */
export function foldLockFiles(sheet) {
  for (const { index } of sheet.text.matchAll(LOCK_DIFF)) {
    let from = sheet.lineAt(index) + 1
    while (from < sheet.count && !/^(?:@@|diff )/.test(sheet.slice(from))) from++
    let to = from
    while (to < sheet.count && HUNK_LINE.test(sheet.slice(to))) to++
    if (sheet.chars(from, to) < MIN_SECTION_CHARS) continue
    sheet.fold(from, to, 'git')
    sheet.notes.set(from, `${counted(to - from, 'line')} of lock file changes`)
  }
}

/** @type {(sheet: Sheet) => Section[]} */
function sectionsOf(sheet) {
  const lines = [...new Set([0, ...Array.from(sheet.text.matchAll(OPENING), ({ index }) => sheet.lineAt(index))])]
  return lines.map((line, at) => ({ line, end: lines[at + 1] ?? sheet.count }))
}

/** @type {(sheet: Sheet, rest: Section[], room: number) => string} */
function namesOf(sheet, rest, room) {
  const opens = (/** @type {string} */ word) =>
    rest.filter(({ line }) => sheet.text.startsWith(word, sheet.starts[line]))
  const commits = opens('commit ')
  if (commits.length === 0) {
    const files = rest.slice(0, room).map(({ line }) =>
      sheet
        .slice(line)
        .trimEnd()
        .replace(/^.* "?b\/|^diff --cc /, ''),
    )
    return `changes to ${naming(files, room, 'file', rest.length)}`
  }
  const heads = commits
    .slice(0, room)
    .map(({ line, end }) => SUBJECT.exec(sheet.slice(line, end).slice(0, QUOTE_CHARS * 3)) ?? [])
  const described = heads.map(([, hash, subject]) => (subject ? `${hash} "${subject}"` : hash))
  const fits = described.reduce((sum, name) => sum + name.length + 2, MARKER_CHARS) <= room
  return `commits ${naming(fits ? described : heads.map(([, hash]) => hash), room, 'commit', commits.length)}`
}

/** Each section gets an equal share, and the large ones what the small leave. @type {(sheet: Sheet, budget: number) => void} */
export function cutSections(sheet, budget) {
  const picker = new Picker([sheet], budget)
  picker.left -= sheet.notesChars
  const sections = sectionsOf(sheet)
  const sizeOf = (/** @type {Section} */ { line, end }) => sheet.chars(line, end)
  /** How many sections can have their least share. @param {number} room */
  function countWithin(room) {
    let left = room
    const firstLeftOut = sections.findIndex((section) => {
      left -= Math.min(sizeOf(section), MIN_SECTION_CHARS + MARKER_CHARS)
      return left < 0
    })
    return firstLeftOut < 0 ? sections.length : firstLeftOut
  }
  let listed = sections.length
  if (countWithin(picker.left) < listed) {
    const namesChars = namesOf(
      sheet,
      sections.slice(countWithin(budget * (1 - NAMES_SHARE))),
      budget * NAMES_SHARE,
    ).length
    picker.left -= namesChars
    listed = countWithin(picker.left)
    sheet.notes.set(sections[listed].line, namesOf(sheet, sections.slice(listed), namesChars + MARKER_CHARS))
  }
  const bySize = sections.slice(0, listed).sort((one, other) => sizeOf(one) - sizeOf(other))
  for (const { line } of bySize) picker.show(sheet, line)
  for (const [done, { line, end }] of bySize.entries())
    picker.within(picker.left / (bySize.length - done), () =>
      picker.extend(sheet, line, DOWN, Infinity, { stopsAt: (at) => at >= end }),
    )
  picker.finish()
}
