// Searches and listings of paths: a long head and a short tail, and the files or folders of the lines between.
import { MARKER_CHARS, NAMES_SHARE, SAMPLE_CHARS } from '../tuning.js'
import { counted, grouped, naming } from '../words.js'
import { DOWN, Picker, UP } from './picker.js'

/** @import { Sheet } from '../sheet.js' */
/** @typedef {'search' | 'listing'} List */

/** What each line names: a hit's file, or a path's first two folders. */
const NAMES = {
  search: /^((?:[A-Z]:)?[^\s:]*?[./\\][^\s:]{0,200}?)(?::|-\d+-)/gm,
  listing: /^(?=\S+\r?$)((?:\.[/\\])?(?:[^\s/\\]*[/\\]){0,2})/gm,
}
const TAIL_SHARE = 0.05

/** Which sort of list most of a text's lines are. @type {(text: string, reasons: string[]) => List | undefined} */
export function listOf(text, roles) {
  const sample = text.slice(0, SAMPLE_CHARS)
  const lines = sample.split('\n').length - 1
  return /** @type {const} */ (['search', 'listing']).find(
    (list) => roles.includes(list) && (sample.match(NAMES[list])?.length ?? 0) * 2 > lines,
  )
}

/** @type {(text: string, lines: number, list: List, room: number) => string} */
function describe(text, lines, list, room) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  let [total, previous] = [0, '']
  for (const [, name] of text.matchAll(NAMES[list])) {
    const count = counts.get(name) ?? 0
    // No room could name more. A search prints a file's lines together, which is enough to count the rest.
    if (count > 0 || counts.size < room) counts.set(name, count + 1)
    if (count === 0 && name !== previous) total++
    previous = name
  }
  const names = [...counts].map(([name, count]) => `${name || './'} (${grouped(count)})`)
  if (list === 'search') return `${counted(lines, 'more line')}, in ${naming(names, room, 'file', total)}`
  return `${counted(lines, 'more file')} not named, under ${naming(names, room / 2, 'folder', total)}`
}

/** @type {(sheet: Sheet, budget: number, list: List) => void} */
export function cutList(sheet, budget, list) {
  const picker = new Picker([sheet], budget)
  /** @type {(room: number) => [line: number, note: string]} */
  function noteOfGap(room) {
    /** @type {[number, string]} */
    let note = [0, '']
    sheet.forEachGap((from, to) => {
      note = [from, describe(sheet.slice(from, to), to - from, list, room)]
    })
    return note
  }
  picker.within(budget * TAIL_SHARE, () => picker.extend(sheet, sheet.count - 1, UP, Infinity))
  picker.within(picker.left - budget * NAMES_SHARE, () => picker.extend(sheet, 0, DOWN, Infinity))
  // The names take what they need of the rest, and more lines what they leave.
  const noteChars = noteOfGap(picker.left - MARKER_CHARS)[1].length
  picker.within(picker.left - noteChars, () => picker.extend(sheet, 0, DOWN, Infinity))
  const [line, note] = noteOfGap(picker.left - MARKER_CHARS)
  if (note) sheet.notes.set(line, note)
  picker.left -= note.length
  picker.finish()
}
