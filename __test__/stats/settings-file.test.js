// What the page needs of pith.json: the place of a mistake, and the removal of a key.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { loadSettings, settingsPath, updateSettingsFile } from '../../js/config/file.js'
import { scratch } from '../support/scratch.js'

test('a mistake is told by line and column, also where V8 gives no position', () => {
  const home = scratch()
  for (const [text, place] of [
    ['\ufeff\r\n{\r\n  "enabled": false,\r\n}', 'remove the comma at line 3, column 19'],
    ['{ "excludeTools": ["工具", ] }', 'remove the comma at line 1, column 24'],
    ['{\n  "enabled": False\n}', 'a mistake at line 2, column 14'],
    ['{\n  "enabled"： false\n}', 'a mistake at line 2, column 12'],
    ['{ "headChars": 1\n  "tailChars": 2 }', 'a mistake at line 2, column 3'],
    ['{ "headChars": 1,', 'a mistake at line 1, column 18'],
  ]) {
    writeFileSync(settingsPath(home), text)
    assert.throws(() => loadSettings(home), new RegExp(`${place}$`))
  }
})

test('null removes a key, even one with a bad value, and a section that it empties', async () => {
  const home = scratch()
  const layer = { headChars: 'x', archive: { minChars: 1 }, repeats: { reads: false }, spillover: { directory: null } }
  writeFileSync(settingsPath(home), JSON.stringify(layer))
  await updateSettingsFile(home, { headChars: null, archive: { minChars: null }, release: { auto: null } })
  assert.deepEqual(JSON.parse(readFileSync(settingsPath(home))), { repeats: layer.repeats, spillover: layer.spillover })
})
