import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scratch } from './scratch.js'
import { SHAPES } from './shapes.js'

/** Trims a shape in a process of its own, which dies if it needs over 256 MB of heap or two minutes. */
export function runShape(name, chars, { rounds = 0, env = process.env } = {}) {
  const path = join(scratch(), 'shape.txt')
  writeFileSync(path, SHAPES[name].make(chars))
  const args = ['--max-old-space-size=256', fileURLToPath(new URL('shapes.js', import.meta.url)), name, path, rounds]
  try {
    return JSON.parse(execFileSync(process.execPath, args, { env, timeout: 120_000 }))
  } finally {
    rmSync(path)
  }
}
