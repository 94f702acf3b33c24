// The platforms that get a prebuilt binary, read from their manifests in npm/.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** Each platform's manifest, by a name such as `linux-x64-gnu`. */
export const platforms = Object.fromEntries(
  readdirSync(join(root, 'npm'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => [name, readManifest(join(root, 'npm', name))]),
)

export const binaryName = (platform) => `dsh-pith.${platform}.node`

export function hostPlatform() {
  const system = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return `${system}-msvc`
  if (process.platform !== 'linux') return system
  return `${system}-${process.report.getReport().header.glibcVersionRuntime ? 'gnu' : 'musl'}`
}
