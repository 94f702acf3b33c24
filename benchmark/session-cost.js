// A simulation of what a long task costs: the real DSH, one fixed script and one fixed model policy in every arm,
// priced by prefix cache. It cannot show how a live model behaves.
import assert from 'node:assert/strict'
import { copyFileSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { cases } from '../__test__/corpus/cases.js'
import { prefixCache } from '../__test__/release/support/prefix-cache.js'
import { checkpointIdOf, idOf, submission } from '../__test__/release/support/task.js'
import {
  bash,
  call,
  drive,
  HOST_PACKAGES,
  installHost,
  scratch,
  together,
  toolResults,
} from '../__test__/support/host.js'
import { idIn } from '../__test__/support/results.js'
import { printTable, whole } from './measure.js'

const STEPS = 200
const READS = 80
const SUBGOAL_STEPS = 20
const PRICE = { hit: 1, miss: 50, output: 200 }

const ARMS = {
  'Stock DSH': { plugin: false },
  'Trimming only': { config: { archive: { enabled: false }, checkpoint: { enabled: false } } },
  '`release.when: now`': { config: { release: { when: 'now' } } },
  Default: {},
}

const METHOD = `A simulation. The task is ${STEPS} requests in a fixed shuffled order: ${READS} reads of DSH's own source files (2 to 30 KB), \
the corpus's runs, and short commands. Where it has the tools, the model answers each reminder in an extra request, with a \
checkpoint of four in five of the results named; archives, every ${SUBGOAL_STEPS} steps and beside its next call, what is more than \
${SUBGOAL_STEPS} steps old; and spends an extra request recalling 100 lines of every tenth result that was trimmed or that it let go. \
Tokens are o200k; a cache hit costs ${PRICE.hit}, a miss ${PRICE.miss} and output ${PRICE.output}.`

const REMARK = 'That settles the last question. Next I will check the part that depends on it before changing anything.'

const tokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() })

/** Fills a workspace, and returns the task's calls. */
function buildTask(cwd) {
  installHost()
  const reads = readdirSync(HOST_PACKAGES)
    .sort()
    .map((name) => ({ name: `${name}.js`, source: join(HOST_PACKAGES, name, 'lib', 'index.js') }))
    .filter(({ source }) => existsSync(source) && statSync(source).size >= 2000 && statSync(source).size <= 30_000)
    .slice(0, READS)
    .map(({ name, source }) => {
      copyFileSync(source, join(cwd, name))
      return call('read', { file_path: name })
    })
  assert.equal(reads.length, READS)
  const runs = cases('base')
    .filter(({ outcome }) => outcome !== 'data')
    .map(({ stdout, stderr, exitCode }, i) => {
      writeFileSync(join(cwd, `${i}.out`), stdout)
      writeFileSync(join(cwd, `${i}.err`), stderr)
      writeFileSync(join(cwd, `run-${i}`), `cat ${i}.out; cat ${i}.err >&2; exit ${exitCode}`, { mode: 0o755 })
      return bash(`./run-${i}`)
    })
  const short = Array.from({ length: STEPS - reads.length - runs.length }, (_, i) => bash(`wc -l ${i}.out`))
  let seed = 1
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647
    return seed
  }
  const keyed = [...reads, ...runs, ...short].map((turn) => ({ turn, key: random() }))
  return keyed.sort((a, b) => a.key - b.key).map(({ turn }) => turn)
}

