// `trim()` on both engines against the peers, over the captured outputs that are long enough to be cut.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { cases, SETS } from '../__test__/corpus/cases.js'
import { engine, trim } from '../js/index.js'
import { printTable, race, times, whole } from './measure.js'
import { blindCut, juice, prune } from './peers.js'

const long = (set) => cases(set).filter(({ text }) => text.length > 10_000)
const charsOf = (group) => group.reduce((sum, { text }) => sum + text.length, 0)

function measure(set) {
  const group = long(set).map((one) => ({ ...one, text: Buffer.from(one.text).toString() }))
  const over = (work) => () => group.reduce((sum, one) => sum + work(one).charCodeAt(0), 0)
  const jobs = {
    pith: over(({ text, command }) => trim(text, { command }).text),
    pruner: over(({ text }) => prune(text)),
    blind: over(({ text }) => blindCut(text)),
  }
  const hash = createHash('sha256')
    .update(group.map((one) => trim(one.text, one).text).join())
    .digest('hex')
  return { engine, hash, ...race(jobs, { rounds: 25, batchMs: 40 }) }
}

export default async function () {
  const rows = []
  for (const set of SETS) {
    const [native, js] = ['native', 'js'].map((name) =>
      JSON.parse(
        execFileSync(process.execPath, [fileURLToPath(import.meta.url), set], {
          env: { ...process.env, DSH_PITH_ENGINE: name },
        }),
      ),
    )
    assert.deepEqual([native.engine, js.engine, native.hash], ['native', 'js', js.hash])
    await juice(long(set)[0])
    const start = performance.now()
    for (const one of long(set)) await juice(one)
    const juiced = (performance.now() - start) * 1000
    const cell = (micros, pruner) => `${whole(charsOf(long(set)) / micros)} (${times(pruner / micros)})`
    const peers = [native.pruner, juiced, native.blind].map((micros) => cell(micros, native.pruner))
    rows.push([`${set} (${long(set).length})`, cell(native.pith, native.pruner), cell(js.pith, js.pruner), ...peers])
  }
  printTable(
    "Million characters a second (against DSH's pruner)",
    ['Cases', 'Native', 'Fallback', "DSH's pruner", 'tokenjuice', "Stock DSH's blind cut"],
    rows,
  )
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(JSON.stringify(measure(process.argv[2])))
