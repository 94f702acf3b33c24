// Reads a shell command line for what its output is: a run, or text that the model asked to see.

/** @typedef {'file' | 'diff' | 'search' | 'listing'} View */
/**
 * @typedef {object} Intent
 * @property {View} [view] what was asked for, if anything
 * @property {boolean} runs some command in it is a run
 * @property {boolean} runsFirst the runs all come before the first view
 * @property {boolean} chained
 */

/** Only this much of a command is read. The rest may ask for anything, so its output is left alone. */
export const MAX_COMMAND_CHARS = 100_000
const MAX_NESTING = 4
const TOKEN =
  /\d?>>?&?|<<-?|&&|\|\||[;|&\n()]|#[^\n]*|(?:\$\([^()]*\)|[^\s;|&()<>'"\\]|\\[\s\S]?|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+/g
const SEPARATOR = /^(?:&&|\|\||[;&\n()])$/
const WRAPPER =
  /^(?:\w+=.*|-.*|\d+[smh]?|[{}!]|do|then|else|if|sudo|env|time|timeout|nice|nohup|command|exec|xargs|stdbuf)$/s
const SILENT =
  /^(?:cd|pushd|popd|export|set|unset|source|\.|true|sleep|mkdir|touch|rm|cp|mv|chmod|for|done|fi|test|\[+|set-location|\$env:.*|)$/
const FILTER = /^(?:echo|printf|pwd|wc|du|sort|uniq|cut|tr|tee|column|select-object|out-string|write-host)$/
const REMOTE = /^(?:ssh|docker|podman|kubectl|wsl|adb)$/
const SHELL = /^(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)$/
/** @type {[View, RegExp][]} */
const VIEWS = [
  [
    'file',
    /^(?:cat|tac|bat|nl|sed|awk|head|tail|less|more|type|gc|get-content|jq|yq|xxd|od|hexdump|zcat|strings|man|curl|git (?:log|blame|cat-file|reflog))$/,
  ],
  ['diff', /^(?:diff|git (?:diff|show|stash|format-patch|range-diff))$/],
  ['search', /^(?:[ef]?grep|rg|ag|ack|findstr|select-string|sls|git grep)$/],
  ['listing', /^(?:ls|dir|find|fd|tree|gci|get-childitem|git ls-(?:files|tree))$/],
]

/** @param {string} word */
const programOf = (word) =>
  /^[a-z]*$/.test(word) ? word : word.replace(/^.*[\\/]|\.(?:exe|cmd)["']?$|["']/gis, '').toLowerCase()
/** @param {string} name */
const viewOf = (name) => VIEWS.find(([, names]) => names.test(name))?.[0]

/**
 * Words and operators, without the bodies of here-documents.
 * @param {string} command
 */
export function tokenize(command) {
  const tokens = []
  let delimiter
  TOKEN.lastIndex = 0
  for (let match = TOKEN.exec(command); match; match = TOKEN.exec(command)) {
    const token = match[0]
    if (tokens.at(-1)?.startsWith('<<')) delimiter = token.replace(/\W/g, '')
    tokens.push(token)
    if (token !== '\n' || !delimiter) continue
    const end = new RegExp(`^\\t*${delimiter}\\r?$`, 'gm')
    end.lastIndex = TOKEN.lastIndex
    if (end.test(command)) TOKEN.lastIndex = end.lastIndex
    delimiter = undefined
  }
  return tokens
}

/**
 * What one stage of a pipeline prints.
 * @param {string[]} words
 * @param {number} depth
 * @returns {(View | 'run')[]}
 */
function rolesOfStage(words, depth) {
  const [program = '', ...args] = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !WRAPPER.test(word)),
    ),
  )
  const name = programOf(program)
  if (SILENT.test(name) || FILTER.test(name) || WRAPPER.test(program)) return []
  const quoted = args.find((word) => /^["']/.test(word))
  if ((SHELL.test(name) || REMOTE.test(name)) && quoted && depth < MAX_NESTING)
    return rolesOf(quoted.slice(1, -1), depth + 1)
  if (SHELL.test(name) || REMOTE.test(name)) return [args.map(viewOf).find(Boolean) ?? 'run']
  const verb = name === 'git' && args.find((word, at) => word[0] !== '-' && !/^-[cC]$/.test(args[at - 1]))
  const view = viewOf(verb ? `git ${verb}` : name)
  const prints = !args.some((word) => /^1?>>?$/.test(word) || (name === 'sed' && word.startsWith('-i')))
  if (name === 'curl' && args.some((word) => /^(?:-\w*[oO]|--output)$/.test(word))) return ['run']
  if (view === 'search' && args.includes('-v')) return []
  return view ? (prints ? [view] : []) : ['run']
}

/** @type {(command: string, depth: number) => (View | 'run')[]} */
function rolesOf(command, depth) {
  /** @type {string[][][]} */
  const pipelines = [[[]]]
  for (const token of tokenize(command)) {
    const stages = pipelines[pipelines.length - 1]
    if (SEPARATOR.test(token)) pipelines.push([[]])
    else if (token === '|') stages.push([])
    else if (token[0] !== '#') stages[stages.length - 1].push(token)
  }
  /** @type {(View | 'run')[]} */
  const all = []
  for (const stages of pipelines) {
    /** @type {(View | 'run')[]} */
    const roles = []
    for (const words of stages) roles.push(...rolesOfStage(words, depth))
    const run = roles.lastIndexOf('run')
    if (stages.length === 1) all.push(...roles)
    // A run stays a run through `tail`, but the lines that `grep` picks from it were asked for.
    else if (roles.includes('search', Math.max(0, run))) all.push('search')
    else if (roles.length > 0) all.push(run >= 0 ? 'run' : roles[0])
  }
  return all
}

/**
 * @param {string} command
 * @returns {Intent}
 */
export function intentOf(command) {
  const roles = rolesOf(command.slice(0, MAX_COMMAND_CHARS), 0)
  if (command.length > MAX_COMMAND_CHARS) roles.unshift('file')
  const views = roles.filter((role) => role !== 'run')
  const view = views.every((role) => role === views[0]) ? views[0] : 'file'
  const runs = views.length < roles.length
  return {
    view,
    runs,
    runsFirst: runs && roles.lastIndexOf('run') < roles.indexOf(views[0]),
    chained: roles.length > 1,
  }
}
