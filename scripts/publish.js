// Publishes the eight platform packages and then the root package, all at package.json's version.
//
//   node scripts/publish.js --from FOLDER [--git-tag vX.Y.Z] [-- NPM PUBLISH ARGUMENTS]
//
// FOLDER holds every platform's binary and checksum. The root package gains its optionalDependencies only here: listed
// in the checkout, a version that is not published yet would break `npm ci`. Packages that the registry already has
// are skipped, so a release that failed halfway can be run again.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { fingerprint } from '../js/engine/loader.js'
import { binaryName, platforms, readManifest, root } from './platforms.js'

const { scripts: _scripts, devDependencies: _devDependencies, ...manifest } = readManifest(root)
const { version, license } = manifest

// npm refuses provenance unless each package names the repository that built it.
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env
const repository = GITHUB_REPOSITORY && { type: 'git', url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git` }

function checkBinaries(folder) {
  const faults = Object.keys(platforms).flatMap((platform) => {
    const path = join(folder, binaryName(platform))
    const missing = [path, `${path}.sum`].find((file) => !existsSync(file))
    if (missing) return `${missing} is missing.`
    return fingerprint(path) === readFileSync(`${path}.sum`, 'utf8') ? [] : `${path} does not match its checksum.`
  })
  if (faults.length > 0) throw new Error(`Nothing was published.\n${faults.join('\n')}`)
}

function platformPackage(platform, folder) {
  const { rustTarget: _rustTarget, ...fields } = platforms[platform]
  const files = [fields.main, `${fields.main}.sum`]
  return { fields: { ...fields, version, license, files }, folder, files }
}

function rootPackage() {
  const optionalDependencies = Object.fromEntries(Object.values(platforms).map(({ name }) => [name, version]))
  const readmes = ['README.md', 'README.zh.md']
  return { fields: { ...manifest, optionalDependencies }, folder: root, files: [...manifest.files, ...readmes] }
}

function stage({ fields, folder, files }, parent) {
  const staged = join(parent, fields.name)
  mkdirSync(staged)
  for (const file of files) cpSync(join(folder, file), join(staged, file), { recursive: true })
  cpSync(join(root, 'LICENSE'), join(staged, 'LICENSE'))
  writeFileSync(join(staged, 'package.json'), `${JSON.stringify({ ...fields, repository }, null, 2)}\n`)
  return staged
}

function publish(staged, npmArguments) {
  const spec = `${readManifest(staged).name}@${version}`
  const found = spawnSync('npm', ['view', spec, 'version', ...npmArguments], { encoding: 'utf8' })
  if (found.stdout?.trim() === version) return console.log(`${spec} is already published`)
  const tag = version.includes('-') ? 'next' : 'latest'
  execFileSync('npm', ['publish', '--access=public', `--tag=${tag}`, ...npmArguments], {
    cwd: staged,
    stdio: 'inherit',
  })
}

const work = mkdtempSync(join(tmpdir(), 'dsh-pith-publish-'))
try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { from: { type: 'string' }, 'git-tag': { type: 'string', default: `v${version}` } },
  })
  if (values.from === undefined) throw new Error('Name the folder of binaries with --from.')
  if (values['git-tag'] !== `v${version}`) throw new Error(`The tag ${values['git-tag']} is not v${version}.`)
  checkBinaries(values.from)
  const packages = [...Object.keys(platforms).map((platform) => platformPackage(platform, values.from)), rootPackage()]
  for (const staged of packages.map((each) => stage(each, work))) publish(staged, positionals)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(work, { recursive: true })
}
