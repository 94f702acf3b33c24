// Hosts that lack something the plugin relies on. No release that runs here does, so these sessions are stand-ins.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { start } from '../../js/host/plugin.js'
import { pith } from '../stats/command.js'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
import { idIn } from '../support/results.js'
import { scratch } from '../support/scratch.js'

const { stdout: log, lines } = buildLog({ steps: 400 })

/** Trims and recalls in one session, tries to archive, and stops. */
async function runOn({ agent }, { persistence, home = scratch() } = {}) {
  const { ctx, emit, run, stop } = await startCordis({ home, plugin: false })
  if (persistence) ctx.provide('sessionPersistence', persistence)
  let runtime
  await ctx.plugin({
    inject: ['tools'],
    apply(scope) {
      runtime = start(scope)
    },
  })
  const id = idIn(textOf(await emit('bash', log, {}, { agent })))
  assert.ok(textOf(await run('context_recall', { id, lines: '7' }, { agent })).includes(lines[6]))
  const receipt = textOf(await run('context_archive', { ids: [id] }, { agent }))
  const unavailable = Object.fromEntries(runtime.unavailable().map(({ feature, cause }) => [feature, cause]))
  await stop()
  return { receipt, unavailable, home, doctor: pith(home, ['doctor']).stdout }
}

it('on an unknown log format only releasing is off, until a host that is known runs', async () => {
  const { receipt, unavailable, doctor, home } = await runOn(agentOf('a', { version: 9 }))
  assert.deepEqual(Object.keys(unavailable), ['release'])
  for (const text of [receipt, unavailable.release, doctor]) assert.match(text, /log format 9/)

  const later = await runOn(agentOf('b'), { home })
  assert.deepEqual(later.unavailable, {})
  assert.doesNotMatch(later.doctor, /FAIL +features/)
})

it('with no way to read the log, nothing acts as if it were empty', async () => {
  const { receipt, unavailable, doctor } = await runOn({ agent: { session: { header: { id: 'a', version: 4 } } } })
  assert.deepEqual(Object.keys(unavailable), ['release', 'history'])
  for (const text of [receipt, unavailable.history]) assert.match(text, /snapshotEvents/)
  assert.match(doctor, /FAIL +features: +off: archive.*snapshotEvents.*\n +off: statistics.*snapshotEvents/)
})

it('with sessions in a database, totals cannot be rebuilt', async () => {
  const { unavailable, doctor } = await runOn(agentOf('a'), { persistence: { list: async () => [] } })
  assert.deepEqual(Object.keys(unavailable), ['totals'])
  assert.match(doctor, /off: rebuilding totals.*JSON Lines files/)
})
