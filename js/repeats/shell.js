// Reads a shell command for the files that it prints or writes, in sh and in PowerShell.
import { MAX_COMMAND_CHARS, pipelinesOf } from '../trim/command/tokenize.js'
import { resolvePath } from './paths.js'

/** @import { Access, Window } from './types.js' */

const MENTIONS_READER = /\b(?:cat|nl|sed|head|tail|type|gc|get-content)\b/i
const CHANGES_DIRECTORY = /^(?:cd|pushd|set-location|sl)$/
const PRINTS_NOTHING = /^(?:\$\w+=?$|\$env:|\[console\]::|export$|set$)/
const GET_CONTENT = /^(?:get-content|gc|type|cat)$/
const HERE_DOCUMENT =
  /^(?:.*&& *)?cat +(?:>(?!>) *(\S+) +<<-? *['"]?(\w+)['"]?|<<-? *['"]?(\w+)['"]? +>(?!>) *(\S+)) *\n/gm
/** @type {Window} */
const WHOLE = { style: 'plain', first: 1, limit: Infinity }

/** @param {string} word */
const unquoted = (word) => word.replace(/^(["'])(.*)\1$/s, '$2')

/** @type {(window: Window, skipped: number, taken?: number) => Window} */
const part = (window, skipped, taken = Infinity) => ({
  ...window,
  first: window.first && window.first + skipped,
  limit: Math.min(window.limit - skipped, taken),
})

/** The last lines of a file, whose numbers we cannot know. @type {(window: Window) => Window | undefined} */
const ending = (window) => (window.limit === Infinity ? { ...window, first: undefined } : undefined)

/**
 * What each program lets through, by its name and options in lower case.
 * @type {[RegExp, (window: Window, ...numbers: number[]) => Window | undefined][]}
 */
const FILTERS = [
  [/^(?:cat|type|gc|get-content)$/, (window) => window],
  [/^(?:cat -n|nl -b ?a)$/, (window) => (window.first === 1 ? { ...window, style: 'nl' } : undefined)],
  [/^sed -n (\d+),(?:(\d+)|\$)p$/, (window, from, to) => part(window, from - 1, (to || Infinity) - from + 1)],
  [/^head$/, (window) => part(window, 0, 10)],
  [/^(?:head -(?:n ?)?|\S+ -(?:totalcount|head|first) )(\d+)$/, (window, taken) => part(window, 0, taken)],
  [/^tail -n ?\+(\d+)$/, (window, from) => part(window, Math.max(0, from - 1))],
  [/^(?:tail(?: -(?:n ?)?\d+)?|\S+ -(?:tail|last) \d+)$/, ending],
  [
    /^select(?:-object)? -skip (\d+)(?: -first (\d+))?$/,
    (window, skip, taken) => part(window, skip, taken || Infinity),
  ],
  [/^select(?:-object)? -first (\d+) -skip (\d+)$/, (window, taken, skip) => part(window, skip, taken)],
]

/** One stage of a pipeline, as its files and the rest. @param {string[]} stage */
function readStage([program, ...rest]) {
  const name = program.toLowerCase()
  const words = [name]
  const paths = []
  for (let at = 0; at < rest.length; at++) {
    const word = unquoted(rest[at])
    if (/^(?:-encoding|2>&?)$/i.test(word)) at++
    else if (/^(?:-path|-literalpath|-raw|--)$/i.test(word)) continue
    else if (/^-|^\+?\d+$/.test(word) || words.at(-1) === '-b' || (name === 'sed' && words.at(-1) === '-n'))
      words.push(word.toLowerCase())
    else paths.push(word)
  }
  const isReader = GET_CONTENT.test(name) || /^(?:nl|head|tail)$/.test(name) || (name === 'sed' && words[1] === '-n')
  return { options: words.join(' '), paths: isReader ? paths : [], isFilter: paths.length === 0 }
}

/** @type {(stages: ReturnType<typeof readStage>[]) => Window | undefined} */
function windowOf(stages) {
  /** @type {Window | undefined} */
  let window = WHOLE
  for (const [index, { options, isFilter }] of stages.entries()) {
    const [pattern, apply] = FILTERS.find(([pattern]) => pattern.test(options)) ?? []
    if (!window || !apply || (index > 0 && !isFilter)) return undefined
    window = apply(window, ...(pattern?.exec(options)?.slice(1).map(Number) ?? []))
  }
  return window
}

/** @type {(command: string, directory: string) => Access['writes']} */
function hereDocuments(command, directory) {
  const writes = []
  HERE_DOCUMENT.lastIndex = 0
  for (let match = HERE_DOCUMENT.exec(command); match; match = HERE_DOCUMENT.exec(command)) {
    const start = HERE_DOCUMENT.lastIndex
    const end = `${command}\n`.indexOf(`\n${match[2] ?? match[3]}\n`, start - 1)
    if (end < 0) break
    writes.push({ path: resolvePath(directory, unquoted(match[1] ?? match[4])), text: command.slice(start, end) })
    HERE_DOCUMENT.lastIndex = end
  }
  return writes
}

/**
 * @param {string} command
 * @param {string} directory where it starts
 * @returns {Omit<Access, 'subject'>}
 */
export function accessOfCommand(command, directory) {
  if (command.length > MAX_COMMAND_CHARS || !MENTIONS_READER.test(command)) return { reads: [], writes: [] }
  const reads = []
  const windows = []
  for (const piped of pipelinesOf(command)) {
    const pipeline = piped.filter((words) => words.length > 0)
    if (pipeline.length === 0) continue
    // PowerShell: `$lines = Get-Content file`, which a later command prints in some way.
    const isAssigned = pipeline[0][1] === '=' && pipeline[0].length > 2
    const [program, ...rest] = isAssigned ? pipeline[0].slice(2) : pipeline[0]
    const stages = [[program, ...rest], ...pipeline.slice(1)].map(readStage)
    const isRedirected = pipeline.some((words) => words.some((word) => /^(?:1?>|<<)/.test(word)))
    const paths = isRedirected ? [] : stages[0].paths.map((path) => resolvePath(directory, path))
    reads.push(...paths)
    if (CHANGES_DIRECTORY.test(program.toLowerCase())) directory = resolvePath(directory, unquoted(rest.at(-1) ?? '~'))
    else if (paths.length > 0 || !PRINTS_NOTHING.test(pipeline[0][0].toLowerCase()))
      windows.push(paths.length === 1 && !isAssigned && !/[*?$`]/.test(paths[0]) ? windowOf(stages) : undefined)
  }
  return {
    reads,
    writes: command.includes('<<') ? hereDocuments(command, directory) : [],
    window: windows.length === 1 ? windows[0] : undefined,
  }
}
