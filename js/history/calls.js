// Reads a tool call's arguments, which the model wrote: they need not be JSON, nor an object.

/** @param {{ argumentsJson: string }} call @returns {Record<string, unknown>} */
export function argumentsOf({ argumentsJson }) {
  try {
    return JSON.parse(argumentsJson) ?? {}
  } catch {
    return {}
  }
}

/** @param {unknown} value */
const asText = (value) => (typeof value === 'string' ? value : undefined)

/** @param {Record<string, unknown> | undefined} args */
export const commandOf = (args) => asText(args?.command)

/** @param {Record<string, unknown>} args */
export const pathOf = (args) => asText(args.file_path ?? args.path)

/** What a person would call the call by: its command, pattern, path or address. @param {Record<string, unknown>} args */
export function subjectOf(args) {
  const path = pathOf(args)
  const place = path && Number(args.offset) > 1 ? `${path}:${args.offset}` : path
  const named = [commandOf(args), asText(args.pattern), place, asText(args.url)].filter(Boolean)
  return named.join(' ') || (asText(args.description) ?? asText(Object.values(args).find(asText)) ?? '')
}

/** Instructions, the user's answers and plan feedback: the model must keep seeing them whole. */
export const INSTRUCTION_TOOLS = ['skill', 'ask_user_question', 'exit_plan_mode']
export const READ_TOOL = 'read'
export const READ_PAGE_LINES = 2000
/** The line that ends a page is within this many characters of its end. */
export const READ_FOOTER_CHARS = 200
