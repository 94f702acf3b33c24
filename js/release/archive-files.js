// A session's archive folder: one file for each released result, and an index of them.
import { join } from 'node:path'
import { readPrivate, readSound, writePrivate } from '../store/files.js'

const INDEX_VERSION = 1

/** @typedef {{ session: string, seq: number, tool: string, chars: number, note: string | null, time: string }} IndexRow */

/** @param {string} directory @param {string} id */
const archivePath = (directory, id) => join(directory, `${id}.txt`)

/** @param {string} directory @param {string} id @returns {Promise<Buffer | undefined>} only bytes that hash to the id */
export const readArchive = (directory, id) => readSound(archivePath(directory, id), id)

/** Resolves once the file has been read back. @param {string} directory @param {string} id @param {Buffer} bytes */
export async function writeArchive(directory, id, bytes) {
  const path = archivePath(directory, id)
  await writePrivate(path, bytes)
  if (!(await readPrivate(path))?.equals(bytes)) throw new Error('the archive file did not read back as written')
  return path
}

/** A damaged index is begun again: recall does not depend on it. @param {string} path */
async function readIndex(path) {
  const bytes = await readPrivate(path)
  try {
    return bytes && JSON.parse(bytes.toString())
  } catch {
    return undefined
  }
}

/** @param {string} directory @param {Record<string, IndexRow>} rows by id */
export async function addToIndex(directory, rows) {
  const path = join(directory, 'index.json')
  const index = await readIndex(path)
  if (index?.version > INDEX_VERSION) throw new Error('the archive index was written by a newer dsh-pith')
  await writePrivate(path, JSON.stringify({ version: INDEX_VERSION, archives: { ...index?.archives, ...rows } }))
}
