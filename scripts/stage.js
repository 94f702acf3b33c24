// Lays a package out in a folder of its own, ready for `npm pack` or `npm publish`.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint } from '../js/engine/loader.js'
import { binaryName, readManifest, root } from './platforms.js'

const { scripts: _scripts, devDependencies: _devDependencies, ...shipped } = readManifest(root)

/** The checkout's manifest, less what only the checkout needs. */
export const manifest = shipped

export const binaryFiles = (platform) => [binaryName(platform), `${binaryName(platform)}.sum`]

/** What is wrong with a platform's binary in a folder, if anything. */
export function binaryFault(platform, folder) {
  const [binary, sum] = binaryFiles(platform).map((file) => join(folder, file))
  const missing = [binary, sum].find((file) => !existsSync(file))
  if (missing) return `${missing} is missing.`
  if (fingerprint(binary) !== readFileSync(sum, 'utf8')) return `${binary} does not match its checksum.`
}

/** Copies the manifest's `files` from `folder`, with the licence and any READMEs. Returns the new folder. */
export function stage(fields, folder, parent) {
  const staged = join(parent, fields.name)
  mkdirSync(staged)
  const readmes = folder === root ? ['README.md', 'README.zh.md'] : []
  for (const file of [...fields.files, ...readmes]) cpSync(join(folder, file), join(staged, file), { recursive: true })
  cpSync(join(root, 'LICENSE'), join(staged, 'LICENSE'))
  writeFileSync(join(staged, 'package.json'), `${JSON.stringify(fields, null, 2)}\n`)
  return staged
}
