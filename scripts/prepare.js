// The set-up that the tests and the demo share, so that each works on a fresh clone.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installHost, ROOT } from '../__test__/support/install.js'

/** Runs a shell command in the checkout, and ends this process if it fails. */
export function step(command) {
  console.error(`$ ${command}`)
  try {
    execSync(command, { cwd: ROOT, stdio: 'inherit' })
  } catch (error) {
    process.exit(error.status || 1)
  }
}

export function prepare({ devDependencies }) {
  if (devDependencies && !existsSync(join(ROOT, 'node_modules', '.package-lock.json'))) step('npm ci')
  step('node scripts/build.js')
  installHost()
}
