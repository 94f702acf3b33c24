// The loader, in a process of its own, over a copy of the package whose binary each test spoils in its own way.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fingerprint } from '../../js/engine/loader.js'
import { binaryName, hostPlatform, readManifest, root } from '../../scripts/platforms.js'
import { scratch } from '../support/scratch.js'

const BINARY = binaryName(hostPlatform())
const { version } = readManifest(root)
const onWindows = { skip: process.platform !== 'win32' }

function copyPackage() {
  const folder = join(scratch(), 'with space 中文')
  const files = ['package.json', 'js/engine/loader.js', 'js/engine/private-copy.cjs', BINARY, `${BINARY}.sum`]
  for (const file of files) cpSync(join(root, file), join(folder, file))
  return { folder, binary: join(folder, BINARY) }
}

function load(folder, env = {}, afterLoading = '') {
  const script = `const { loadAddon } = await import('./js/engine/loader.js')
    const { addon, reason } = loadAddon()
    ${afterLoading}
    console.log(JSON.stringify({ version: addon?.version(), reason }))`
  const options = { cwd: folder, env: { ...process.env, DSH_PITH_ENGINE: '', LOCALAPPDATA: scratch(), ...env } }
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script], options))
}

test('the binary loads, and has the version of the package', () => {
  assert.deepEqual(load(copyPackage().folder), { version })
})

test('DSH_PITH_ENGINE=js leaves the binary alone', () => {
  assert.match(load(copyPackage().folder, { DSH_PITH_ENGINE: 'js' }).reason, /^DSH_PITH_ENGINE=js is set/)
})

const FAULTS = {
  missing: [({ binary }) => rmSync(binary), /No native binary for \w+-\w+ is installed/],
  empty: [({ binary }) => truncateSync(binary, 0), /damaged/],
  truncated: [({ binary }) => truncateSync(binary, 100_000), /damaged/],
  'partly overwritten': [
    ({ binary }) => writeFileSync(binary, readFileSync(binary).fill(7, 70_000, 70_512)),
    /damaged/,
  ],
  'without its checksum': [({ binary }) => rmSync(`${binary}.sum`), /ENOENT.*\.node\.sum/],
  'refused by the system': [
    ({ binary }) => {
      writeFileSync(binary, 'not a library '.repeat(100))
      writeFileSync(`${binary}.sum`, fingerprint(binary))
    },
    /\.node was not used: (?!it is)/,
  ],
  'of another version': [
    ({ folder }) => writeFileSync(join(folder, 'package.json'), '{ "type": "module", "version": "99.0.0" }'),
    new RegExp(`it is version ${version}, and this package is 99.0.0`),
  ],
}

for (const [fault, [spoil, why]] of Object.entries(FAULTS)) {
  test(`a binary that is ${fault} gives a reason and a remedy, not a crash`, () => {
    const copy = copyPackage()
    spoil(copy)
    const { reason } = load(copy.folder)
    assert.match(reason, why)
    assert.match(reason, /npm run build/)
  })
}

test('on Windows the installed binary can be deleted while its private copy is loaded', onWindows, () => {
  const data = scratch()
  const removeBinary = `;(await import('node:fs')).unlinkSync('${BINARY}')`
  assert.deepEqual(load(copyPackage().folder, { LOCALAPPDATA: data }, removeBinary), { version })
  const copies = readdirSync(join(data, 'dsh-pith', 'native'))
  assert.deepEqual(copies, [`dsh-pith-${version}-${fingerprint(join(root, BINARY))}.node`])
})

test('on Windows, where no copy can be made, the installed binary is not loaded in its place', onWindows, () => {
  const notAFolder = join(scratch(), 'file')
  writeFileSync(notAFolder, '')
  assert.match(load(copyPackage().folder, { LOCALAPPDATA: notAFolder }).reason, /was not used: E[A-Z]+/)
})
