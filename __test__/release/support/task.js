// Files, calls and a caching model for the tests of archive and checkpoint.
import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, drive, MAIN_HOST, messagesOf, scratch, toolResults } from '../../support/host.js'
import { prefixCache } from './prefix-cache.js'

export const hashId = (text) => createHash('sha256').update(text).digest('hex').slice(0, 8)
export const idOf = (result) => /^\[#([0-9a-f]+)\]\n/m.exec(result)?.[1]

export const lineOf = (name, n) => `export const ${name}${n} = lookUp('${name}', ${n})`
/** About 40 characters a line. */
export const sourceOf = (name, lines) => Array.from({ length: lines }, (_, i) => `${lineOf(name, i + 1)}\n`).join('')

/** A folder with one source file for each `name: lines`. */
export function workspace(files) {
  const cwd = scratch()
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(cwd, `${name}.js`), sourceOf(name, lines))
  return cwd
}

export const read = (name) => call('read', { file_path: `${name}.js` })
export const archive = (ids, more) => call('context_archive', { ids, ...more })

export const cover = (ref, name) => ({
  ref,
  conclusion: `${name} only wraps lookUp`,
  evidenceQuote: lineOf(name, 2),
  noLongerDirectlyNeeded: true,
})

export const submission = (covered, { state, ...more } = {}) => ({
  state: {
    subgoal: 'Survey the modules',
    nextStep: 'Change lookUp',
    changes: 'none',
    validation: 'none',
    constraints: [],
    hypotheses: [],
    findings: [],
    unresolved: [],
    ...state,
  },
  covered,
  retain: [],
  previousCheckpoint: null,
  ...more,
})

export const checkpointIdOf = (receipt) => /^Checkpoint (\S+) accepted/.exec(receipt)?.[1]
export const statusesOf = (receipt) => [...receipt.matchAll(/^#\S+ ([a-z_]+)/gm)].map(([, status]) => status)
export const pathsOf = (rejection) => [...rejection.matchAll(/^- (\S+):/gm)].map(([, path]) => path)

/**
 * A model that reports cache hits. `script` is a generator: it yields turns, and gets back `{ results, last, request }`
 * as of the request that follows.
 */
export function modelOf(script) {
  const usageOf = prefixCache()
  const turns = script()
  return (request) => {
    const results = toolResults(request)
    const { value = 'done' } = turns.next({ results, last: results.at(-1), request })
    const turn = typeof value === 'string' ? { text: value } : value
    return { ...turn, usage: usageOf(request) }
  }
}

/** Runs the real host against that model. */
export function play(script, { patch = [], config, ...options } = {}) {
  const probe = { insert: [{ id: 'probe', name: new URL('probe.js', import.meta.url).href }] }
  return drive({
    host: MAIN_HOST,
    ...options,
    config: { archive: { nudge: false }, ...config },
    patch: [probe, ...patch],
    script: modelOf(script),
  })
}

/** For `yield*`: reads each file in a request of its own, and gives their ids by name. */
export function* readAll(...names) {
  const ids = {}
  for (const name of names) ids[name] = idOf((yield read(name)).last)
  return ids
}

let waits = 0

/** For `yield*`: requests that add next to nothing, each different, since the host remarks on repeats. */
export function* wait(count) {
  let seen
  for (let i = 0; i < count; i++) seen = yield call('echo', { text: ++waits })
  return seen
}

/** The requests, by number, whose messages do not begin with all those of the one before. */
export const rewrites = (requests) =>
  requests.map(messagesOf).flatMap((messages, i, all) => {
    const before = all[i - 1] ?? []
    return JSON.stringify(messages.slice(0, before.length)) === JSON.stringify(before) ? [] : [i]
  })
