// DSH 0.2 does not run here. These fixtures follow its source: spill-policy's `maxInlineTokens`, the token meter's
// estimate, the shell's new status lines, and the session header's `isSeeded`.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
import { bodyOf, idIn } from '../support/results.js'

const { stdout: log, lines, error } = buildLog()
const tokenPolicy = (maxInlineTokens) => (ctx) => ctx.plugin({ name: 'spill-policy', apply() {} }, { maxInlineTokens })
const estimatedTokens = (text) => Math.ceil(text.length / 4) + 4

it('fits results and recalled pages to a cap in tokens, beside an image too', async () => {
  const { emit, run } = await startCordis({ before: tokenPolicy(500) })
  const prose = Array.from({ length: 300 }, (_, n) => `${n.toString(36)} ${'word '.repeat(1 + (n % 7))}`).join('\n')
  const got = textOf(await emit('bash', prose))
  const pictured = textOf(await emit('tool', [{ type: 'text', text: prose }, { type: 'image' }]))
  const page = textOf(await run('context_recall', { id: idIn(got) }))
  for (const text of [got, pictured, page]) assert.ok(estimatedTokens(text) <= 500, `${text.length} characters`)
})

it('counts Chinese as that estimate does, by characters', async () => {
  const { emit } = await startCordis({ before: tokenPolicy(12_500) })
  const json = JSON.stringify(['汉'.repeat(40_000)])
  assert.equal(textOf(await emit('bash', json)), json)
})

it('keeps each newer status line last', async () => {
  const { emit } = await startCordis()
  for (const status of [
    '[still running after 30000ms; moved to background job bash-1]',
    '[stopped: stopped by the user]\n[killed by signal: SIGTERM]',
    '[exit code: null]',
    '[exit code: -1073741819]',
  ]) {
    const got = textOf(await emit('bash', log + status))
    assert.ok(got.length <= 10_000 && got.includes(error) && got.endsWith(`\n${status}`), status)
  }
})

it('follows seeded sessions through stored snapshots, and stops at a plain subagent', async () => {
  const headers = {
    top: { isSeeded: false },
    helper: { isSeeded: false, parentSession: 'top' },
    fork: { isSeeded: true, parentSession: 'helper' },
    forkOfFork: { isSeeded: true, parentSession: 'fork' },
  }
  const list = async () => Object.entries(headers).map(([id, header]) => ({ header: { id, ...header }, revision: '1' }))
  const { emit, run } = await startCordis({ before: (ctx) => ctx.provide('sessionPersistence', { list }) })
  const agent = (id) => agentOf(id, { version: 4, ...headers[id] })
  const recall = async (result) =>
    textOf(await run('context_recall', { id: idIn(textOf(result)), lines: '7' }, agent('forkOfFork')))
  assert.equal(bodyOf(await recall(await emit('bash', log, {}, agent('helper')))), lines[6])
  assert.match(await recall(await emit('bash', `${log}more`, {}, agent('top'))), /^No saved result/)
})
