// Reads other people's data from its folder, which holds logs/sets/ and traffic/recordings/. None of it is in the project.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

export const setsFolder = (data) => join(data, 'logs', 'sets')
export const recordingsFolder = (data) => join(data, 'traffic', 'recordings')

export const readPacked = (path) => JSON.parse(gunzipSync(readFileSync(path)))

export const logSets = (data) =>
  readdirSync(setsFolder(data))
    .sort()
    .map((file) => file.split('.')[0])

/** Failed builds, each with the `text` that a shell would return and the lines that explain it, `mustKeep`. */
export const readLogs = (data, set) =>
  readPacked(join(setsFolder(data), `${set}.json.gz`)).map(({ stdout, ...log }) => ({
    ...log,
    text: `${stdout.replace(/\n?$/, '\n')}[exit code: ${log.exitCode}]`,
  }))

export function recordingPaths(data, only = '') {
  const folder = recordingsFolder(data)
  const names = readdirSync(folder).filter((name) => name.match(only))
  if (names.length === 0) throw new Error(`No recording in ${folder} matches "${only}".`)
  return names.sort().map((name) => join(folder, name))
}
