// Releases to a local registry, installs by every route, and runs the same failing build in the real DSH each time.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { cpSync, readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { fingerprint } from '../../js/engine/loader.js'
import { binaryName, hostPlatform, platforms, readManifest, root } from '../../scripts/platforms.js'
import { writeBuild } from '../support/build-log.js'
import { bash, call, drive, dshPlugin, finished, MAIN_HOST, scratch, toolResults, writePatch } from '../support/host.js'
import { idIn } from '../support/results.js'
import { startRegistry } from './registry.js'

const manifest = readManifest(root)
const PLATFORM_PACKAGE = `dsh-pith-${hostPlatform()}`

const workspace = scratch()
const build = writeBuild(workspace)
let registry
let expected

const run = (program, args, { cwd, env = registry.clientEnv() } = {}) =>
  finished(spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] }))

async function output(...command) {
  const { code, stdout, stderr } = await run(...command)
  assert.equal(code, 0, stdout + stderr)
  return stdout
}

/** This machine's real binary. The others are placeholders, which an install here must never fetch. */
function releaseFolder() {
  const folder = scratch()
  for (const platform of Object.keys(platforms)) {
    const path = join(folder, binaryName(platform))
    writeFileSync(path, platform === hostPlatform() ? readFileSync(join(root, binaryName(platform))) : platform)
    writeFileSync(`${path}.sum`, fingerprint(path))
  }
  return folder
}

const publishing = (folder, ...args) => [
  process.execPath,
  [join(root, 'scripts/publish.js'), '--from', folder, ...args],
]

async function installInDsh(source, { packaged } = {}) {
  const home = scratch()
  const dsh = { host: MAIN_HOST, packaged, home, env: registry.clientEnv() }
  await dshPlugin(['add', source], dsh)
  writePatch(home)
  return { dsh, home, plugin: realpathSync(join(home, 'profiles/headless/node_modules/dsh-pith')) }
}

async function installWithNpm(...args) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'package.json'), '{}')
  await output('npm', ['install', ...args], { cwd })
  return { cwd, plugin: join(cwd, 'node_modules/dsh-pith') }
}

const engineOf = ({ plugin }) =>
  output(process.execPath, ['--input-type=module', '-e', "process.stdout.write((await import('dsh-pith')).engine)"], {
    cwd: plugin,
  })

async function doctor({ plugin, home = scratch() }) {
  const env = { ...registry.clientEnv(), DSH_HOME: home }
  return (await run(process.execPath, [join(plugin, manifest.bin['dsh-pith']), 'doctor'], { env })).stdout
}

/** What the model receives for the build and for a recall from it, less the saved file's path, which names the home. */
async function mainJob({ dsh, home }, patch) {
  const recall = (request) => call('context_recall', { id: idIn(toolResults(request)[0]), lines: '2001' })
  const script = [bash(build.command), recall]
  const { results } = await drive({ ...dsh, script, patch, cwd: workspace })
  return results.map((text) => text.replaceAll(home, '<home>').replace(/<home>\S+/g, '<saved>'))
}

/** The engine is asked inside the host, by a second plugin that imports the first. */
async function assertRuns(install, engine) {
  const probe = join(install.home, 'profiles/headless/probe.mjs')
  writeFileSync(
    probe,
    `import { writeFileSync } from 'node:fs'
import { engine } from 'dsh-pith'
export const apply = (_, { report }) => writeFileSync(report, engine)`,
  )
  const report = join(install.home, 'engine.txt')
  const patch = [{ insert: [{ id: 'probe', name: pathToFileURL(probe).href, config: { report } }] }]
  assert.deepEqual(await mainJob(install, patch), expected)
  assert.equal(readFileSync(report, 'utf8'), engine)
}

async function assertFallsBack(install, why) {
  await assertRuns(install, 'js')
  const report = await doctor(install)
  assert.match(report, why)
  assert.match(report, /To get the binary, reinstall .* `npm run build`/)
}

before(async () => {
  registry = await startRegistry()
  await output(...publishing(releaseFolder()))
  expected = await mainJob(await installInDsh(`link:${root}`))
})

after(() => registry.close())

test('a linked clone runs the native engine, shows the error and recalls the rest', async () => {
  assert.equal(await engineOf({ plugin: root }), 'native')
  const [trimmed, recalled] = expected
  assert.ok(trimmed.length <= 10_000 && trimmed.includes(build.error) && trimmed.endsWith('[exit code: 2]'), trimmed)
  assert.ok(!trimmed.includes(build.lines[2000]) && recalled.includes(build.lines[2000]), recalled)
})

test('a release publishes the platforms first, and can be run twice', async () => {
  await output(...publishing(releaseFolder()))
  assert.deepEqual(registry.published, [...Object.values(platforms).map(({ name }) => name), 'dsh-pith'])
})

