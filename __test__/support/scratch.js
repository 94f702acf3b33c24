// Temporary folders that go when the process ends.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

let root

export function scratch() {
  if (!root) {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'pith-')))
    process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }))
  }
  return mkdtempSync(join(root, 'd'))
}
