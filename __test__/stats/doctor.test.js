import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isAtLeast } from '../../js/host/installed-version.js'
import { installHost, scratch } from '../support/host.js'
import { pith } from './command.js'

const { bin: DSH_BIN } = installHost('0.1.0')
const doctor = (env, home = scratch()) => pith(home, ['doctor'], { env })

function asarWith(version) {
  const manifest = JSON.stringify({ version })
  const path = ['node_modules', '@deepseek-ai', 'dsh', 'package.json']
  const tree = path.reduceRight((entry, name) => ({ files: { [name]: entry } }), { offset: '2', size: manifest.length })
  const index = JSON.stringify(tree)
  const padded = index.padEnd(Math.ceil(index.length / 4) * 4, '\0')
  const sizes = Buffer.from(new Uint32Array([4, padded.length + 8, padded.length + 4, index.length]).buffer)
  const file = join(scratch(), 'app.asar')
  writeFileSync(file, Buffer.concat([sizes, Buffer.from(`${padded}..${manifest}`)]))
  return file
}

test('doctor reports the fallback and its cause, the changed settings, the store and the DSH on PATH', () => {
  const home = scratch()
  writeFileSync(join(home, 'pith.json'), '\ufeff{\r\n"archive": {"minChars": 500}}\r\n')
  const { stdout, status } = doctor({ DSH_PITH_ENGINE: 'js', PATH: join(DSH_BIN, '../../../../.bin') }, home)
  assert.match(stdout, /engine: +js .*DSH_PITH_ENGINE/)
  assert.match(stdout, /archive\.minChars: 500\n/)
  assert.match(stdout, /ok +store: .*originals is writable/)
  assert.match(stdout, /ok +DSH: +0\.1\.0-rc\.8 meets >=0\.1\.0-rc\.8/)
  assert.equal(status, 0)
})

test('doctor names each fault, goes on to the next check, and exits 1', () => {
  const home = scratch()
  writeFileSync(join(home, 'pith.json'), '{"headChars": -1}')
  writeFileSync(join(home, 'storages'), '')
  const { stdout, status } = doctor({ DSH_VERSION: '0.1.0-rc.7' }, home)
  assert.match(stdout, /FAIL +settings: .*headChars must be/)
  assert.match(stdout, /FAIL +store: .*is not writable/)
  assert.match(stdout, /FAIL +DSH: +0\.1\.0-rc\.7 does not meet/)
  assert.equal(status, 1)
})

test("doctor reads the version in Desktop's archive, and refuses what is no archive or no version", () => {
  assert.match(doctor({ DSH_ASAR: asarWith('0.2.1-rc.2') }).stdout, /ok +DSH: +0\.2\.1-rc\.2 meets .*DSH_ASAR/)
  assert.match(doctor({ DSH_ASAR: DSH_BIN }).stdout, /FAIL +DSH: +cannot read DSH_ASAR .*not an asar archive/)
  assert.match(doctor({ DSH_VERSION: 'latest' }).stdout, /FAIL +DSH: +"latest" is not a version/)
})

test('doctor finds the version of the packaged executable', () => {
  const folder = scratch()
  symlinkSync(installHost('0.2.1').executable, join(folder, 'dsh'))
  assert.match(doctor({ PATH: folder }).stdout, /ok +DSH: +0\.2\.1-rc\.2 meets/)
})

test('doctor says what is off where the latest session is of a format that the plugin does not know', () => {
  const home = scratch()
  assert.match(doctor({}, home).stdout, /note +features: .*no session yet/)
  const folder = join(home, 'sessions', 'work', 'a')
  mkdirSync(folder, { recursive: true })
  for (const name of ['session.v4.jsonl', 'session.v5.jsonl']) writeFileSync(join(folder, name), '')
  const { stdout, status } = doctor({}, home)
  assert.match(stdout, /FAIL +features: +off: archive, checkpoint .*log format 5 .*\(0, 3, 4\)/)
  assert.equal(status, 1)
})

test('versions are ordered as semantic versions', () => {
  const order = ['0.0.9', '0.1.0-alpha.9', '0.1.0-rc.8', '0.1.0-rc.10', '0.1.0', '0.2.0-alpha.1', '0.10.0', 'v1.0.0+b']
  for (const [i, version] of order.entries()) {
    for (const [j, minimum] of order.entries())
      assert.equal(isAtLeast(version, minimum), i >= j, `${version} ${minimum}`)
  }
})
