// What later calls say about earlier results: which have been read or run again, and which files are being worked on.
import { commandOf, pathOf, READ_FOOTER_CHARS, READ_PAGE_LINES, READ_TOOL } from './calls.js'

/** @import { Entry } from './types.js' */
/** @typedef {{ entry: Entry, first: number, last: number }} Page */

/** What the model has read or touched within this many requests is still in use. */
export const RECENT_REQUESTS = 8

/** Asked again, these answer in full. A job's output or another tool's next page only adds to the last. */
const SEARCH_TOOLS = new Set(['grep', 'glob'])
const EDIT_TOOLS = new Set(['edit', 'write', 'apply_patch'])
const INCIDENTAL_ARGUMENT = /^(?:description|timeout|justification)/
/** The latest pages of a file that a new one is compared with. */
const MAX_PAGES = 64
const SCANNED_COMMAND_CHARS = 2000
const WORD_BREAK = /[\s/\\'"`;|&<>(),:=]+/
const FILE_NAME = /^[^.*].*\.[a-z]\w{0,9}$/i
const PATCHED_FILE = /^\*\*\* \w+ File: (.+)$/gm

/** @param {Entry} entry */
export const isRead = ({ tool }) => tool === READ_TOOL

/** A path is spelled in many ways, and its last part in one. @param {string} path */
const nameOf = (path) => path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)

/** @param {Record<string, unknown>} args @returns {string[]} the names of the files that a call mentions */
function filesOf(args) {
  const path = pathOf(args)
  if (path) return args.file_path || FILE_NAME.test(nameOf(path)) ? [nameOf(path)] : []
  if (typeof args.patch === 'string') return [...args.patch.matchAll(PATCHED_FILE)].map(([, file]) => nameOf(file))
  const words = commandOf(args)?.slice(0, SCANNED_COMMAND_CHARS).split(WORD_BREAK) ?? []
  return words.filter((word) => FILE_NAME.test(word))
}

/** The lines that a read asked for, or those that it says it got. @param {Entry} entry @param {Record<string, unknown>} args */
function pageOf(entry, { offset, limit }) {
  const footer = entry.body.slice(-READ_FOOTER_CHARS)
  const first = Number(offset) || 1
  const shownTo = Number(/Showing lines \d+-(\d+)/.exec(footer)?.[1])
  const last = footer.includes('(End of file') ? Infinity : shownTo || first + (Number(limit) || READ_PAGE_LINES) - 1
  return { entry, first, last }
}

export class Activity {
  /** By file name, the latest request that mentioned it. @type {Map<string, number>} */
  #lastMention = new Map()
  /** By file name, the request of its latest edit. @type {Map<string, number>} */
  #lastEdit = new Map()
  /** By command or search, its latest result. @type {Map<string, Entry>} */
  #lastAnswer = new Map()
  /** By path, the reads that none has superseded. @type {Map<string, Page[]>} */
  #pages = new Map()

  /** Sets the result's `files`, and `superseded` on those that it replaces. @param {Entry} entry @param {Record<string, unknown>} args */
  add(entry, args) {
    entry.files = filesOf(args)
    for (const name of entry.files) {
      this.#lastMention.set(name, entry.request)
      if (EDIT_TOOLS.has(entry.tool) && !entry.failed) this.#lastEdit.set(name, entry.request)
    }
    const path = pathOf(args)
    if (path && !entry.failed && isRead(entry)) this.#addPage(path, pageOf(entry, args))
    else if (path && !entry.failed && entry.tool === 'write') this.#addPage(path, { entry, first: 1, last: Infinity })
    else if (commandOf(args) || SEARCH_TOOLS.has(entry.tool)) this.#addAnswer(entry, args)
  }

  /** The latest request that mentioned one of its files, or else its own. @param {Entry} entry */
  lastUseOf(entry) {
    return entry.files.reduce((last, name) => Math.max(last, this.#lastMention.get(name) ?? 0), entry.request)
  }

  /** Whether one of its files has been edited since it arrived. @param {Entry} entry */
  isEditedSince(entry) {
    return entry.files.some((name) => (this.#lastEdit.get(name) ?? 0) > entry.request)
  }

  /** @param {string} path @param {Page} page */
  #addPage(path, page) {
    const pages = this.#pages.get(path) ?? []
    for (const { entry, first, last } of pages) entry.superseded = page.first <= first && last <= page.last
    this.#pages.set(path, [...pages.filter(({ entry }) => !entry.superseded), page].slice(-MAX_PAGES))
  }

  /** @param {Entry} entry @param {Record<string, unknown>} args */
  #addAnswer(entry, args) {
    const names = Object.keys(args).filter((name) => !INCIDENTAL_ARGUMENT.test(name))
    const question = entry.tool + JSON.stringify(names.sort().map((name) => [name, args[name]]))
    const earlier = this.#lastAnswer.get(question)
    if (earlier) earlier.superseded = true
    this.#lastAnswer.set(question, entry)
  }
}
