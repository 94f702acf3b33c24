// One sum for all the sessions whose counter files have been removed. Each new sum is a new file, made with a link
// that fails where another host got there first, so that no count is lost or added twice and no lock is needed.
import { randomUUID } from 'node:crypto'
import { link, rm } from 'node:fs/promises'
import { namesIn, writePrivate } from '../store/files.js'
import { counterPath, readCounters, restartJournal, serialise } from './counter-files.js'
import { replacePart } from './counts.js'

/** @import { Snapshot } from './counter-files.js' */

/** @param {number} generation */
const fileOf = (generation) => `retired.${generation}`

/** Newest first. @param {string} home */
const generationsIn = async (home) =>
  (await namesIn(counterPath(home, '')))
    .flatMap((name) => /^retired\.(\d+)$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => b - a)

/** The snapshot is undefined where there is no sum yet, or it cannot be read. @param {string} home */
export async function readRetired(home) {
  const [generation = 0] = await generationsIn(home)
  return { generation, snapshot: await readCounters(home, fileOf(generation)) }
}

/**
 * Adds sessions to the sum, and then deletes their files. Where another host is doing the same, it leaves that to it.
 * @param {string} home
 * @param {Awaited<ReturnType<typeof readRetired>>} before as it stood before `sessions` were read
 * @param {Map<string, Snapshot>} sessions by counter file; those that `before` has absorbed are only deleted
 * @param {(file: string) => string[]} pathsOf a session's other files
 */
export async function retire(home, before, sessions, pathsOf) {
  // It may be from a later version, and must not be replaced by a smaller sum.
  if (before.generation > 0 && !before.snapshot) return
  const counts = { ...before.snapshot?.counts }
  for (const [file, snapshot] of sessions) {
    const lasting = Object.entries(snapshot.counts).filter(([name]) => !name.startsWith('queue.'))
    if (!before.snapshot?.absorbed?.includes(file)) replacePart(counts, {}, Object.fromEntries(lasting))
  }
  const next = before.generation + 1
  const draft = counterPath(home, `${randomUUID()}.tmp`)
  await writePrivate(draft, serialise({ asOf: Date.now(), counts, absorbed: [...sessions.keys()] }))
  try {
    await link(draft, counterPath(home, fileOf(next)))
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST') return
    throw error
  } finally {
    await rm(draft)
  }
  const [newest, ...older] = await generationsIn(home)
  if (newest !== next) return
  // A counter file goes last, since it is how a sweep that was cut short finds the rest.
  for (const file of sessions.keys())
    for (const path of [...pathsOf(file), counterPath(home, file)]) await rm(path, { force: true })
  for (const generation of older) await rm(counterPath(home, fileOf(generation)), { force: true })
  await restartJournal(home)
}
