// Reads a command line for what it prints. programs.json says that of each program, by its name and its first words
// (`prints`), or by an option (`flags`), for any program or for one.
import { createRequire } from 'node:module'
import { MAX_COMMAND_CHARS, pipelinesOf } from './tokenize.js'

/** @typedef {'file' | 'diff' | 'search' | 'listing' | 'status' | 'history' | 'help' | 'dry-run' | 'query'} View */
/** @typedef {View | 'test' | 'run' | 'unknown'} Role what one command of a chain prints */
/** @typedef {Role | 'wrapper' | 'shell' | 'nothing' | 'filter'} Prints */

/** @type {{ prints: Record<Prints, string[]>, flags: Record<string, Prints> }} */
const programs = createRequire(import.meta.url)('./programs.json')
const FLAGS = new Map(Object.entries(programs.flags))
/** @type {Map<string, Prints>} */
const PRINTS = new Map()
/** The first words of the longer names. */
const STEMS = new Set()
for (const [prints, names] of Object.entries(programs.prints)) {
  for (const name of names) {
    PRINTS.set(name, /** @type {Prints} */ (prints))
    for (const { index } of name.matchAll(/ /g)) STEMS.add(name.slice(0, index))
  }
}

const MAX_NESTING = 4
/** What may stand before a program: assignments, a wrapper's options and times, and a shell's grouping. */
const BEFORE_PROGRAM = /^(?:[\w$:]+=|-|\$env:|\d+[smh]?$|[{}!]$)/
const TAKES_VALUE = /^(?:-[Ccnu]|--(?:namespace|context|repo|prefix|filter))$/
const BLOB = /^[^-][^\s'"]*:[^\s:]/

/** @param {Role} role @returns {role is View} */
export const isView = (role) => role !== 'unknown' && role !== 'run' && role !== 'test'

/** @param {Role[]} roles */
export const isBuild = (roles) => roles.includes('run') || roles.includes('test')

/** @param {string} word */
const programOf = (word) =>
  /^[a-z]*$/.test(word) ? word : word.replace(/^.*[\\/]|\.(?:exe|cmd)["']?$|["']/gis, '').toLowerCase()

/**
 * The longest name in the table that the words from `start` spell, options aside, and the index after it.
 * @type {(words: string[], start: number) => { prints: Prints, end: number }}
 */
function lookUp(words, start) {
  let name = programOf(words[start])
  const found = { prints: PRINTS.get(name) ?? 'unknown', end: start + 1 }
  for (let at = start + 1; at < words.length && STEMS.has(name); at++) {
    const longer = `${name} ${words[at]}`
    const prints = PRINTS.get(longer)
    if (prints) Object.assign(found, { prints, end: at + 1 })
    if (prints || words[at][0] !== '-') name = longer
    else if (TAKES_VALUE.test(words[at])) at++
  }
  return found
}

/** What the command that a shell is given prints. @type {(args: string[], depth: number) => Prints[]} */
function printsOfNested(args, depth) {
  const quoted = args.find((word) => word[0] === '"' || word[0] === "'")
  const known = args.findIndex((word) => PRINTS.has(word.toLowerCase()) || STEMS.has(word))
  if (depth === MAX_NESTING) return ['unknown']
  if (known >= 0 && (!quoted || known < args.indexOf(quoted))) return printsOf(args.slice(known), depth + 1)
  return quoted ? rolesOf(quoted.slice(1, -1), depth + 1) : ['unknown']
}

/** What one stage of a pipeline prints. @type {(words: string[], depth: number) => Prints[]} */
function printsOf(words, depth) {
  for (let start = 0; start < words.length; start++) {
    if (BEFORE_PROGRAM.test(words[start])) {
      if (words[start] === '-u') start++
      continue
    }
    let { prints, end } = lookUp(words, start)
    if (prints === 'wrapper') {
      start = end - 1
      continue
    }
    const args = words.slice(end)
    if (prints === 'shell') return printsOfNested(args, depth)
    const program = programOf(words[start])
    for (const arg of args) {
      if (arg === '>' || arg === '>>' || arg === '1>') return ['nothing']
      if (prints === 'diff' && words[end - 1] === 'show' && BLOB.test(arg)) prints = 'file'
      if (arg[0] !== '-') continue
      const flag = arg.toLowerCase()
      prints = FLAGS.get(`${program} ${flag}`) ?? (prints === 'search' ? prints : FLAGS.get(flag)) ?? prints
    }
    return [prints]
  }
  return []
}

/** @type {(stages: string[][], depth: number) => Role[]} */
function rolesOfPipeline(stages, depth) {
  const all = stages.flatMap((words) => printsOf(words, depth))
  const roles = /** @type {Role[]} */ (all.filter((prints) => prints !== 'nothing' && prints !== 'filter'))
  if (stages.length === 1 || roles.length === 0) return roles
  const source = Math.max(
    0,
    roles.findLastIndex((role) => !isView(role)),
  )
  // A run stays a run through `tail`, but what `grep` or `jq` picks from it was asked for.
  return [roles.findLast((role, at) => at > source && (role === 'search' || role === 'query')) ?? roles[source]]
}

/** @type {(command: string, depth: number) => Role[]} */
const rolesOf = (command, depth) => pipelinesOf(command).flatMap((stages) => rolesOfPipeline(stages, depth))

/**
 * What each command of a chain prints, in order, but for those that print nothing of note. The part of an over-long
 * command that is not read may ask for anything.
 * @type {(command: string) => Role[]}
 */
export const intentOf = (command) =>
  command.length > MAX_COMMAND_CHARS ? ['file', ...rolesOf(command, 0)] : rolesOf(command, 0)
