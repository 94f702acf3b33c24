// The corpus's data cases (files, diffs, JSON, listings) as they arrive through the real DSH, whose caps cut large
// output. The shell's start-up file prints what was captured and exits, so each case arrives under its own command
// without running it.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'gpt-tokenizer'
import { bash, drive, ROOT, scratch, toolResults } from '../__test__/support/host.js'
import { withoutIdLine } from '../__test__/support/results.js'
import { renderShell } from '../js/host/shell.js'
import { printTable, whole } from './measure.js'

const CORPUS = join(ROOT, '__test__', 'corpus', 'base')

function dataCases() {
  return readdirSync(CORPUS).flatMap((name) => {
    const read = (file) => (existsSync(join(CORPUS, name, file)) ? readFileSync(join(CORPUS, name, file), 'utf8') : '')
    const about = JSON.parse(read('case.json'))
    return about.outcome === 'data' ? [{ name, ...about, stdout: read('stdout.txt'), stderr: read('stderr.txt') }] : []
  })
}

async function deliver(cases, options) {
  const cwd = scratch()
  const startup = join(cwd, 'startup.sh')
  const replay = ({ command, stdout, stderr, exitCode }) => {
    writeFileSync(join(cwd, 'out'), stdout)
    writeFileSync(join(cwd, 'err'), stderr)
    writeFileSync(startup, `cat out; cat err >&2; exit ${exitCode}\n`)
    return bash(command)
  }
  const script = [
    () => replay({ command: 'echo ran', stdout: 'replayed', stderr: '', exitCode: 0 }),
    ...cases.map((each) => (request) => {
      assert.equal(toolResults(request)[0], 'replayed', 'the shell ignores BASH_ENV, and would run the commands')
      return replay(each)
    }),
  ]
  return (
    await drive({ host: '0.1.0', cwd, script, env: { BASH_ENV: startup, TMPDIR: scratch() }, ...options })
  ).results.slice(1)
}

export default async function dataCasesThroughDsh() {
  const cases = dataCases()
  const columns = [await deliver(cases, { plugin: false }), await deliver(cases)]
  const rows = cases.map(({ name, mustKeep, verbatim, stdout, stderr }, index) => {
    if (verbatim) assert.equal(withoutIdLine(columns[1][index]), renderShell(stdout, stderr), name)
    const scores = columns.flatMap((results) => [
      encode(results[index]).length,
      mustKeep.filter((fact) => results[index].includes(fact)).length,
    ])
    return [name, mustKeep.length, ...scores]
  })
  const total = ['All', ...rows[0].slice(1).map((_, column) => rows.reduce((sum, row) => sum + row[column + 1], 0))]
  printTable(
    'Data cases through the real DSH',
    ['Case', 'Facts', 'Stock tokens', 'Stock facts', 'dsh-pith tokens', 'dsh-pith facts'],
    [...rows, total].map(([name, ...counts]) => [name, ...counts.map(whole)]),
  )
}
