import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { followSettings, loadSettings, settingsPath, updateSettingsFile } from '../../js/config/file.js'
import { Config, DEFAULTS, resolveSettings } from '../../js/config/index.js'
import { ruleFilesOf } from '../../js/config/rule-file.js'
import { settingsTable } from '../../scripts/settings-table.js'
import { scratch } from '../support/scratch.js'

describe('layers', () => {
  it('merge key by key, the later winning, and are left unfrozen', () => {
    const profile = {
      headChars: 1,
      archive: { minChars: 2, keepTurns: 9 },
      overrides: { bash: { headChars: 3 } },
      rules: [],
    }
    const settings = resolveSettings(profile, { archive: { minChars: 4 }, overrides: { bash: { tailChars: 5 } } })
    assert.equal(settings.headChars, 1)
    assert.deepEqual(settings.archive, { ...DEFAULTS.archive, minChars: 4, keepTurns: 9 })
    assert.deepEqual(settings.overrides.bash, { headChars: 3, tailChars: 5 })
    assert.ok(Object.isFrozen(settings.archive) && !Object.isFrozen(profile.rules))
  })

  it('take any tool name as a plain name', () => {
    const { overrides } = resolveSettings(JSON.parse('{"overrides":{"__proto__":{"enabled":false}}}'))
    assert.deepEqual(Object.keys(overrides), ['__proto__'])
    assert.equal(overrides.constructor, undefined)
    assert.equal({}.enabled, undefined)
  })

  for (const [layer, message] of [
    [{ thresholdChars: -1 }, 'thresholdChars must be a whole number of 0 or more, not -1'],
    [{ headChars: 1.5 }, 'headChars must be a whole number of 0 or more, not 1.5'],
    [{ enabled: 'yes' }, 'enabled must be true or false, not "yes"'],
    [{ spillover: true }, 'spillover must be a map of settings, not true'],
    [{ spillover: { store: 's3' } }, 'spillover.store must be one of local, host, not "s3"'],
    [{ release: { pressure: 50 } }, 'release.pressure must be a number from 0 to 1, not 50'],
    [{ excludeTools: 'read' }, 'excludeTools must be a list of names, not "read"'],
    [{ maxFiles: 5 }, 'maxFiles is not a setting; did you mean maxFiles under spillover?'],
    [{ 'archive.minChars': 5 }, 'archive.minChars is not a setting; did you mean minChars under archive?'],
    [{ metrics: { loud: true } }, 'metrics.loud is not a setting; the keys here are enabled, onEvent'],
    [
      { overrides: { bash: { tailChars: '5' } } },
      'overrides.bash.tailChars must be a whole number of 0 or more, not "5"',
    ],
    [[], 'the configuration must be a map of settings, not []'],
  ]) {
    it(`are refused with: ${message}`, () => {
      assert.throws(() => resolveSettings(layer), { message })
      assert.equal(Config['~standard'].validate(layer).issues[0].message, message)
    })
  }
})

describe('pith.json', () => {
  it('beats the profile, survives a bad edit with one warning, and gives way when deleted', () => {
    const home = scratch()
    const warnings = []
    const file = followSettings(home, resolveSettings({ headChars: 7, tailChars: 8 }), (error) =>
      warnings.push(error.message),
    )
    writeFileSync(settingsPath(home), '{ "headChars": 70 }')
    assert.deepEqual([file.current().headChars, file.current().tailChars], [70, 8])
    writeFileSync(settingsPath(home), '{ "headChars": -70 }')
    assert.deepEqual([file.current().headChars, file.current().headChars], [70, 70])
    assert.equal(warnings.length, 1)
    assert.match(warnings[0], /pith\.json: headChars must be/)
    rmSync(settingsPath(home))
    assert.equal(file.current().headChars, 7)
    file.close()
  })

  it('follows its rule files: a bad edit keeps the last good rules, warns once, and can be mended', () => {
    const home = scratch()
    const warnings = []
    const file = followSettings(home, DEFAULTS, (error) => warnings.push(error.message))
    const kindInForce = () => ruleFilesOf(file.current().rules)[0]?.rules[0].kind
    const writeRule = (kind) =>
      writeFileSync(
        join(home, 'mine.json'),
        JSON.stringify({ version: 1, family: 'log', rules: [{ kind, match: 'a', examples: ['a'] }] }),
      )
    writeFileSync(settingsPath(home), '{ "rules": ["mine.json"] }')
    const seen = [kindInForce()]
    for (const kind of ['pass', 'no such kind', 'warning']) {
      writeRule(kind)
      seen.push(kindInForce(), kindInForce())
    }
    assert.deepEqual(seen, [undefined, 'pass', 'pass', 'pass', 'pass', 'warning', 'warning'])
    assert.deepEqual(
      warnings.map((warning) => /ENOENT|"kind" must be/.exec(warning)[0]),
      ['ENOENT', '"kind" must be'],
    )
    file.close()
  })

  it('reaches the settings that short results use, which skip the look at the file', async () => {
    const home = scratch()
    const file = followSettings(home, DEFAULTS, assert.ifError)
    file.current()
    await updateSettingsFile(home, { stripAnsi: false })
    for (let tries = 0; tries < 500 && file.recent().stripAnsi; tries++) await setTimeout(10)
    assert.equal(file.recent().stripAnsi, false)
    file.close()
  })

  it('is read with a byte order mark and CRLF, and names the cause in UTF-16 or with a comment', () => {
    const home = scratch()
    const text = '\ufeff{\r\n  "headChars": 70\r\n}\r\n'
    writeFileSync(settingsPath(home), text)
    assert.equal(loadSettings(home).headChars, 70)
    for (const bad of [Buffer.from(text, 'utf16le'), '{ /* mine */ }']) {
      writeFileSync(settingsPath(home), bad)
      assert.throws(() => loadSettings(home), /pith\.json must be JSON in UTF-8/)
    }
  })

  it('has its paths read from the home folder, and a missing rule file refused by name', () => {
    const home = scratch()
    assert.equal(loadSettings(home, { spillover: { directory: 'kept' } }).spillover.directory, join(home, 'kept'))
    assert.throws(() => loadSettings(home, { rules: ['absent.json'] }), /absent\.json/)
  })

  it('takes updates that overlap, and is unchanged by a bad one', async () => {
    const home = scratch()
    await Promise.all(
      [{ archive: { minChars: 1 } }, { archive: { keepTurns: 2 } }].map((patch) => updateSettingsFile(home, patch)),
    )
    await assert.rejects(
      updateSettingsFile(home, { headChars: 'x' }),
      ({ issues }) => issues[0].path[0] === 'headChars',
    )
    assert.deepEqual(JSON.parse(readFileSync(settingsPath(home))), { archive: { minChars: 1, keepTurns: 2 } })
  })
})

it('the manual holds the current table of settings', () => {
  const manual = readFileSync(new URL('../../docs/configuration.md', import.meta.url), 'utf8')
  const unpadded = (text) => text.replace(/[ \r]+|-{3,}/g, '')
  assert.ok(unpadded(manual).includes(unpadded(settingsTable())), 'run `node scripts/settings-table.js`')
})
