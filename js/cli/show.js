// `dsh-pith show ID [--lines A-B]`: prints a saved original, whichever session saved it.
import { parseArgs } from 'node:util'
import { dshHome, loadSettings } from '../config/file.js'
import { stripAnsi } from '../engine/index.js'
import { fileLinesOf } from '../host/file-lines.js'
import { readId } from '../store/ids.js'
import { extentOf, lastLineOf, spansOf } from '../store/lines.js'
import { createStore, originalsDirectory } from '../store/originals.js'
import { readRanges } from '../store/ranges.js'

/** @type {(found: Exclude<import('../store/originals.js').Lookup, { state: 'found' }>, id: string, directory: string) => string} */
function whyNot(found, id, directory) {
  switch (found.state) {
    case 'elsewhere':
      return `the original of ${id} is in the host's store, at ${found.locator}`
    case 'expired':
      return `the original of ${id} has expired: the store's limits or \`dsh-pith clean\` removed it`
    case 'unsaved':
      return `no original of ${id} was saved, so the session's log holds all that there is of it`
    case 'unknown':
      return `no original in ${directory} has the id ${id}, and no session has recorded it`
  }
}

/** @type {(bytes: Buffer, rangesFor: ReturnType<typeof readRanges>) => Buffer} */
function linesOf(bytes, rangesFor) {
  const text = fileLinesOf(bytes) ?? { bytes }
  const spans = spansOf(
    text,
    rangesFor(() => lastLineOf(text)),
  )
  if (spans.length === 0) throw new Error(extentOf(text))
  return Buffer.concat(spans.map(({ start, end }) => text.bytes.subarray(start, end)))
}

/** @param {string[]} args */
export async function main(args) {
  const options = /** @type {const} */ ({ lines: { type: 'string', multiple: true } })
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options })
  const id = positionals.length === 1 && readId(positionals[0])
  if (!id) throw new Error('show takes one id, as in `dsh-pith show a1b2c3d4`')
  const rangesFor = values.lines && readRanges(values.lines)
  const home = dshHome()
  const settings = loadSettings(home)
  const store = createStore(
    home,
    () => settings,
    (_, error) => {
      throw error
    },
  )
  const found = await store.find(id)
  if (found.state !== 'found') {
    console.error(`dsh-pith: ${whyNot(found, id, originalsDirectory(home, settings))}`)
    return 1
  }
  const bytes = rangesFor ? linesOf(found.bytes, rangesFor) : found.bytes
  // A terminal would obey the escape sequences, and could hide text by them.
  process.stdout.write(process.stdout.isTTY ? stripAnsi(bytes.toString()) : bytes)
  return 0
}
