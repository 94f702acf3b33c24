// The copy of the binary that Windows loads. Making it is the same on every system.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeEach, test } from 'node:test'
import { privateCopy } from '../../js/engine/private-copy.cjs'
import { scratch } from '../support/scratch.js'

const source = join(scratch(), 'addon.node')
writeFileSync(source, 'the binary')
const makeOld = (path) => utimesSync(path, 1000, 1000)

beforeEach(() => {
  process.env.LOCALAPPDATA = scratch()
})

test('a good copy is used again, not rewritten', () => {
  const copy = privateCopy(source, '1.0.0')
  makeOld(copy)
  assert.equal(privateCopy(source, '1.0.0'), copy)
  assert.equal(statSync(copy).mtimeMs, 1_000_000)
})

test('a copy that differs by one byte is replaced', () => {
  writeFileSync(privateCopy(source, '1.0.0'), 'the binarY')
  assert.equal(readFileSync(privateCopy(source, '1.0.0'), 'utf8'), 'the binary')
})

test('a new version removes old copies, and leaves recent ones and other files', () => {
  const old = privateCopy(source, '1.0.0')
  privateCopy(source, '2.0.0')
  const notes = join(dirname(old), 'notes.txt')
  writeFileSync(notes, '')
  for (const path of [old, notes]) makeOld(path)
  privateCopy(source, '3.0.0')
  assert.deepEqual(readdirSync(dirname(old)).sort(), ['dsh-pith-2.0.0.node', 'dsh-pith-3.0.0.node', 'notes.txt'])
})
