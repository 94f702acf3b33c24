// Words an index of diagnostics within some room: each message once, with its count and its places by file.
import { groupBy } from '../group-by.js'
import { quoteOf, sortOf } from '../messages.js'
import { QUOTE_CHARS } from '../tuning.js'
import { counted, grouped, naming } from '../words.js'

/** @import { Segment } from '../../engine/kinds.js' */
/** @import { Sheet } from '../sheet.js' */
/** @typedef {{ sheet: Sheet, segment: Segment, file: string, line: string, column?: string }} Entry */
/** @typedef {{ quote: string, entries: Entry[] }} Group */
/** @typedef {{ bySort?: boolean, columns?: boolean, most: number }} Form `most` is the places listed for each file */

/** From the fullest to the shortest. @type {Form[]} */
const FORMS = [
  { columns: true, most: Infinity },
  { most: Infinity },
  { most: 10 },
  { bySort: true, most: Infinity },
  { bySort: true, most: 10 },
  { bySort: true, most: 0 },
]
/** Where no form fits, the commonest messages may take this share of the room, and the files the rest. */
const MESSAGES_SHARE = 0.5

/** @type {(entries: Entry[], form: Form) => string[]} */
const placesOf = (entries, { columns, most }) =>
  groupBy(entries, ({ file }) => file).map(([file, inFile]) => {
    if (most === 0) return `${file} (${grouped(inFile.length)})`
    const places = [...new Set(inFile.map(({ line, column }) => (columns && column ? `${line}:${column}` : line)))]
    return `${file}:${places.slice(0, most).join(', ')}${places.length > most ? `, … (${grouped(inFile.length)})` : ''}`
  })

/** @type {(messages: Group[]) => Group[]} */
const bySort = (messages) =>
  groupBy(messages, ({ quote }) => sortOf(quote))
    .map(([quote, alike]) =>
      alike.length === 1 ? alike[0] : { quote, entries: alike.flatMap(({ entries }) => entries) },
    )
    .sort((one, other) => other.entries.length - one.entries.length)

/** @type {(group: Group, places: string) => string} */
const lineOf = ({ quote, entries }, places) => `[... ${grouped(entries.length)} more of "${quote}"${places} ...]\n`

/** @type {(entries: Entry[], room: number) => string} */
export function indexLines(entries, room) {
  if (entries.length === 0 || room < QUOTE_CHARS) return ''
  const byMessage = groupBy(entries, ({ sheet, segment }) => sheet.segments[segment.original])
  const messages = byMessage.map(([, same]) => ({ quote: quoteOf(same[0].sheet, same[0].segment), entries: same }))
  /** @type {Group[] | undefined} */
  let sorts
  for (const form of FORMS) {
    if (form.bySort) sorts ??= bySort(messages)
    let text = ''
    for (const group of sorts ?? messages)
      if (text.length <= room) text += lineOf(group, ` at ${placesOf(group.entries, form).join('; ')}`)
    if (text.length <= room) return text
  }
  let text = ''
  for (const line of (sorts ?? []).map((group) =>
    lineOf(group, group.entries.length === 1 ? ` at ${placesOf(group.entries, FORMS[0])}` : ''),
  ))
    if (text.length + line.length <= room * MESSAGES_SHARE) text += line
  const opening = `[... ${counted(entries.length, 'more diagnostic')} in all, in `
  const files = naming(placesOf(entries, { most: 0 }), room - text.length - opening.length - ' ...]\n'.length, 'file')
  return `${text}${opening}${files} ...]\n`
}
