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

const SIZES = { '20 KB': 300, '200 KB': 3000, '20 MB': 275_000 }
const ARGS = { command: './build.sh' }

/** Median milliseconds a call. The contenders take turns, so that a busy machine slows them alike. */
async function race(contenders, { rounds, calls = 1 }) {
  const times = contenders.map(() => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [index, work] of contenders.entries()) {
      const start = performance.now()
      for (let call = 0; call < calls; call++) await work()
      if (round > 0) times[index].push((performance.now() - start) / calls)
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[each.length >> 1])
}

const time = (ms) => (ms < 1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(1)} ms`)
const report = (work, against, [ours, theirs], target = '') =>
  console.log(`| ${work} | ${time(ours)} | ${against} | ${time(theirs)} | ${(ours / theirs).toFixed(2)} | ${target} |`)

const withPolicy = async (ctx) => ctx.plugin(await importHost('dsh-spill-policy'), { maxInlineBytes: 50_000 })

async function shortResult() {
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
  const calls = await race([ours, idle].map(call), { rounds: 10_000 })
  report('A clean 1 KB result: the whole tool call', 'do-nothing listeners', calls, 'at most 1.2')

  const [exec, result] = [
    { name: 'bash', arguments: ARGS, ...agent },
    { isError: false, content: [{ type: 'text', text }] },
  ]
  const postExecute = (host) => () => host.ctx.tools.postExecute(exec, result)
  const alone = await race([ours, idle].map(postExecute), { rounds: 2000, calls: 10 })
  report('The same: post-execute alone', 'do-nothing listeners', alone, 'at most 1.2')
  await Promise.all([ours.stop(), idle.stop()])
}

async function savingAndRecall() {
  const host = await startCordis({ before: withPolicy })
  const agent = agentOf('long')
  for (const [size, steps] of Object.entries(SIZES)) {
    const { stdout, error } = buildLog({ steps })
    const hook = () => host.emit('bash', stdout, ARGS, agent)
    const trimmed = textOf(await hook())
    const path = pathIn(trimmed)
    assert.ok(trimmed.includes(error) && readFileSync(path, 'utf8') === stdout)
    const rounds = steps > 10_000 ? 9 : 50
    const plainly = () => writeFile(join(host.home, 'plain.txt'), trim(stdout, ARGS) && stdout)
    report(`The hook with saving, ${size}`, '`trim` and `writeFile`', await race([hook, plainly], { rounds }))

    const pattern = 'error: .* undeclared|unit_28\\d{2}7\\.c'
    const recall = async () => textOf(await host.run('context_recall', { id: idIn(trimmed), pattern }, agent))
    async function bySplitting() {
      const regex = new RegExp(pattern)
      return (await readFile(path, 'utf8')).split('\n').filter((line) => regex.test(line))
    }
    const [page, expected] = [await recall(), await bySplitting()]
    assert.ok(page.includes(`60: ${error}`) && page.includes(` ${expected.length} matching line`))
    const times = await race([recall, bySplitting], { rounds })
    report(
      `\`context_recall\` by pattern, ${size}`,
      '`readFile`, `split`, `RegExp`',
      times,
      size === '20 MB' ? 'at most 0.5' : '',
    )
    if (size !== '20 MB') continue
    await host.fiber.dispose()
    await host.mount()
    const checked = await race([recall, bySplitting], { rounds })
    report('The same after a restart, which hashes the file', '`readFile`, `split`, `RegExp`', checked, 'at most 0.5')
  }
  await host.stop()
}

async function commandLine() {
  const home = scratch()
  const node = (...args) =>
    spawnSync(process.execPath, args, { env: { ...process.env, DSH_HOME: home }, encoding: 'utf8' })
  for (const [size, steps] of Object.entries(SIZES)) {
    const { stdout, error } = buildLog({ steps })
    const file = join(home, 'build.log')
    writeFileSync(file, stdout)
    const run = () => node(join(ROOT, 'js', 'cli', 'main.js'), 'trim', file).stdout
    assert.ok(run().includes(error) && run().length <= 10_000)
    report(`\`dsh-pith trim\`, ${size}`, 'starting Node', await race([run, () => node('-e', '')], { rounds: 7 }))
  }
}

export default async function hook() {
  console.log('| Work | dsh-pith | Against | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|')
  await shortResult()
  await savingAndRecall()
  await commandLine()
}
