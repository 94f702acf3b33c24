// What importing the package and trimming a first result add to a process, against Node's own start-up.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cases } from '../__test__/corpus/cases.js'
import { scratch } from '../__test__/support/scratch.js'
import { printTable, times } from './measure.js'

const RUNS = 21

export default async function () {
  const folder = scratch()
  const { text, command } = cases('base').find(({ name }) => name === 'nodetest-fail-spec')
  const [empty, first] = [join(folder, 'empty.mjs'), join(folder, 'first.mjs')]
  writeFileSync(empty, '')
  writeFileSync(
    first,
    `const start = performance.now()
const { trim } = await import(${JSON.stringify(new URL('../js/index.js', import.meta.url))})
const imported = performance.now()
const { changed } = trim(${JSON.stringify(text)}, ${JSON.stringify({ command })})
const end = performance.now()
console.log(JSON.stringify([changed, imported - start, end - imported]))`,
  )
  const rows = ['native', 'js'].map((engine) => {
    let [bare, load, trim] = [Infinity, Infinity, Infinity]
    const env = { PATH: process.env.PATH, DSH_PITH_ENGINE: engine }
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now()
      execFileSync(process.execPath, [empty], { env })
      bare = Math.min(bare, performance.now() - start)
      const [changed, loadMs, trimMs] = JSON.parse(execFileSync(process.execPath, [first], { env }))
      assert.ok(changed)
      if (loadMs + trimMs < load + trim) [load, trim] = [loadMs, trimMs]
    }
    return [engine, ...[bare, load, trim].map((ms) => ms.toFixed(1)), times((load + trim) / bare)]
  })
  printTable('Start-up (ms)', ['Engine', 'Bare Node', 'Import', 'First 16 KB trim', 'Both, against bare Node'], rows)
}
