// `trim()` as a host meets output: each text once, in a fresh process with no warm-up, in turns with DSH's pruner.
// Imports and loading are not timed. This file is both the section and the process that it starts.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { allCases } from '../__test__/corpus/cases.js'
import { JOB_TOOL, SHELL_TOOLS } from '../js/host/tools.js'
import { engine, trim } from '../js/index.js'
import { readLogs, readPacked, recordingPaths } from './data.js'
import { duration, median, printTable, sum, whole } from './measure.js'
import { juice, prune } from './peers.js'

const SCRIPT = fileURLToPath(import.meta.url)
const LONG_CHARS = 10_000

const REAL_WORK = {
  '`travis-job`': (data) => readLogs(data, 'travis-job'),
  "The recordings' shell and job results": (data) =>
    recordingPaths(data)
      .flatMap((path) => readPacked(path).steps.flatMap(({ calls }) => calls))
      .filter(({ tool }) => [...SHELL_TOOLS, JOB_TOOL].includes(tool))
      .map(({ tool, args, result }) => ({ tool, command: args.command ?? '', text: result })),
}
const OWN_WORK = { "The project's own corpus, which the rules were written on": allCases }

const trimmed = ({ text, command, tool }) => trim(text, { command, tool }).text
const CONTENDERS = {
  Native: { shorten: trimmed, engine: 'native', processes: 7 },
  Fallback: { shorten: trimmed, engine: 'js', processes: 7 },
  // It takes tens of times as long.
  tokenjuice: { shorten: juice, engine: 'native', processes: 1 },
}

async function raceOnce(contender, work, data) {
  // Each text is copied, so that it is one flat string, as a tool's is.
  const results = { ...REAL_WORK, ...OWN_WORK }
    [work](data)
    .filter(({ text }) => text.length > LONG_CHARS)
    .map(({ text, command, tool, exitCode }) => ({ text: Buffer.from(text).toString(), command, tool, exitCode }))
  const sides = [CONTENDERS[contender].shorten, ({ text }) => prune(text)].map((shorten) => ({
    shorten,
    ms: 0,
    texts: [],
  }))
  globalThis.gc()
  for (const [at, result] of results.entries()) {
    for (const side of at % 2 ? sides : sides.toReversed()) {
      const start = performance.now()
      const pending = side.shorten(result)
      const text = pending instanceof Promise ? await pending : pending
      // Reading it pays for a string that is built lazily.
      text.charCodeAt(text.length >> 1)
      side.ms += performance.now() - start
      side.texts.push(text)
    }
  }
  const chars = sum(results.map(({ text }) => text.length))
  const [ours, pruner] = sides
  assert.ok(sides.every(({ texts }) => texts.join('').length < chars))
  const hash = createHash('sha256').update(ours.texts.join()).digest('hex')
  return { engine, results: results.length, chars, hash, ms: ours.ms, prunerMs: pruner.ms }
}

function inFreshProcesses(contender, work, data = '') {
  const { engine: wanted, processes } = CONTENDERS[contender]
  const options = { env: { ...process.env, DSH_PITH_ENGINE: wanted } }
  return Array.from({ length: processes }, () => {
    const run = JSON.parse(execFileSync(process.execPath, ['--expose-gc', SCRIPT, contender, work, data], options))
    assert.equal(run.engine, wanted)
    return run
  })
}

function cell(runs) {
  const ratios = runs.map(({ ms, prunerMs }) => prunerMs / ms)
  const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((it) =>
    it.toPrecision(3),
  )
  return runs.length > 1 ? `${middle}x (${least}–${most})` : `${middle}x`
}

export default function ({ data }) {
  const rows = Object.keys(data ? REAL_WORK : OWN_WORK).map((work) => {
    const [native, fallback, juiced] = Object.keys(CONTENDERS).map((name) => inFreshProcesses(name, work, data))
    assert.equal(new Set([...native, ...fallback].map(({ hash }) => hash)).size, 1, 'the runs gave different texts')
    const [{ results, chars }] = native
    const each = duration(median(native.map(({ ms }) => ms)) / results)
    return [work, whole(results), whole(chars), each, ...[native, fallback, juiced].map(cell)]
  })
  printTable(
    `Speed against DSH's pruner, each text above ${whole(LONG_CHARS)} characters once: median (range) of fresh processes`,
    [
      ...['Work', 'Results', 'Characters', 'Native, a result'],
      ...Object.entries(CONTENDERS).map(([name, { processes }]) => `${name}, of ${processes}`),
    ],
    rows,
  )
}

if (process.argv[1] === SCRIPT) console.log(JSON.stringify(await raceOnce(...process.argv.slice(2))))
