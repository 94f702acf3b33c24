// `context_checkpoint` and the reminder in the real DSH.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, call, messagesOf } from '../support/host.js'
import {
  archive,
  checkpointIdOf,
  cover,
  hashId,
  idOf,
  lineOf,
  pathsOf,
  play,
  readAll,
  rewrites,
  statusesOf,
  submission,
  wait,
  workspace,
} from './support/task.js'

const checkpoint = (...args) => call('context_checkpoint', submission(...args))

test('a checkpoint releases what it covers, and the next carries a constraint over and closes an issue', async () => {
  await play(
    function* () {
      const ids = yield* readAll('tiny', 'beta', 'gamma', 'alpha')
      yield* wait(1)
      const before = Number((yield call('pressure')).last)
      const inspected = (yield call('context_checkpoint')).last
      assert.match(inspected, new RegExp(`^#${ids.alpha} · read alpha.js · \\d+ chars$`, 'm'))
      assert.match(inspected, /^#\w+ · pressure .* skipped: too small$/m)

      const state = {
        constraints: ['Keep the public names', 'Work offline'],
        findings: [{ text: 'Every module wraps lookUp', refs: [ids.alpha] }],
        unresolved: [{ id: 'dead-code', text: 'Is beta used?', refs: [ids.beta] }],
      }
      const wordy = { ...cover(ids.tiny, 'tiny'), conclusion: 'It says little. '.repeat(100) }
      const retain = [{ ref: ids.gamma, reason: 'To be edited' }]
      const first = yield checkpoint([wordy, cover(ids.alpha, 'alpha')], { state, retain })
      const firstId = checkpointIdOf(first.last)
      assert.deepEqual(statusesOf(first.last), ['left_in_place', 'queued'])
      assert.deepEqual(first.results.slice(0, 4).map(idOf), [ids.tiny, ids.beta, ids.gamma, undefined])
      assert.match(
        first.results[3],
        new RegExp(`${firstId}.*\n#${ids.alpha} .*alpha only wraps lookUp\ncontext_recall`),
      )
      assert.ok(Number((yield call('pressure')).last) < before - 2000)
      assert.deepEqual(statusesOf((yield archive([ids.gamma, ids.alpha])).last), ['protected', 'already_archived'])
      assert.match((yield call('context_recall', { id: ids.alpha, pattern: 'alpha99 ' })).last, /'alpha', 99/)

      const next = (more) => checkpoint([cover(ids.beta, 'beta')], { previousCheckpoint: firstId, ...more })
      const rejected = function* (more) {
        return (yield next(more)).last
      }
      assert.match(yield* rejected(), /covered\[0\].ref: it is a source of the unresolved issue "dead-code"/)
      const closing = { id: 'dead-code', evidence: 'gamma does not import it', refs: [ids.gamma] }
      const resolvedIssues = [closing, { ...closing, id: 'Work offline' }]
      assert.match(yield* rejected({ resolvedIssues, previousCheckpoint: null }), new RegExp(`must be "${firstId}"`))
      const unsourced = [
        { ...closing, refs: [] },
        { ...closing, id: 'never raised' },
      ]
      assert.deepEqual(pathsOf(yield* rejected({ resolvedIssues: unsourced })), [
        'resolvedIssues[1].id',
        'resolvedIssues[0].refs',
      ])
      const reworded = { unresolved: [{ ...state.unresolved[0], text: 'Never mind' }] }
      assert.ok(pathsOf(yield* rejected({ state: reworded })).includes('state.unresolved[0].text'))
      const both = yield* rejected({ state, resolvedIssues })
      assert.deepEqual(pathsOf(both).slice(0, 2), ['resolvedIssues[1].id', 'state.unresolved[0].id'])

      const second = yield next({ resolvedIssues })
      assert.deepEqual(second.last.match(/^Carried over.*/gm), ['Carried over, constraint: "Keep the public names"'])
      assert.ok(second.results[1].includes(checkpointIdOf(second.last)))
      const latest = (yield call('context_checkpoint')).last
      assert.match(latest, /"constraints":\["Keep the public names"\].*"unresolved":\[\].*"released"/)
    },
    { cwd: workspace({ tiny: 50, beta: 300, gamma: 100, alpha: 400 }) },
  )
})

test('a rejection names every bad field and releases nothing', async () => {
  const cwd = workspace({ alpha: 300, beta: 300, gamma: 60, delta: 100, late: 100 })
  writeFileSync(join(cwd, 'ruled.js'), `${'-'.repeat(60)}\n`.repeat(60))
  const { requests } = await play(
    function* () {
      const ids = yield* readAll('alpha', 'beta', 'gamma', 'ruled')
      const failed = idOf((yield bash('cat delta.js; exit 1')).last)
      const binary = idOf((yield bash("printf 'a\\0b\\n'; cat delta.js")).last)
      const spilled = hashId((yield bash('DSH_NO_TRIM=1 cat alpha.js beta.js alpha.js beta.js alpha.js')).last)
      const excluded = idOf((yield call('grep', { pattern: 'lookUp', path: 'delta.js' })).last)
      const mixed = hashId((yield call('mixed')).last)
      const small = hashId((yield bash('head -3 delta.js')).last)
      const { late } = yield* readAll('late')

      const refs = [failed, binary, spilled, excluded, mixed, small, late, 'deadbeef']
      const ineligible = (yield checkpoint(refs.map((ref) => cover(ref, 'delta')))).last
      const reasons = [
        'a failed run',
        'not plain text',
        'cut by the host',
        'protected tool',
        'not plain text',
        'too small',
        'too recent',
        'not the id',
      ]
      for (const [i, reason] of reasons.entries())
        assert.match(ineligible, new RegExp(`covered\\[${i}\\].ref: .*${reason}`))

      const covered = [
        { ...cover(ids.alpha, 'alpha'), evidenceQuote: 'lookUp' },
        { ...cover(ids.beta, 'beta'), evidenceQuote: lineOf('alpha', 2), noLongerDirectlyNeeded: false },
        { ...cover(ids.ruled, 'ruled'), evidenceQuote: '-'.repeat(30), conclusion: ' ' },
        cover(ids.alpha, 'alpha'),
        null,
      ]
      const state = {
        subgoal: undefined,
        constraints: [7],
        findings: [
          { text: 'Unsourced', refs: [] },
          { text: 'Invented', refs: ['deadbeef'] },
        ],
        unresolved: [1, 2].map(() => ({ id: 'twice', text: 'Why?', refs: [] })),
      }
      const retain = [{ ref: ids.beta, reason: 'Needed' }, { ref: 12 }]
      const everything = (yield checkpoint(covered, { state, retain, previousCheckpoint: 'cp-0', extra: 1 })).last
      assert.deepEqual(pathsOf(everything).sort(), [
        'covered[0].evidenceQuote',
        'covered[1].evidenceQuote',
        'covered[1].noLongerDirectlyNeeded',
        'covered[1].ref',
        'covered[2].conclusion',
        'covered[2].evidenceQuote',
        'covered[3].ref',
        'covered[4]',
        'extra',
        'previousCheckpoint',
        'retain[1].ref',
        'state.constraints[0]',
        'state.findings[0].refs',
        'state.findings[1].refs[0]',
        'state.subgoal',
        'state.unresolved[1].id',
      ])
      assert.match((yield checkpoint([])).last, /covered: cover at least one/)
      assert.match(
        (yield checkpoint([cover(ids.gamma, 'gamma')])).last,
        /covered: the net saving is \d+ characters and must be 4000/,
      )
      const mistyped = (yield call('context_checkpoint', { state: 'fine', covered: [] })).last
      assert.deepEqual(pathsOf(mistyped), ['state', 'covered'])
      assert.match((yield call('context_checkpoint', { offset: 'two' })).last, /offset: must be a whole number/)
    },
    { cwd, config: { checkpoint: { excludeTools: ['grep'] }, repeats: { enabled: false } } },
  )
  assert.deepEqual(rewrites(requests), [])
})

test('a first try that follows the {} answer succeeds, and so does a loose one whose meaning is clear', async () => {
  const cwd = workspace({ alpha: 300, beta: 300, gamma: 60 })
  writeFileSync(join(cwd, 'check.sh'), 'cat "$(ls gamma.js fixed 2>/dev/null | head -1)"; test -e fixed')
  await play(
    function* () {
      const ids = yield* readAll('alpha', 'beta')
      const red = idOf((yield bash('sh check.sh')).last)
      const started = (yield bash('head -50 beta.js; sleep 20', { run_in_background: true })).last
      yield bash('echo all is well > fixed; sleep 0.3')
      const poll = (yield call('job_output', { job_id: /job (\S+)/.exec(started)[1] })).last
      assert.match(poll, /\[status: running\]$/)
      yield bash('sh check.sh')
      yield* wait(1)

      const answer = (yield call('context_checkpoint', { state: {}, covered: [], previousCheckpoint: '' })).last
      assert.match(answer, new RegExp(`^#${red} · bash sh check.sh · \\d+ chars · superseded$`, 'm'))
      assert.match(answer, new RegExp(`^#${idOf(poll)} · job_output \\S+ · \\d+ chars$`, 'm'))
      const form = JSON.parse(/^To submit: (.+)$/m.exec(answer)[1].replaceAll('"ID"', `"${ids.beta}"`))
      form.covered = [
        { ...form.covered[0], ref: ids.alpha, evidenceQuote: lineOf('alpha', 9) },
        { ...form.covered[0], ref: red, evidenceQuote: lineOf('gamma', 9) },
      ]
      const followed = (yield call('context_checkpoint', { ...form, now: true })).last
      assert.deepEqual(statusesOf(followed), ['queued', 'queued'])

      const loose = {
        state: JSON.stringify({
          subgoal: 'Survey',
          nextStep: ['Edit', 'Test'],
          constraints: 'Work offline',
          hypotheses: 'none',
          findings: [{ text: 'All wrap lookUp', refs: `#${ids.alpha}` }],
          unresolved: ['Is gamma used?'],
        }),
        covered: { id: ids.beta, conclusion: 'Wrappers', quote: `${lineOf('beta', 1)}\n  ${lineOf('beta', 2)}` },
        retain: [idOf(poll)],
        resolvedIssues: 'none',
        now: true,
      }
      const { last, results } = yield call('context_checkpoint', loose)
      assert.match(results[1], new RegExp(`${checkpointIdOf(last)}.*\n.*Wrappers`))
      const next = (yield call('context_checkpoint')).last
      assert.match(next, /"constraints":\["Work offline"\],"hypotheses":\[\].*Is gamma used.*resolvedIssues/s)
    },
    { cwd },
  )
})

for (const [host, spent] of [
  ['0.2.1', []],
  ['0.1.5', ['[expired notice]']],
]) {
  test(`DSH ${host}: the reminder names what to archive once that would pay, and goes with the batch`, async () => {
    const notices = (request) =>
      messagesOf(request).flatMap(({ role, text }) => (role === 'user' && /^\[\w+ notice/.test(text) ? text : []))
    const { requests } = await play(
      function* () {
        const ids = yield* readAll('alpha', 'beta')
        const stale = idOf((yield bash('cat gamma.js')).last)
        yield bash('echo short > gamma.js')
        yield bash('cat gamma.js')
        assert.deepEqual(notices((yield* wait(1)).request), [])
        const [reminder, ...more] = notices((yield* wait(14)).request)
        assert.deepEqual(more, [])
        const [offer, ...named] = reminder.split('\n')
        assert.match(offer, /not from the user.*context_archive.*context_checkpoint/)
        assert.deepEqual(
          named.map((line) => line.replace(/ · \d+ chars/, '')),
          [
            `#${stale} · bash cat gamma.js · superseded`,
            `#${ids.beta} · read beta.js`,
            `#${ids.alpha} · read alpha.js`,
          ],
        )
        assert.deepEqual(notices((yield archive([stale, ids.alpha, ids.beta])).request), spent)
      },
      { host, cwd: workspace({ alpha: 450, beta: 500, gamma: 100 }), config: { archive: {} } },
    )
    assert.deepEqual(rewrites(requests), [requests.length - 1])
  })
}
