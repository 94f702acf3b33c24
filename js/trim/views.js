// Diffs, searches and listings: what they lose, and how a cut one still names its files.
import { Kind } from '../engine/kinds.js'
import { partsAt } from './parts.js'
import { counted, grouped } from './render.js'

/** @import { Part } from './parts.js' */

const DIFF_MARKS =
  /^(?:diff --(?:git|cc) .*\n(?:(?:old|new|deleted|similarity|dissimilarity|rename|copy) .*\n)*(index [\da-f,]+\.\.[\da-f]+(?: \d+)?\n)?(?:--- .*\n\+\+\+ .*\n)?|commit [\da-f]{7,}|\[stderr\]$)/gm
const LOCK_FILE =
  /\/(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[\w.-]+\.lockb?|[\w.-]+\.lockfile)"?$/
const END_OF_HUNKS = /\n[^-+ @\\\n]/g
const CLEAN_STATUS =
  /^(On branch \S+)\r?\n(?:Your branch is (.+)\.\r?\n(?: {2}\(use .*\r?\n)?\r?\n)?(nothing to commit, working tree clean(?:\r?\n)?)$/
const MAX_DIFF_MARKS = 20_000
const MARKER_CHARS = 45
const MIN_NAME_CHARS = 8

/**
 * A clean `git status` as one line.
 * @param {string} text
 */
export const condenseStatus = (text) =>
  text.replace(
    CLEAN_STATUS,
    (_, branch, tracking, verdict) => `${branch}${tracking ? `, ${tracking}` : ''}: ${verdict}`,
  )

/**
 * A diff as headers (headings), `index` lines (boilerplate), hunks (details) and whatever lies around them.
 * @param {string} text
 * @param {boolean} dropsIndex
 * @param {boolean} foldsLocks
 */
export function diffParts(text, dropsIndex, foldsLocks) {
  /** @type {Map<number, number>} */
  const kinds = new Map([[0, Kind.text]])
  for (const { 0: header, 1: indexLine, index } of text.matchAll(DIFF_MARKS)) {
    if (kinds.size > MAX_DIFF_MARKS) break
    kinds.set(index, header.startsWith('diff') ? Kind.heading : Kind.text)
    if (!header.startsWith('diff')) continue
    if (indexLine) {
      const at = index + header.indexOf(`\n${indexLine}`) + 1
      kinds.set(at, Kind.boilerplate).set(at + indexLine.length, Kind.row)
    }
    END_OF_HUNKS.lastIndex = index + header.length - 1
    const end = END_OF_HUNKS.exec(text)
    kinds.set(index + header.length, Kind.detail).set(end ? end.index + 1 : text.length, Kind.text)
  }
  kinds.delete(text.length)
  const parts = partsAt(text, [...kinds.keys()])
  let isLock = false
  for (const part of parts) {
    part.kind = kinds.get(part.start) ?? Kind.text
    if (part.kind === Kind.heading) isLock = foldsLocks && LOCK_FILE.test(part.firstLine(text))
    if (part.kind === Kind.boilerplate && dropsIndex) part.hide().silent = true
    if (part.kind === Kind.detail && isLock)
      part.hide().note = `${counted(part.endLine - part.line, 'line')} of lock file changes`
  }
  return parts
}

/**
 * Names as many files as fit, and counts the rest.
 * @type {(names: string[], budget: number, unlisted?: number) => string}
 */
function naming(names, budget, unlisted = 0) {
  let left = budget - 40
  const named = names.filter((name) => {
    left -= name.length + 2
    return left >= 0
  })
  const unnamed = unlisted + names.length - named.length
  return [...named, ...(unnamed > 0 ? [`${counted(unnamed, 'more file')} not named`] : [])].join(', ')
}

/** @param {number} chars */
function upTo(chars) {
  let left = chars
  return (/** @type {number} */ length) => {
    left -= length
    return left >= 0
  }
}

/**
 * Gives each file's hunks an equal share, and the room that small ones leave to the large.
 * @type {(text: string, parts: Part[], budget: number) => void}
 */
export function cutDiff(text, parts, budget) {
  const size = (/** @type {Part} */ part) => part.end - part.start
  const isBody = (/** @type {Part} */ part) => part.kind === Kind.detail || part.kind === Kind.text
  /** @param {Part} part */
  const leastCost = (part) => (part.silent ? 0 : isBody(part) ? MARKER_CHARS * 2 : size(part))
  let left = parts.reduce((room, part) => room - leastCost(part), budget)
  let listed = parts
  if (left < budget / 4) {
    const admit = upTo(budget / 4)
    listed = parts.filter((part) => admit(leastCost(part)))
    const rest = parts.slice(listed.length)
    const headings = rest.filter((part) => part.kind === Kind.heading)
    for (const part of rest) part.hide().note = ''
    const names = headings.map((part) => part.firstLine(text).replace(/^.* "?b\//, ''))
    if (rest.length > 0) rest[0].note = `changes to ${naming(names, budget / 2)}`
    left = budget / 4
  }
  const bodies = listed.filter((part) => isBody(part) && part.isWhole).sort((a, b) => size(a) - size(b))
  for (const [done, part] of bodies.entries()) {
    const share = left / (bodies.length - done)
    if (size(part) > share + MARKER_CHARS) part.hide().show(text, 'first', Infinity, upTo(share))
    left -= Math.max(0, part.hideFrom - part.start - MARKER_CHARS)
  }
}

/**
 * Shows the two ends of a search or a listing, and tells of the files between them.
 * @param {string} text
 * @param {Part} part its stdout
 * @param {boolean} isSearch
 * @param {number} budget
 * @returns {boolean} false if its lines name no files
 */
export function cutList(text, part, isSearch, budget) {
  part.hide().show(text, 'first', Infinity, upTo(budget * (isSearch ? 0.4 : 0.65)))
  part.show(text, 'last', Infinity, upTo(budget * 0.05))
  /** @type {Map<string, number>} */
  const counts = new Map()
  let [unlisted, previous] = [0, '']
  const pattern = isSearch ? /^((?:[A-Z]:)?[^\s:]*[./][^:\n]{0,200}):/gm : /^((?:\.\/)?[^\s/]+\/(?:[^\n/]+\/)?)/gm
  for (const [, name] of text.slice(part.hideFrom, part.hideTo).matchAll(pattern)) {
    const count = counts.get(name) ?? 0
    if (count > 0 || counts.size < budget / MIN_NAME_CHARS) counts.set(name, count + 1)
    // No budget could name this many. A search prints a file's lines together, which is enough to count them.
    else if (name !== previous) unlisted++
    previous = name
  }
  const names = [...counts].map(([name, count]) => `${name} (${grouped(count)})`)
  const lines = part.hideToLine - part.hideFromLine
  if (isSearch) part.note = `${counted(lines, 'more line')}, in ${naming(names, budget * 0.5, unlisted)}`
  else {
    const admit = upTo(budget * 0.25)
    const folders = names.filter((name) => admit(name.length + 2))
    part.note = `${counted(lines, 'more file')} not named${folders.length > 0 ? `, under ${folders.join(', ')}` : ''}`
  }
  return part.showsStart && (!isSearch || counts.size > 0)
}
