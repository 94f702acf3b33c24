// `npm run benchmark [-- section…]`: builds what it needs, then runs each section in a process of its own.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cpus } from 'node:os'
import { installHost, NODE, ROOT } from '../__test__/support/install.js'

const SECTIONS = [
  'corpus',
  'data-cases',
  'trim-speed',
  'kernels',
  'start-up',
  'shapes',
  'hook',
  'request-overhead',
  'stats',
]
const wanted = process.argv.length > 2 ? process.argv.slice(2) : SECTIONS
const unknown = wanted.find((name) => !SECTIONS.includes(name))
if (unknown) throw new Error(`There is no section "${unknown}". Choose from: ${SECTIONS.join(', ')}`)

const options = { cwd: ROOT, stdio: 'inherit' }
if (!existsSync(`${ROOT}/node_modules`))
  execFileSync('npm', ['ci'], { ...options, shell: process.platform === 'win32' })
execFileSync(process.execPath, ['scripts/build.js'], options)
await installHost()

// The host's Node: the plugin runs on it, and tokenjuice takes minutes on Node 20.
const version = execFileSync(NODE, ['-v']).toString().trim()
console.log(`\nNode ${version}, ${process.platform}-${process.arch}, ${cpus().length} cores of ${cpus()[0].model}`)
for (const name of wanted)
  execFileSync(NODE, ['-e', `import('./benchmark/${name}.js').then((section) => section.default())`], options)
