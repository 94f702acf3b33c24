// The JavaScript engine. A file here is the twin of the one in src/ with its name, which explains it.
import { createRequire } from 'node:module'

export { alignLines } from './align.js'
export { clean, stripAnsi } from './clean.js'
export { isJson, outline } from './json.js'
export { lineStarts } from './lines.js'
export { mayHoldNoise } from './rules.js'
export { passFeeds, search } from './search.js'
export { scan } from './segment.js'

/** @type {(data: string | Uint8Array) => string} */
export const digest = (data) =>
  createRequire(import.meta.url)('node:crypto')
    .createHash('sha256')
    .update(data)
    .digest('hex')

/**
 * Node has no lock that dies with its holder, so this one always succeeds.
 * @type {(path: string) => (() => void) | null}
 */
export const tryLock = () => () => {}

/**
 * V8 compiles any portable pattern; only the addon has further limits.
 * @type {(rules: import('../kinds.js').Rule[]) => void}
 */
export const checkRules = () => {}
