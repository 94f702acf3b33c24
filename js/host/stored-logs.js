// Finds and reads the session logs that DSH keeps on disk, without a running host. It blocks, so the
// plugin calls it only from a worker.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'

const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/
const NEWLINE = 10

/** @typedef {{ path: string, id: string, format: number, bytes: number, changedAt: number }} StoredLog */

/** @param {string} directory */
const foldersIn = (directory) =>
  readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)

/** @param {string} name */
const formatOf = (name) => Number(LOG_NAME.exec(name)?.[1] ?? 0)

/** DSH names a session's folder after its id, with each unsafe character as `~XXXX`. @param {string} folder */
const idOf = (folder) => folder.replace(/~([0-9A-F]{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))

/**
 * One log a session: where a migration left several formats side by side, the newest.
 * @param {string} root the folder that holds `<workspace>/<session>/session.jsonl.zstd`
 * @returns {StoredLog[]}
 */
export function listLogs(root) {
  if (!existsSync(root)) return []
  return foldersIn(root).flatMap((workspace) =>
    foldersIn(join(root, workspace)).flatMap((folder) => {
      const directory = join(root, workspace, folder)
      const [newest] = readdirSync(directory)
        .filter((name) => LOG_NAME.test(name))
        .sort((a, b) => formatOf(b) - formatOf(a))
      if (!newest) return []
      const path = join(directory, newest)
      const { size, mtimeMs } = statSync(path)
      return [{ path, id: idOf(folder), format: formatOf(newest), bytes: size, changedAt: mtimeMs }]
    }),
  )
}

/** Why this Node cannot read the log, if it cannot. @param {{ path: string }} log */
export function missingSupport(log) {
  if (!log.path.endsWith('.zstd') || 'zstdDecompressSync' in zlib) return undefined
  return `DSH's session logs are zstd files, which Node ${process.versions.node} cannot read: use Node 22.15 or later`
}

/**
 * The host appends one zstd frame for each batch of events, and some Node versions stop after the first.
 * @param {Buffer} bytes
 */
function decompress(bytes) {
  // Flushing instead of finishing accepts the torn last frame of a host that is writing or was killed.
  // Each frame holds on to a whole chunk, and most frames are small.
  const options = { info: true, finishFlush: zlib.constants.ZSTD_e_flush, chunkSize: 2048 }
  const parts = []
  for (let offset = 0; offset < bytes.length; ) {
    const { buffer, engine } = /** @type {any} */ (zlib.zstdDecompressSync(bytes.subarray(offset), options))
    parts.push(buffer)
    offset += engine.bytesWritten || bytes.length
  }
  return Buffer.concat(parts)
}

/**
 * A log's header and events. A last line with no line end is still being written, and is left out.
 * @param {StoredLog} log
 * @param {number} [maxBytes] how much of the file to decode
 * @returns {{ header: any, events: any[], inheritedEventCount: number }}
 */
export function readLog(log, maxBytes) {
  const stored = readFileSync(log.path).subarray(0, maxBytes)
  const bytes = log.path.endsWith('.zstd') ? decompress(stored) : stored
  const rows = []
  for (let start = 0, end = bytes.indexOf(NEWLINE); end !== -1; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    try {
      rows.push(JSON.parse(bytes.toString('utf8', start, end)))
    } catch {
      // The parser's own message would quote the line.
      throw new Error(`line ${rows.length + 1} is not JSON`)
    }
  }
  const [header] = rows
  if (header?.type !== 'session') throw new Error('its first line is not a session header')
  // Rows with no seq are the header and packed runs of streaming chunks.
  const events = rows.filter((row) => row.seq !== undefined)
  const forkMarker = events.findLast((event) => event.type === 'session/end-seed' && event.data?.inherited)
  return { header, events, inheritedEventCount: header.seedLength ?? forkMarker?.seq ?? 0 }
}
