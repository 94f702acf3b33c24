// Publishes the eight platform packages and then the root package, all at package.json's version.
//
//   node scripts/publish.js --from FOLDER [--git-tag vX.Y.Z] [-- NPM PUBLISH ARGUMENTS]
//
// FOLDER holds every platform's binary and checksum. The root package gains its optionalDependencies only here: listed
// in the checkout, a version that is not published yet would break `npm ci`. Packages that the registry already has
// are skipped, so a release that failed halfway can be run again.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { platforms, readManifest, root } from './platforms.js'
import { binaryFault, binaryFiles, manifest, stage } from './stage.js'

const { version, license } = manifest

// npm refuses provenance unless each package names the repository that built it.
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env
const repository = GITHUB_REPOSITORY && { type: 'git', url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git` }

function checkBinaries(folder) {
  const faults = Object.keys(platforms).flatMap((platform) => binaryFault(platform, folder) ?? [])
  if (faults.length > 0) throw new Error(`Nothing was published.\n${faults.join('\n')}`)
}

function platformManifest(platform) {
  const { rustTarget: _rustTarget, ...fields } = platforms[platform]
  return { ...fields, version, license, files: binaryFiles(platform), repository }
}

function rootManifest() {
  const optionalDependencies = Object.fromEntries(Object.values(platforms).map(({ name }) => [name, version]))
  return { ...manifest, optionalDependencies, repository }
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
  const binaries = Object.keys(platforms).map((platform) => stage(platformManifest(platform), values.from, work))
  for (const staged of [...binaries, stage(rootManifest(), root, work)]) publish(staged, positionals)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(work, { recursive: true })
}