/** The model's policy. It sees only the request, so it is the same in every arm. */
function createModel(task) {
  let step = 0
  let previousCheckpoint = null
  let lost = 0
  const recalls = []
  /** The step at which each result with an id line arrived, until the model lets it go. */
  const held = new Map()
  const seen = new Set()

  function lose(id) {
    if (++lost % 10 === 0) recalls.push(id)
  }
  function letGo(id) {
    held.delete(id)
    lose(id)
    return id
  }

  function answer(reminder, results) {
    const named = reminder.match(/\b[0-9a-f]{8}\b(?<!cp-\w+)/g).filter((id) => held.has(id))
    const done = named.filter((_, i) => i % 5 !== 4).map(letGo)
    if (reminder.includes('context_archive')) return call('context_archive', { ids: done.slice(0, 20) })
    const covered = done.map((ref) => {
      const lines = results.find((result) => idOf(result) === ref).split('\n')
      const evidenceQuote =
        lines.find((line) => line.length >= 40 && /[a-z]{6}/.test(line)) ?? lines.slice(1).join('\n')
      const conclusion = 'It registers its service and checks its settings at load; nothing here bears on the failure.'
      return { ref, conclusion, evidenceQuote: evidenceQuote.slice(0, 80), noLongerDirectlyNeeded: true }
    })
    const findings = [{ text: REMARK, refs: done.slice(0, 2) }]
    const state = { subgoal: REMARK, nextStep: REMARK, changes: REMARK, validation: REMARK, findings }
    return call('context_checkpoint', submission(covered, { state, previousCheckpoint }))
  }

  return (request) => {
    const results = toolResults(request)
    const last = results.at(-1) ?? ''
    assert.doesNotMatch(last, /^(Nothing was archived|No saved result|Checkpoint rejected(?!.*net saving))/s)
    previousCheckpoint = checkpointIdOf(last) ?? previousCheckpoint
    if (idOf(last) && !seen.has(idOf(last))) held.set(idOf(last), step)
    seen.add(idOf(last))
    if (last.includes('[... tool output trimmed') && last.includes('context_recall')) lose(idIn(last))

    if (step === STEPS) return { text: 'Done.' }
    const { role, content } = request.messages.at(-1)
    if (role === 'user' && content.startsWith('[Automatic notice')) return answer(content, results)
    if (recalls.length > 0) return call('context_recall', { id: recalls.shift(), lines: '1-100' })
    const tidies = step % SUBGOAL_STEPS === 0 && request.tools.some((tool) => tool.function.name === 'context_archive')
    const ids = tidies ? [...held].filter(([, at]) => step - at >= SUBGOAL_STEPS).map(([id]) => letGo(id)) : []
    return together(...(ids.length > 0 ? [call('context_archive', { ids })] : []), task[step++])
  }
}

async function runArm(options) {
  const cwd = scratch()
  const model = createModel(buildTask(cwd))
  const usageOf = prefixCache(tokensOf)
  const total = { requests: 0, input: 0, missed: 0, output: 0, peak: 0 }
  function script(request, requests) {
    // Only the latest request is needed, and all of them would fill the memory.
    requests.splice(0, requests.length - 1)
    const turn = { text: REMARK, ...model(request) }
    const usage = { ...usageOf(request), completion_tokens: tokensOf(JSON.stringify(turn)) }
    total.requests++
    total.input += usage.prompt_tokens
    total.missed += usage.prompt_tokens - usage.prompt_cache_hit_tokens
    total.output += usage.completion_tokens
    total.peak = Math.max(total.peak, usage.prompt_tokens)
    return { ...turn, usage }
  }
  const { stdout } = await drive({ ...options, cwd, script, timeoutMs: 900_000 })
  assert.match(stdout, /Done\./)
  const cost = (total.input - total.missed) * PRICE.hit + total.missed * PRICE.miss + total.output * PRICE.output
  return { ...total, cost }
}

export default async function sessionCost() {
  const rows = []
  for (const [name, options] of Object.entries(ARMS)) rows.push({ name, ...(await runArm(options)) })
  const [stock, trimming, , standard] = rows
  const share = (part, all) => `${((100 * part) / all).toFixed(1)}%`
  printTable(
    'A long task',
    ['Arm', 'Requests', 'Input tokens', 'Of them missed', 'Output tokens', 'Peak context', 'Cost', 'Of stock'],
    rows.map(({ name, requests, input, missed, output, peak, cost }) => [
      name,
      ...[requests, input, missed, output, peak, cost].map(whole),
      share(cost, stock.cost),
    ]),
  )
  printTable(
    'The default against',
    ['', 'Measured', 'Aim'],
    [
      ["Stock's cost", share(standard.cost, stock.cost), 'at most 50%'],
      ['The cost of trimming only', share(standard.cost, trimming.cost), 'at most 100%'],
      ["Stock's peak context", share(standard.peak, stock.peak), 'at most a third'],
    ],
  )
  console.log(`\n${METHOD}`)
}
