// How recall, its search across results and `dsh-pith show` grow with their input.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { CLI } from '../__test__/cli/command.js'
import { readResult, startSession } from '../__test__/store/session.js'
import { idIn } from '../__test__/support/results.js'
import { duration, medians, printTable, whole } from './measure.js'

const BYTES = [100_000, 19_900_000]
const RESULTS = [30, 3000]
const NEEDLE = 'needle-7f3a'
/** The texts resemble one another, and each is meant to be trimmed for itself. */
const WHOLE_COPIES = { repeats: { enabled: false } }

const SHAPES = {
  log: (n) => `[${n}] Building C object src/CMakeFiles/app.dir/module_${n}.c.o\n`,
  'coloured log': (n) => `[${n}] \x1b[32mBuilding C object src/CMakeFiles/app.dir/module_${n}.c.o\x1b[0m\n`,
  'Chinese log': (n) => `[${n}] 正在编译 源代码/模块_${n}.c，请稍候\n`,
  'one line': (n) => `item_${n}=${n % 97};`,
}

/** Text of about this size, with the needle at its end. */
function textOf(shape, bytes) {
  const rows = []
  for (let size = 0; size < bytes; size += Buffer.byteLength(rows.at(-1))) rows.push(shape(rows.length))
  return `${rows.join('')}${NEEDLE}\n`
}

/** The median time of a job whose answer must hold `expected`. */
async function timed(job, expected) {
  assert.ok((await job()).includes(expected), `${expected} is missing`)
  return duration((await medians([job], { rounds: 7 }))[0])
}

const node = (home, ...args) =>
  spawnSync(process.execPath, args, { env: { ...process.env, DSH_HOME: home }, maxBuffer: Infinity }).stdout

async function oneOriginal(bytes) {
  const { result, recall, home, stop } = await startSession(WHOLE_COPIES)
  const cells = {}
  for (const [name, shape] of Object.entries(SHAPES)) {
    const text = textOf(shape, bytes)
    const id = idIn((await result('bash', { command: 'make' }, text)).text)
    const lines = `${text.split('\n').length - 1}`
    const offset = text.replace(/.\[\d+m/g, '').length - 100
    const ask = (query) => timed(() => recall({ id, ...query }), NEEDLE)
    cells[`Recall by pattern, ${name}`] = await ask({ pattern: 'needle-\\w+' })
    cells[`Recall by offset, ${name}`] = await ask({ offset })
    if (name === 'one line') continue
    cells[`Recall by lines, ${name}`] = await ask({ lines: `1-5,${lines}` })
    if (name !== 'log') continue
    cells['`show`'] = await timed(() => node(home, CLI, 'show', id), NEEDLE)
    cells['`show --lines`'] = await timed(() => node(home, CLI, 'show', id, '--lines', lines), NEEDLE)
    cells['Starting Node, which `show` includes'] = await timed(() => node(home, '-p', '1'), '1')
  }
  await stop()
  return cells
}

/** A third each of trimmed logs, reads and short results, all compacted away. The oldest has the needle. */
async function manyResults(count) {
  const { result, recall, compact, home, stop } = await startSession(WHOLE_COPIES)
  const log = textOf(SHAPES.log, 30_000)
  const id = idIn((await result('bash', { command: 'make' }, log)).text)
  for (let n = 1; n < count; n++) {
    const lines = Array.from({ length: 200 }, (_, line) => `export const value${n}_${line} = compute(${line})`)
    if (n % 3 === 0) await result('bash', { command: `make ${n}` }, log.replace(NEEDLE, n))
    else if (n % 3 === 1) await result('read', { file_path: `${n}.js` }, readResult(`${n}.js`, lines))
    else await result('bash', { command: `git status ${n}` }, lines.slice(0, 10).join('\n'))
  }
  compact()
  const cells = {
    'Search, one match in the oldest': await timed(() => recall({ pattern: 'needle-\\w+' }), NEEDLE),
    'Search, matches in all': await timed(() => recall({ pattern: '\\d+' }), 'go on'),
    'List the results': await timed(() => recall({}), `${count} results`),
    'Recall one by lines': await timed(() => recall({ id, lines: '1' }), 'module_0'),
    'Recall a mistyped id': await timed(() => recall({ id: id.slice(1) }), `mean ${id}`),
    '`show --lines`': await timed(() => node(home, CLI, 'show', id, '--lines', '1'), 'module_0'),
  }
  await stop()
  return cells
}

async function table(title, sizes, label, measure) {
  const columns = []
  for (const size of sizes) columns.push(await measure(size))
  const rows = Object.keys(columns[0]).map((work) => [work, ...columns.map((cells) => cells[work])])
  printTable(title, ['Work', ...sizes.map(label)], rows)
}

export default async function () {
  await table('One original', BYTES, (bytes) => `${bytes / 1e6} MB`, oneOriginal)
  await table('Results that have left the context', RESULTS, (count) => `${whole(count)} results`, manyResults)
}
