// Says once what every line of a stretch starts with: a search hit's file, a path's folder, or a CI log's job, step
// and date. Nothing is lost but a run's timestamps.
import { MIN_GROUPING } from './tuning.js'

/** @import { Sheet } from './sheet.js' */
/**
 * @typedef {object} Sharing
 * @property {(stretch: string) => string} rewrite
 * @property {(sheet: Sheet, line: number) => number} sharedChars about what a line saves
 */

/** It has a folder or an extension. Only one that starts at a drive is sure enough to hold spaces. */
const PATH = /(?:[A-Z]:\\[^:\t\r\n]{1,260}?|(?:[A-Z]:)?[^\s:./\\]{0,99}[./\\][^\s:]{1,200}?)/.source
/** Without it, the date in `2026-06-08-plan.md` would pass for the number of a line of context. */
const EXTENSION = /(?<=\.[A-Za-z]\w{0,9})/.source
const FILE = `(?=(${PATH}(?=:\\d+:)|${PATH}(?=-\\d+-)${EXTENSION}))`
const HIT = new RegExp(FILE, 'y')
const HITS = new RegExp(`^${FILE}(?:\\1(?::\\d+:|-\\d+-).*\\r?\\n){2,500}`, 'gm')
/** These two turn most lines away before a pattern tries each way to part them. */
const [NOT_NUMBERED, NO_COLON] = [/(?=[^\s:]*:(?!\d+:))/.source, /(?=(?:[A-Z]:)?[^:\r\n]*\r?\n)/.source]
const UNNUMBERED_HITS = new RegExp(
  `^${NOT_NUMBERED}(?=(${PATH}(?=:)${EXTENSION}))(?:\\1:(?!\\d+:).*\\r?\\n){2,500}`,
  'gm',
)
/** The deepest folder that three paths share. Its heading comes again before the reader has lost sight of it. */
const FOLDER = /([A-Z]:\\[^:\t\r\n]{0,260}\\|[^\s:]{1,260}[/\\](?=\S{1,260}\r?\n))/.source
const BELOW_FOLDER = /[^\s:][^:\t\r\n]{0,260}\r?\n/.source
const PATHS = new RegExp(`^${NO_COLON}${FOLDER}${BELOW_FOLDER}(?:\\1${BELOW_FOLDER}){2,49}`, 'gm')
const STAMP = /((?:[^\t\n]{0,200}\t){2})?\ufeff?(\d{4}-\d\d-\d\dT)(\d\d:\d\d:\d\d\.\d{7}Z ?)/.source
const [STAMPED, STAMPED_LINES] = [new RegExp(STAMP, 'y'), new RegExp(`^${STAMP}`, 'gm')]

/** @type {(pattern: RegExp, text: string, at: number) => RegExpExecArray | null} */
function matchAt(pattern, text, at) {
  pattern.lastIndex = at
  return pattern.exec(text)
}

/** @type {(text: string, stretches: RegExp, shorten: (line: string, shared: string) => string) => string} */
const group = (text, stretches, shorten) =>
  text.replace(stretches, (stretch, /** @type {string} */ shared) => {
    const lines = stretch.slice(0, -1).split('\n')
    const heading = `${shared} (${lines.length} lines):${stretch.endsWith('\r\n') ? '\r' : ''}\n`
    const grouped = `${heading + lines.map((line) => shorten(line, shared)).join('\n')}\n`
    return grouped.length < stretch.length ? grouped : stretch
  })

/** For a search whose chain also prints a file, where only a number tells a hit from that file's text. @type {Sharing} */
export const BY_FILE = {
  // The separator before the number is also the one after it.
  rewrite: (stretch) => group(stretch, HITS, (line, file) => line.slice(file.length + 1)),
  sharedChars({ text, starts }, line) {
    const file = matchAt(HIT, text, starts[line])?.[1]
    if (!file) return 0
    return line > 0 && text.startsWith(file, starts[line - 1]) ? file.length + 1 : -' (10 lines):'.length
  },
}

/** A path is indented, and a hit with no number keeps its colon, so that each shows that it is under a heading. @type {Sharing} */
export const BY_PATH = {
  ...BY_FILE,
  rewrite(stretch) {
    const byFolder = group(stretch, PATHS, (line, folder) => `  ${line.slice(folder.length)}`)
    return BY_FILE.rewrite(group(byFolder, UNNUMBERED_HITS, (line, file) => line.slice(file.length)))
  },
}

/** @type {(text: string, keepsTimes: boolean) => Sharing | undefined} */
export function byStep(text, keepsTimes) {
  const first =
    matchAt(STAMPED, text, text.indexOf('\n') + 1) ?? matchAt(STAMPED, text, text.indexOf('\n', text.length / 2) + 1)
  if (!first || (keepsTimes && !first[1])) return undefined
  let said = ''
  return {
    rewrite: (stretch) =>
      stretch.replace(STAMPED_LINES, (_, step = '', date, time) => {
        const shared = keepsTimes ? step + date : step
        const heading = shared === said ? '' : `[... the lines below start ${JSON.stringify(shared)} ...]\n`
        said = shared
        return keepsTimes ? heading + time : heading
      }),
    sharedChars({ starts }, line) {
      const [prefix = '', step = '', , time = ''] = matchAt(STAMPED, text, starts[line]) ?? []
      if (step && !(line > 0 && text.startsWith(step, starts[line - 1]))) return -step.length
      return prefix.length - (keepsTimes ? time.length : 0)
    },
  }
}

/** @type {(before: string, after: string) => boolean} */
export const isWorthSharing = (before, after) =>
  before.length - after.length >= Math.max(MIN_GROUPING.chars, before.length * MIN_GROUPING.share)
