// Packs the package with this machine's binary inside, so that an install from the file runs the native engine.
//
//   node scripts/package.js [--out FOLDER]
import { execSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { hostPlatform, root } from './platforms.js'
import { binaryFault, binaryFiles, manifest, stage } from './stage.js'

const work = mkdtempSync(join(tmpdir(), 'dsh-pith-package-'))
try {
  const { values } = parseArgs({ options: { out: { type: 'string', default: join(root, 'dist') } } })
  const platform = hostPlatform()
  const fault = binaryFault(platform, root)
  if (fault) throw new Error(`${fault} Run \`npm run build\` first.`)
  const staged = stage({ ...manifest, files: [...manifest.files, ...binaryFiles(platform)] }, root, work)
  execSync('npm pack --loglevel=error', { cwd: staged, stdio: ['ignore', 'ignore', 'inherit'] })
  const name = `${manifest.name}-${manifest.version}.tgz`
  mkdirSync(values.out, { recursive: true })
  copyFileSync(join(staged, name), join(values.out, name))
  console.log(`Wrote ${resolve(values.out, name)}, with the native engine for ${platform}`)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(work, { recursive: true })
}
