// `npm test [-- WORD...]`: sets up, then runs the Rust tests and the JavaScript tests on both engines.
// With words, only the test files whose path holds one of them run.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { HOSTS, ROOT } from '../__test__/support/install.js'
import { prepare, step } from './prepare.js'

/** The install tests choose their own engines, and the others are about DSH's releases, not about an engine. */
const RUN_ONCE = /^__test__\/(?:install\/|host\/(?:features|upgrade)\.)/

const words = process.argv.slice(2)
const files = readdirSync(join(ROOT, '__test__'), { recursive: true })
  .map((path) => `__test__/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.js') && (words.length === 0 || words.some((word) => path.includes(word))))
  .sort()
if (files.length === 0) throw new Error(`no test file's path holds ${words.join(' or ')}`)

function node(engine, args, stdio) {
  const { DSH_PITH_ENGINE: _, ...env } = process.env
  if (engine === 'js') env.DSH_PITH_ENGINE = 'js'
  return spawnSync(process.execPath, args, { cwd: ROOT, env, stdio, encoding: 'utf8' })
}

function passes(engine, paths) {
  if (paths.length === 0) return true
  console.error(`\nTesting on the ${engine} engine`)
  return node(engine, ['--test', '--test-reporter=spec', ...paths], 'inherit').status === 0
}

prepare({ hosts: Object.keys(HOSTS), devDependencies: true, browser: words.length === 0 })
if (words.length === 0) step('cargo test --no-default-features')

// Otherwise a broken addon would pass, by testing the fallback twice.
const probe = node('native', ['-e', 'import("./js/engine/index.js").then((e) => console.log(e.fallbackReason ?? ""))'])
if (probe.status !== 0 || probe.stdout.trim()) throw new Error(`the addon did not load: ${probe.stdout}${probe.stderr}`)

const onFallback = files.filter((path) => !RUN_ONCE.test(path))
const outcomes = { native: passes('native', files), js: passes('js', onFallback) }
for (const [engine, passed] of Object.entries(outcomes))
  console.error(`${engine} engine: ${passed ? 'passed' : 'FAILED'}`)
process.exitCode = outcomes.native && outcomes.js ? 0 : 1
