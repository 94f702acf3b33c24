// `npm run benchmark -- [--data FOLDER] [--only REGEX] [SECTION…]`: builds what it needs, then runs each section in a
// process of its own. FOLDER holds logs/sets/ and traffic/recordings/; REGEX picks recordings for `traffic` and `replay`.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cpus } from 'node:os'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { NODE, ROOT } from '../__test__/support/install.js'
import { prepare } from '../scripts/prepare.js'
import { recordingsFolder, setsFolder } from './data.js'

const NEED_DATA = ['logs', 'traffic', 'call-overhead']
const SECTIONS = [
  ...['logs', 'traffic', 'speed', 'call-overhead', 'replay', 'recall', 'stats', 'request-overhead', 'hook'],
  ...['corpus', 'data-cases', 'shapes', 'kernels'],
]

function refuse(message) {
  console.error(message)
  process.exit(2)
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: 'string' }, only: { type: 'string' } },
})
// npm runs a script in the package's folder, not the caller's.
const data = values.data && resolve(process.env.INIT_CWD ?? '.', values.data)
const possible = SECTIONS.filter((name) => data || !NEED_DATA.includes(name))
for (const name of positionals) {
  if (!SECTIONS.includes(name)) refuse(`There is no section "${name}". Choose from: ${SECTIONS.join(', ')}`)
  if (!possible.includes(name)) refuse(`The section "${name}" needs the data's folder: --data FOLDER`)
}
for (const folder of data ? [setsFolder(data), recordingsFolder(data)] : [])
  if (!existsSync(folder)) refuse(`--data must name the folder that holds the data, but ${folder} does not exist.`)

prepare({ hosts: ['0.1.0'], devDependencies: true })

// The host's Node: the plugin runs on it, and tokenjuice takes minutes on Node 20.
const version = spawnSync(NODE, ['-v']).stdout.toString().trim()
console.log(`\nNode ${version}, ${process.platform}-${process.arch}, ${cpus().length} cores of ${cpus()[0].model}`)
if (!data)
  console.log(
    `\nWith no --data FOLDER, only the project's own corpus is used, and ${NEED_DATA.join(', ')} are left out.`,
  )

const failed = []
for (const name of positionals.length > 0 ? positionals : possible) {
  const input = JSON.stringify(name === 'call-overhead' ? recordingsFolder(data) : { data, only: values.only })
  const code = `import('./benchmark/${name}.js').then((section) => section.default(${input}))`
  const start = performance.now()
  const { status } = spawnSync(NODE, ['-e', code], { cwd: ROOT, stdio: 'inherit' })
  console.error(`\n${name} took ${Math.round((performance.now() - start) / 1000)} s`)
  if (status !== 0) failed.push(name)
}
if (failed.length > 0) {
  console.error(`These sections failed: ${failed.join(', ')}`)
  process.exitCode = 1
}
