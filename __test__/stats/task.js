// A scripted task that touches every figure: captured runs of real tools, file reads, a recall and releases.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cases } from '../corpus/cases.js'
import { bash, call, together, toolResults } from '../support/host.js'

const RUNS = {
  'pytest -v': 'pytest-fail-verbose',
  'cargo test': 'cargo-test-pass',
  'go test -v': 'go-test-pass-verbose',
  'git push': 'git-push-progress',
  'pip install': 'pip-install-requirements',
  'make -k': 'make-keep-going-error-midstream',
  'eslint .': 'eslint-two-errors-in-300-warnings',
}
const FILES = ['a.js', 'b.js', 'c.js', 'd.js', 'e.js', 'f.js']
/** From the id line, or from the banner of a result too short for one. */
export const idOf = (result) => result.match(/(?:^\[#|\bid )([0-9a-f]{8})/m)[1]

/** Fills `cwd`. Gives the turns, those that stock DSH would take, and the text that it would send for each run. */
export function prepareTask(cwd) {
  const corpus = cases('base')
  const stock = Object.entries(RUNS).map(([command, name]) => {
    const { stdout, stderr, exitCode, text } = corpus.find((one) => one.name === name)
    const program = join(cwd, command.split(' ')[0])
    writeFileSync(`${program}.out`, stdout)
    writeFileSync(`${program}.err`, stderr)
    writeFileSync(program, `#!/bin/sh\ncat "$0.out"; cat "$0.err" >&2; exit ${exitCode}\n`, { mode: 0o755 })
    return text
  })
  for (const file of FILES) {
    const lines = Array.from({ length: 200 }, (_, i) => `export const ${file[0]}${i} = lookUp('${file}', ${i * 7})`)
    writeFileSync(join(cwd, file), lines.join('\n'))
  }
  const idsOfReads = (request) =>
    toolResults(request)
      .slice(stock.length, stock.length + FILES.length)
      .map(idOf)
  const runs = Object.keys(RUNS).map((command) => bash(`./${command}`, { description: `Run ${command}` }))
  const work = [runs.slice(0, 3), runs.slice(3), FILES.map((file) => call('read', { file_path: file }))].map((calls) =>
    together(...calls),
  )
  const ours = [
    (request) => call('context_recall', { id: idOf(toolResults(request)[5]), lines: '1-20' }),
    (request) => call('context_archive', { ids: idsOfReads(request).slice(0, 2), keep_turns: 0, now: true }),
    // Too small to pay for the long history after it, so it stays in the queue.
    (request) => call('context_archive', { ids: [idOf(toolResults(request)[0])], keep_turns: 0 }),
  ]
  const ending = [bash('ls'), bash('wc -l a.js'), 'All checked.']
  return { stock, turns: [...work, ...ours, ...ending], stockTurns: [...work, ...ending] }
}
