// Reads a tool call's arguments, which the model wrote: they need not be JSON, nor an object.

/** @param {{ argumentsJson: string }} call @returns {Record<string, unknown>} */
export function argumentsOf({ argumentsJson }) {
  try {
    return JSON.parse(argumentsJson) ?? {}
  } catch {
    return {}
  }
}

/** @param {Record<string, unknown> | undefined} args */
export const commandOf = (args) => (typeof args?.command === 'string' ? args.command : undefined)
