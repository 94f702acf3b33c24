// What arrives through `job_output`, and a command that outlasts its timeout.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildLog } from '../../support/build-log.js'
import { bash, call, converse, scratch } from '../../support/host.js'
import { idIn, withoutIdLine } from '../../support/results.js'
import { lines, word } from '../../support/text.js'
import { assertHolds, assertTrimmed, oncePerHost, recall } from './shared.js'

const build = buildLog({ steps: 9000 })
const shortBuild = buildLog({ steps: 500 }).stdout
const source = lines(500, (at) => `export const ${word(at)} = lookUp(${at}, 'error')`)
const LINK_ERROR = 'ld: error: cannot find -lfrobnicate'
const ASK_FOR_REPORT = 'Report back.'

const isNewer = ({ host }) => host === '0.2.1'
const jobIn = (result) => /\b[a-z]+-[0-9a-f]+\b/.exec(result.slice(result.search(/\bjob /)))[0]

function* collect(start) {
  const { last } = yield start
  return (yield call('job_output', { job_id: jobIn(last), wait: true, timeout_ms: 120_000 })).last
}
const inBackground = (command, more) => collect(bash(command, { run_in_background: true, ...more }))

/** On 0.2 a subagent's report no longer comes through a job, and a workflow's does. */
const askForReport = (on) =>
  isNewer(on)
    ? call('workflow', {
        script: `return ${JSON.stringify(shortBuild)}`,
        meta: { name: 'report', description: 'Report' },
        run_in_background: true,
      })
    : call('subagent_fork', { description: 'Report', prompt: ASK_FOR_REPORT, run_in_background: true })

const jobs = oncePerHost(async (on) => {
  const cwd = scratch()
  const files = {
    'build.txt': build.stdout,
    'source.js': source,
    'build.sh': 'cat build.txt\n',
    'short.sh': 'head -500 build.txt\n',
    // In pieces, so that the job takes in the short stream and then has to make room.
    'link.sh': `echo '${LINK_ERROR}' >&2; for part in $(seq 8); do sleep 0.2; tail -900 build.txt; done; exit 1\n`,
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
  const seen = {}
  function* task() {
    seen.long = yield* inBackground('sh build.sh; exit 2')
    seen.recalled = (yield recall(idIn(seen.long), '1700')).last
    seen.view = yield* inBackground('cat source.js')
    seen.bypassed = [yield* inBackground('sh short.sh # no-trim'), yield* inBackground('sh short.sh', { noTrim: true })]
    seen.report = yield* collect(askForReport(on))
    if (!isNewer(on)) return
    seen.shortStderr = yield* inBackground('sh link.sh')
    seen.promoted = (yield bash('sh build.sh; sleep 600', { timeoutMs: 3000 })).last
    seen.promotedRecalled = (yield recall(idIn(seen.promoted), '1700')).last
    yield call('job_kill', { job_id: jobIn(seen.promoted.slice(seen.promoted.indexOf('[still running'))) })
  }
  await converse(task(), { ...on, cwd, children: { [ASK_FOR_REPORT]: [shortBuild].values() } })
  return seen
})

export const JOB_FEATURES = {
  async 'A long background job'(on) {
    const { long, recalled, shortStderr } = await jobs(on)
    if (!isNewer(on)) {
      assert.match(
        long,
        /\n\[some output was dropped from memory; full output: .*\]\n\[status: completed, exit code: 2\]$/,
      )
      assert.doesNotMatch(long, /full output saved/)
      return 'its tail'
    }
    assertTrimmed(long, build.error, /\n\[status: completed, exit code: 2\]$/)
    assertHolds(recalled, build.lines[1699])
    assertTrimmed(shortStderr, LINK_ERROR, /\n\[status: completed, exit code: 1\]$/)
  },

  async 'A command that becomes a job'(on) {
    const { promoted, promotedRecalled } = await jobs(on)
    assertTrimmed(promoted, build.error, /\n\[still running after 3000ms; .*\]\nThe command keeps running .*$/)
    assertHolds(promotedRecalled, build.lines[1699])
  },

  async "A job's command and bypass"(on) {
    const { view, bypassed } = await jobs(on)
    const status = '[status: completed, exit code: 0]'
    assert.equal(withoutIdLine(view), source + status)
    for (const text of bypassed) assert.equal(withoutIdLine(text), shortBuild + status)
  },

  async 'A background report'(on) {
    const { report } = await jobs(on)
    assertHolds(report, isNewer(on) ? JSON.stringify(shortBuild) : shortBuild)
  },
}
