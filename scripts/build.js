// Builds the addon and puts it, with its checksum, where the loader looks.
//
//   node scripts/build.js [--platform NAME] [--zig] [--target TRIPLE] [--out FOLDER] [-- CARGO ARGUMENTS]
//
// With no options it builds for this machine. `--zig` links with cargo-zigbuild, which reaches other systems and an old
// glibc. `--target` replaces the platform's own Rust target.
import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { fingerprint } from '../js/engine/loader.js'
import { binaryName, hostPlatform, platforms, root } from './platforms.js'

const OLDEST_GLIBC = '2.17'
const OLDEST_MACOS = '11.0'

function fail(message) {
  console.error(message)
  process.exit(1)
}

function targetArguments({ platform, target, zig }) {
  if (platform === undefined) return []
  if (!Object.hasOwn(platforms, platform)) fail(`Unknown platform ${platform}. Known: ${Object.keys(platforms)}`)
  const triple = target ?? platforms[platform].rustTarget
  return ['--target', zig && triple.endsWith('linux-gnu') ? `${triple}.${OLDEST_GLIBC}` : triple]
}

/** Runs cargo, and returns the path of the library that it reports. */
function compile(program, args) {
  // The manifest also lists `rlib`, for the fuzzers, and cargo silently skips LTO where it builds one.
  const command = ['rustc', '--crate-type=cdylib', '--release', '--message-format=json-render-diagnostics']
  const cargo = spawnSync(program, [...command, ...args], {
    cwd: root,
    env: { MACOSX_DEPLOYMENT_TARGET: OLDEST_MACOS, ...process.env },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  if (cargo.error) fail(`Cannot run ${program} (${cargo.error.code}). Install Rust to build the native engine.`)
  if (cargo.status !== 0) fail('cargo could not build the native engine.')
  return cargo.stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .findLast((message) => message.target?.crate_types.includes('cdylib'))
    .filenames.find((name) => /\.(so|dylib|dll)$/.test(name))
}

/** Renames into place, because writing over a loaded library crashes the process that holds it. */
function install(library, path) {
  const draft = `${path}.${process.pid}`
  copyFileSync(library, draft)
  writeFileSync(`${draft}.sum`, fingerprint(draft))
  renameSync(draft, path)
  renameSync(`${draft}.sum`, `${path}.sum`)
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    platform: { type: 'string' },
    target: { type: 'string' },
    zig: { type: 'boolean' },
    out: { type: 'string', default: root },
  },
})
const library = compile(values.zig ? 'cargo-zigbuild' : 'cargo', [...targetArguments(values), ...positionals])
const name = binaryName(values.platform ?? hostPlatform())
mkdirSync(values.out, { recursive: true })
install(library, join(values.out, name))
console.log(`Built ${name}`)
