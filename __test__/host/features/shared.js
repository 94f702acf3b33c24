import assert from 'node:assert/strict'
import { call } from '../../support/host.js'

/** Makes a run happen once for each host, however many checks ask for it. */
export function oncePerHost(run) {
  const runs = new Map()
  return (on) => runs.get(on) ?? runs.set(on, run(on)).get(on)
}

export const recall = (id, lines) => call('context_recall', { id, lines })

/** A long run arrived within the threshold, with its early error and with `status` last. */
export function assertTrimmed(text, error, status) {
  assert.ok(text.length <= 10_000, `${text.length} characters`)
  assert.ok(text.includes(`\n${error}\n`), text)
  assert.match(text, status)
}

export const assertHolds = (text, part) => assert.ok(text.includes(part), `${JSON.stringify(part)} is not in:\n${text}`)
