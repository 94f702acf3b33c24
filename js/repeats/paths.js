// Gives each file one spelling, by the rules of its path and not of this machine: the disk is never asked.
import { posix } from 'node:path'

const ABSOLUTE = /^(?:[a-z]:)?\/|^~/i

/** @type {(directory: string, path: string) => string} */
export function resolvePath(directory, path) {
  const slashed = path.replaceAll('\\', '/')
  const whole = posix.join(ABSOLUTE.test(slashed) ? '' : directory, slashed)
  return /^[a-z]:/i.test(whole) ? whole.toLowerCase() : whole
}

/** A diff names a file from its repository's root, which we do not know. @type {(path: string, name: string) => boolean} */
export const endsWithPath = (path, name) => `/${path}`.toLowerCase().endsWith(`/${name}`.toLowerCase())
