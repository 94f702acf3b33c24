// Runs the tests that need no running DSH, on the binary in the root folder and then on the fallback.
// It builds nothing, so it checks the very file that a release would publish.
//
//   node scripts/test-binary.js [FOLDER OF __test__ ...]
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { loadAddon } from '../js/engine/loader.js'
import { hostPlatform, root } from './platforms.js'

const PORTABLE_FOLDERS = ['engine', 'loader', 'store']

const { reason } = loadAddon()
if (reason) {
  console.error(reason)
  process.exit(1)
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : PORTABLE_FOLDERS
const files = folders.flatMap((folder) =>
  readdirSync(join(root, '__test__', folder))
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => join('__test__', folder, name)),
)
for (const engine of ['native', 'js']) {
  console.log(`Testing the ${engine} engine on ${hostPlatform()}, Node ${process.version}`)
  const { status } = spawnSync(process.execPath, ['--test', '--test-reporter=spec', ...files], {
    cwd: root,
    env: { ...process.env, DSH_PITH_ENGINE: engine },
    stdio: 'inherit',
  })
  if (status !== 0) process.exitCode = 1
}
