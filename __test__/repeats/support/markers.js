// Reads shortened results as a model would: from the text alone.
import { createHash } from 'node:crypto'

export const idOf = (original) => createHash('sha256').update(original).digest('hex').slice(0, 8)
export const untagged = (text) => text.replace(/^\[#[0-9a-f]{8}\]\n/m, '')
/** Our rows, without their brackets. */
export const markersIn = (text) => [...text.matchAll(/^\[\.\.\. (.*) \.\.\.\]\r?$/gm)].map(([, words]) => words)
/** The same, less the row that says how to get the lines. */
export const gapsIn = (text) => markersIn(text).filter((words) => !/^(?:compared with|shortened)/.test(words))
