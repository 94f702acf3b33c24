// The set-up that the tests and the demo share, so that each works on a fresh clone.
import { execSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installHost, PYTHON, ROOT } from '../__test__/support/install.js'

/** By Debian package: what it is for, and a command that succeeds where it is there and works. */
const PROGRAMS = {
  'python3-pip': ['Python with pip, since DSH 0.1.5 and 0.2 are published as wheels', `${PYTHON} -m pip --version`],
  bubblewrap: ['bubblewrap, the sandbox in which DSH runs commands on Linux', 'bwrap --ro-bind / / true'],
  chromium: [
    'Chromium, for the page',
    'command -v chromium || command -v chromium-browser || command -v google-chrome',
  ],
}

/** Runs a shell command in the checkout, and ends this process if it fails. */
export function step(command) {
  console.error(`$ ${command}`)
  try {
    execSync(command, { cwd: ROOT, stdio: 'inherit' })
  } catch (error) {
    process.exit(error.status || 1)
  }
}

const attempt = (command) => spawnSync(command, { shell: true, encoding: 'utf8' })
const lacking = (names) => names.filter((name) => attempt(PROGRAMS[name][1]).status !== 0)

/** Installs system programs as root on Debian. Elsewhere it names those that are missing, and ends this process. */
function requirePrograms(names) {
  let missing = lacking(names)
  if (missing.length > 0 && process.getuid?.() === 0 && attempt('command -v apt-get').status === 0) {
    step('apt-get update -q')
    step(`DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends ${missing.join(' ')}`)
    missing = lacking(missing)
  }
  if (missing.length === 0) return
  for (const [need, check] of missing.map((name) => PROGRAMS[name])) {
    console.error(`This needs ${need}, but \`${check}\` fails. ${attempt(check).stderr.trim()}`)
  }
  console.error(`On Debian or Ubuntu: sudo apt-get install ${missing.join(' ')}`)
  process.exit(1)
}

export function prepare({ hosts, devDependencies = false, browser = false }) {
  requirePrograms(['python3-pip', process.platform === 'linux' && 'bubblewrap', browser && 'chromium'].filter(Boolean))
  if (devDependencies && !existsSync(join(ROOT, 'node_modules', '.package-lock.json'))) step('npm ci')
  step('node scripts/build.js')
  for (const host of hosts) installHost(host)
}
