// Splits a command line as a shell would, as far as telling its programs apart needs.

/** Only this much of a command is read. */
export const MAX_COMMAND_CHARS = 100_000
const TOKEN =
  /\d?>>?&?|<<-?|&&|\|[|&]?|[;&\n()]|#[^\n]*|(?:\$\([^()]*\)|[^\s;|&()<>'"\\]|\\[\s\S]?|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+/g
const SEPARATORS = new Set(['&&', '||', ';', '&', '\n', '(', ')'])

/**
 * Words and operators, without the bodies of here-documents.
 * @param {string} whole
 */
export function tokenize(whole) {
  const command = whole.slice(0, MAX_COMMAND_CHARS)
  if (!command.includes('<<')) return command.match(TOKEN) ?? []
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

/** The commands of a chain, each as the stages of its pipeline, each as its words. @param {string} command */
export function pipelinesOf(command) {
  /** @type {string[][][]} */
  const pipelines = [[[]]]
  for (const token of tokenize(command)) {
    const stages = pipelines[pipelines.length - 1]
    if (SEPARATORS.has(token)) pipelines.push([[]])
    else if (token === '|' || token === '|&') stages.push([])
    else if (token[0] !== '#' && token !== '\\\n') stages[stages.length - 1].push(token)
  }
  return pipelines
}
