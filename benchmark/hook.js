// What the plugin adds to a tool call, on the host's real tool registry; recall's search; and the command line.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buildLog } from '../__test__/support/build-log.js'
import { agentOf, startCordis, textOf } from '../__test__/support/cordis.js'
import { importHost, ROOT } from '../__test__/support/install.js'
import { idIn, pathIn } from '../__test__/support/results.js'
import { scratch } from '../__test__/support/scratch.js'
import { trim } from '../js/index.js'
import { duration, medians, printTable } from './measure.js'

const LOGS = {
  '20 KB': { steps: 300 },
  '200 KB': { steps: 3000 },
  '20 MB': { steps: 275_000 },
  '20 MB of Chinese': { steps: 235_000, language: 'zh' },
}
const ARGS = { command: './build.sh' }

const row = (work, against, [ours, theirs], aim = '') => [
  work,
  duration(ours),
  against,
  duration(theirs),
  (ours / theirs).toFixed(2),
  aim,
]

const withPolicy = async (ctx) => ctx.plugin(await importHost('dsh-spill-policy'), { maxInlineBytes: 50_000 })

async function* shortResult() {
  const text = readFileSync(join(ROOT, 'js', 'store', 'files.js'), 'utf8').slice(0, 1000)
  const [ours, idle] = [
    await startCordis({ before: withPolicy }),
    await startCordis({ before: withPolicy, plugin: false }),
  ]
  for (const prepend of [false, true])
    idle.ctx.on('tools/post-execute', async (_, __, next) => await next(), { prepend })
  // The registry's own work grows with its tools, so both have the same.
  for (const schema of ours.ctx.tools.schemas()) {
    idle.ctx.tools.register({ ...schema, output: { schema: {}, render: () => [] }, execute: async () => null })
  }
  const agent = agentOf('short')
  assert.equal(textOf(await ours.emit('bash', text, ARGS, agent)), text)
  const call = (host) => () => host.emit('bash', text, ARGS, agent)
  const calls = await medians([ours, idle].map(call), { rounds: 10_000 })
  yield row('A clean 1 KB result: the whole tool call', 'do-nothing listeners', calls, 'at most 1.2')

  const [exec, result] = [
    { name: 'bash', arguments: ARGS, ...agent },
    { isError: false, content: [{ type: 'text', text }] },
  ]
  const postExecute = (host) => () => host.ctx.tools.postExecute(exec, result)
  const alone = await medians([ours, idle].map(postExecute), { rounds: 2000, calls: 10 })
  yield row('The same: post-execute alone', 'do-nothing listeners', alone, 'at most 1.2')
  await Promise.all([ours.stop(), idle.stop()])
}

async function* savingAndRecall(size, log) {
  const host = await startCordis({ before: withPolicy })
  const agent = agentOf('long')
  const { stdout, error, lines } = buildLog(log)
  const hook = () => host.emit('bash', stdout, ARGS, agent)
  const trimmed = textOf(await hook())
  const path = pathIn(trimmed)
  assert.ok(trimmed.includes(error) && readFileSync(path, 'utf8') === stdout)
  const isLarge = log.steps > 10_000
  const rounds = isLarge ? 15 : 50
  const plainly = () => writeFile(join(host.home, 'plain.txt'), trim(stdout, ARGS) && stdout)
  yield row(`The hook with saving, ${size}`, '`trim` and `writeFile`', await medians([hook, plainly], { rounds }))

  await host.fiber.dispose()
  await host.mount()
  const recall = async (query) => textOf(await host.run('context_recall', { id: idIn(trimmed), ...query }, agent))
  const readLines = async () => (await readFile(path, 'utf8')).split('\n')
  const pattern = 'parser.*depth|_28\\d{2}7\\.c'
  const regex = new RegExp(pattern)
  const byPattern = [() => recall({ pattern }), async () => (await readLines()).filter((line) => regex.test(line))]
  const [page, expected] = await Promise.all(byPattern.map((job) => job()))
  assert.ok(page.includes(`60: ${error}`) && page.includes(` ${expected.length} matching line`))
  const searches = await medians(byPattern, { rounds })
  yield row(`Recall by pattern, ${size}`, '`readFile`, `split`, `RegExp`', searches, isLarge ? 'at most 0.5' : '')

  const from = log.steps - 100
  const byLines = [() => recall({ lines: `${from + 1}-` }), async () => (await readLines()).slice(from).join('\n')]
  assert.ok((await byLines[0]()).endsWith(lines.slice(from).join('\n')))
  yield row(`Recall by lines, ${size}`, '`readFile`, `split`', await medians(byLines, { rounds }))
  await host.stop()
}

async function* commandLine() {
  const home = scratch()
  const node = (...args) =>
    spawnSync(process.execPath, args, { env: { ...process.env, DSH_HOME: home }, encoding: 'utf8' })
  for (const [size, log] of Object.entries(LOGS)) {
    const { stdout, error } = buildLog(log)
    const file = join(home, 'build.log')
    writeFileSync(file, stdout)
    const run = () => node(join(ROOT, 'js', 'cli', 'main.js'), 'trim', file).stdout
    assert.ok(run().includes(error) && run().length <= 10_000)
    yield row(`\`dsh-pith trim\`, ${size}`, 'starting Node', await medians([run, () => node('-e', '')], { rounds: 7 }))
  }
}

export default async function hook() {
  const parts = [shortResult(), ...Object.entries(LOGS).map((log) => savingAndRecall(...log)), commandLine()]
  const rows = []
  for (const part of parts) for await (const cells of part) rows.push(cells)
  printTable('The hook, recall and the command line', ['Work', 'dsh-pith', 'Against', 'Its time', 'Ratio', 'Aim'], rows)
}
