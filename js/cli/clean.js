// `dsh-pith clean`: deletes the local store's originals, and no other file in its folder.
import { parseArgs } from 'node:util'
import { dshHome, loadSettings } from '../config/file.js'
import { bytesOf } from '../store/eviction.js'
import { plural } from '../store/lines.js'
import { originalsDirectory } from '../store/originals.js'
import { deleteStored, listStored } from '../store/sweep.js'

/** @param {string[]} args */
export async function main(args) {
  const { values } = parseArgs({ args, options: { 'dry-run': { type: 'boolean' } } })
  const home = dshHome()
  const directory = originalsDirectory(home, loadSettings(home))
  const stored = await listStored(directory)
  const files = values['dry-run'] ? stored : await deleteStored(stored)
  const megabytes = (bytesOf(files) / 1e6).toFixed(1)
  const count = plural(files.length, 'file')
  console.log(`${values['dry-run'] ? 'Would delete' : 'Deleted'} ${count} (${megabytes} MB) from ${directory}`)
  return 0
}
