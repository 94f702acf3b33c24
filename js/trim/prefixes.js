// Says once what every line of a stretch starts with: a search hit's file, or a CI log's job and step. Nothing is lost
// but a run's timestamps.
import { MIN_GROUPING } from './tuning.js'

/** @import { Sheet } from './sheet.js' */
/**
 * @typedef {object} Sharing
 * @property {(stretch: string) => string} rewrite
 * @property {(sheet: Sheet, line: number) => number} sharedChars about what a line saves
 */

/** A path with a folder or an extension. */
const FILE = /((?:[A-Z]:)?[^\s:./\\]{0,99}[./\\][^\s:]{1,200}?)/.source
const HITS = new RegExp(`^${FILE}[:-]\\d+[:-].*\\r?\\n(?:\\1[:-]\\d+[:-].*\\r?\\n){1,500}`, 'gm')
const HIT = new RegExp(`${FILE}[:-]\\d+[:-]`, 'y')
const STAMP = /((?:[^\t\n]{0,200}\t){2})?\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z) ?/.source
const [STAMPED, STAMPED_LINES] = [new RegExp(STAMP, 'y'), new RegExp(`^${STAMP}`, 'gm')]

/** @type {(pattern: RegExp, text: string, at: number) => RegExpExecArray | null} */
function matchAt(pattern, text, at) {
  pattern.lastIndex = at
  return pattern.exec(text)
}

/** @type {Sharing} */
export const BY_FILE = {
  rewrite: (stretch) =>
    stretch.replace(HITS, (hits, /** @type {string} */ file) => {
      const lines = hits.slice(0, -1).split('\n')
      const heading = `${file} (${lines.length} lines):${hits.endsWith('\r\n') ? '\r' : ''}\n`
      if (heading.length >= lines.length * (file.length + 1)) return hits
      return `${heading + lines.map((line) => line.slice(file.length + 1)).join('\n')}\n`
    }),
  sharedChars({ text, starts }, line) {
    const file = matchAt(HIT, text, starts[line])?.[1]
    if (!file) return 0
    return line > 0 && text.startsWith(file, starts[line - 1]) ? file.length + 1 : -' (10 lines):'.length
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
      stretch.replace(STAMPED_LINES, (prefix, /** @type {string} */ step = '') => {
        const heading = step === said ? '' : `[... the lines below start ${JSON.stringify(step)} ...]\n`
        said = step
        return keepsTimes ? heading + prefix.slice(step.length) : heading
      }),
    sharedChars({ starts }, line) {
      const [prefix = '', step = ''] = matchAt(STAMPED, text, starts[line]) ?? []
      if (step && !(line > 0 && text.startsWith(step, starts[line - 1]))) return -step.length
      return keepsTimes ? step.length : prefix.length
    },
  }
}

/** @type {(before: string, after: string) => boolean} */
export const isWorthSharing = (before, after) =>
  before.length - after.length >= Math.max(MIN_GROUPING.chars, before.length * MIN_GROUPING.share)
