import assert from 'node:assert/strict'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { DEFAULTS, resolveSettings } from '../../js/config/index.js'
import { createDiagnostics, diagnosticsPath } from '../../js/stats/diagnostics.js'
import { emitMetrics } from '../../js/stats/metrics.js'
import { ensurePrivateDirectory } from '../../js/store/files.js'
import { startCordis, textOf } from '../support/cordis.js'
import { scratch } from '../support/scratch.js'

const SECRET = 'hunter2secret'
const LONG = Array.from({ length: 2000 }, (_, i) => `${SECRET} ${i}`).join('\n')

function setUp(home = scratch()) {
  const warnings = []
  const diagnostics = createDiagnostics(home, { warn: (message) => warnings.push(message) })
  const stored = () => diagnostics.flush().then(() => readFileSync(diagnosticsPath(home), 'utf8'))
  return { home, warnings, diagnostics, stored }
}

test("a fault is stored with its name, code and place, and never the error's message", async () => {
  const { home, warnings, diagnostics, stored } = setUp()
  writeFileSync(join(home, SECRET), '')
  await ensurePrivateDirectory(join(home, SECRET)).catch((error) => diagnostics.fault('save', error))
  diagnostics.fault('trim', Object.assign(new Error(SECRET), { code: `cat /${SECRET}` }))
  diagnostics.fault('tag', SECRET)
  diagnostics.note({ type: 'release', reason: 'payback', savedTokens: 5, path: `/${SECRET}`, lines: [SECRET] })
  const text = await stored()
  assert.ok(!(text + JSON.stringify(diagnostics.lastFailure)).includes(SECRET))
  assert.match(text, /"where":"save","name":"Error","place":"store\/files\.js:\d+"/)
  assert.match(text, /"type":"release","reason":"payback","savedTokens":5}/)
  assert.match(warnings[0], /is a link or a file/)
})

test('a repeated fault warns once a minute, and the repeats are counted', async (t) => {
  t.mock.timers.enable({ apis: ['Date'] })
  const { warnings, diagnostics, stored } = setUp()
  for (let second = 0; second <= 60; second++) {
    diagnostics.fault('save', new Error(`disk full at file ${second}`))
    t.mock.timers.tick(1000)
  }
  assert.equal(warnings.length, 2)
  assert.deepEqual((await stored()).match(/"repeats":\d+/g), ['"repeats":0', '"repeats":59'])
})

test('each new mistake in the settings is told at once', () => {
  const { warnings, diagnostics } = setUp()
  for (const message of ['headChars must be…', 'tailChars must be…']) diagnostics.fault('settings', new Error(message))
  assert.equal(warnings.length, 2)
})

test('the file stays bounded and keeps the latest records, and a home that cannot be written does no harm', async () => {
  const { home, diagnostics, stored } = setUp()
  const padding = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`field${i}`, i]))
  for (let count = 0; count < 300; count++) diagnostics.note({ ...padding, count })
  assert.match(await stored(), /"count":299}\n$/)
  for (const suffix of ['', '.1']) assert.ok(statSync(diagnosticsPath(home) + suffix).size <= 256 * 1024)
  const blocked = setUp(diagnosticsPath(home)).diagnostics
  blocked.fault('save', new Error('lost'))
  await blocked.flush()
  assert.equal(blocked.lastFailure.where, 'save')
})

test('each handled result gives one content-free event, and a failing callback changes nothing', async () => {
  const events = []
  function onEvent(event) {
    if (events.push(event) === 1) throw new Error('thrown')
    return Promise.reject(new Error('rejected'))
  }
  const host = await startCordis({ config: { metrics: { enabled: true, onEvent } } })
  const trimmed = textOf(await host.emit('bash', LONG, { command: `./${SECRET}` }))
  assert.equal(textOf(await host.emit('bash', SECRET)), SECRET)
  await host.emit('read', LONG)
  await host.emit('bash', LONG, { noTrim: true })
  await host.stop()
  assert.deepEqual(
    events.map(({ originalChars, outputChars, spillover }) => [originalChars, outputChars, spillover]),
    [
      [LONG.length, trimmed.length, 'local'],
      [SECRET.length, SECRET.length, 'none'],
    ],
  )
  assert.equal(Object.keys(events[0]).length, 13)
  assert.ok(![SECRET, host.home].some((planted) => JSON.stringify(events).includes(planted)))
})

test('with no callback the event goes to the logger, and with metrics off nowhere', () => {
  const lines = []
  for (const settings of [DEFAULTS, resolveSettings({ metrics: { enabled: true } })]) {
    emitMetrics(settings, { info: (line) => lines.push(line) }, { reducer: 'test', text: SECRET })
  }
  assert.deepEqual(lines, ['dsh-pith metrics {"reducer":"test"}'])
})