test('a release with a missing or damaged binary, or the wrong tag, is refused', async () => {
  const folder = releaseFolder()
  assert.match((await run(...publishing(folder, '--git-tag', 'v99.0.0'))).stderr, /v99\.0\.0 is not v/)
  rmSync(join(folder, binaryName('win32-x64-msvc')))
  truncateSync(join(folder, binaryName('win32-arm64-msvc')), 1)
  const { code, stderr } = await run(...publishing(folder))
  assert.equal(code, 1)
  assert.match(stderr, /Nothing was published.*arm64-msvc\.node does not match.*x64-msvc\.node is missing/s)
})

test('npm install fetches one platform package, and gives the native engine and the command', async () => {
  registry.takeFetched()
  const install = await installWithNpm('dsh-pith')
  assert.deepEqual(registry.takeFetched(), ['dsh-pith', PLATFORM_PACKAGE])
  assert.equal(await engineOf(install), 'native')
  assert.match(await output(join(install.cwd, 'node_modules/.bin/dsh-pith'), ['--help']), /doctor/)

  const { optionalDependencies, dependencies, scripts } = readManifest(install.plugin)
  assert.deepEqual(Object.values(optionalDependencies), Array(8).fill(manifest.version))
  assert.deepEqual([dependencies, scripts], [undefined, undefined])
  assert.equal(await output('find', [install.plugin, '-name', '*.node']), '')
  const require = createRequire(join(install.cwd, 'index.js'))
  assert.ok(require.resolve('dsh-pith/client'))
  for (const language of ['en', 'zh']) assert.ok(require(`dsh-pith/locale/${language}.json`).meta.description)
})

test('npm picks the right package for each of the eight platforms', async () => {
  for (const { name, os, cpu, libc = 'none' } of Object.values(platforms)) {
    registry.takeFetched()
    await installWithNpm('dsh-pith', `--os=${os}`, `--cpu=${cpu}`, `--libc=${libc}`)
    assert.deepEqual(registry.takeFetched(), ['dsh-pith', name])
  }
})

test('dsh plugin add by name fetches one platform package, and runs natively', async () => {
  registry.takeFetched()
  const install = await installInDsh('dsh-pith')
  assert.deepEqual(registry.takeFetched(), ['dsh-pith', PLATFORM_PACKAGE])
  await assertRuns(install, 'native')
})

test('the tarball of `npm run package` runs natively: from npm, in DSH and in its packaged executable', async () => {
  const folder = scratch()
  await output(process.execPath, [join(root, 'scripts/package.js'), '--out', folder])
  const tarball = join(folder, `dsh-pith-${manifest.version}.tgz`)
  registry.takeFetched()
  const install = await installWithNpm(tarball)
  assert.equal(await engineOf(install), 'native')
  assert.match(await doctor(install), /engine: +native/)
  for (const packaged of [false, true]) await assertRuns(await installInDsh(tarball, { packaged }), 'native')
  assert.deepEqual(registry.takeFetched(), [])
})

test('with --omit=optional the model gets the same bytes', async () => {
  const { plugin } = await installWithNpm('dsh-pith', '--omit=optional')
  await assertFallsBack(await installInDsh(`link:${plugin}`), /No native binary/)
})

test('from the tarball of `npm pack` the model gets the same bytes', async () => {
  const folder = scratch()
  const tarball = await output('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: root })
  await assertFallsBack(await installInDsh(join(folder, tarball.trim())), /No native binary/)
})

test('from a git URL the model gets the same bytes', async () => {
  const cwd = scratch()
  for (const file of ['package.json', '.gitignore', ...manifest.files])
    cpSync(join(root, file), join(cwd, file), { recursive: true })
  const identity = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']])
    await output('git', [...identity.flatMap((setting) => ['-c', setting]), ...args], { cwd })
  await assertFallsBack(await installInDsh(`git+${pathToFileURL(cwd)}`), /No native binary/)
})

test('with a corrupt binary the model gets the same bytes', async () => {
  const install = await installInDsh('dsh-pith')
  truncateSync(join(install.plugin, '..', PLATFORM_PACKAGE, binaryName(hostPlatform())), 100_000)
  await assertFallsBack(install, /it is damaged/)
})

// Last, because it changes the registry's latest version.
test('after an update that left a binary of another version, the model gets the same bytes', async () => {
  const install = await installInDsh('dsh-pith')
  const { plugin: cwd } = await installWithNpm('dsh-pith')
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...readManifest(cwd), version: '99.0.0' }))
  await output('npm', ['publish'], { cwd })
  await dshPlugin(['update', 'dsh-pith', '--latest'], install.dsh)
  await assertFallsBack(install, /it is version .*, and this package is 99\.0\.0/)
})
