// What the page shows of one session, from its log and ledger: a title, its requests, and its latest changed results.
// Outlines hold commands and output, so they stay in memory.
import { argumentsOf, subjectOf } from '../history/calls.js'
import { counterFileOf } from '../stats/counter-files.js'
import { tallyOf } from '../stats/tally.js'
import { listLogs, readLog } from './stored-logs.js'
import { createLogFolder } from './stored-sessions.js'

/** @typedef {ReturnType<typeof outlineOf>} Outline */
/** @typedef {Outline['results'][number]} ChangedResult */

const MAX_RESULTS = 100
const MAX_SUBJECT_CHARS = 500

/** @param {import('./sessions.js').SessionState} state @param {readonly any[]} [events] its log, for the title and times */
export function outlineOf(state, events = []) {
  const { points, recalledIds, wasChanged } = tallyOf(state)
  const latest = state.history.entries.filter((entry) => !entry.inherited && wasChanged(entry)).slice(-MAX_RESULTS)
  /** @type {Map<number, number>} */
  const times = new Map(latest.map(({ seq }) => [seq, 0]))
  let title = ''
  for (const { seq, type, time, data } of events) {
    if (times.has(seq)) times.set(seq, time)
    else if (type === 'session/title') title = String(data.title)
  }
  const results = latest.reverse().map((entry) => {
    /** @type {import('../store/ledger.js').ResultRecord} */
    const { family, treatment, reason, hidden, originalChars, time } = entry.record
    const { id, seq, tool, body, chars } = entry
    return {
      ...{ id, seq, tool, body, chars, family, treatment, reason, hidden, originalChars },
      time: time ?? times.get(seq) ?? 0,
      subject: subjectOf(argumentsOf(entry)).slice(0, MAX_SUBJECT_CHARS).toWellFormed(),
      isRecalled: recalledIds.has(id),
      isReleased: entry.state === 'released',
    }
  })
  return { id: state.id, title, points: [...points], results }
}

/**
 * It blocks, so it runs in the worker. A log that is gone or unreadable gives no outline; a recount says why.
 * @param {{ home: string, root: string, files: string[] }} job `files` are counter files
 */
export async function* storedOutlines({ home, root, files }) {
  const logs = listLogs(root)
  const fold = createLogFolder(home, logs)
  const byFile = new Map(logs.map((log) => [counterFileOf(log.id), log]))
  for (const log of files.flatMap((file) => byFile.get(file) ?? [])) {
    const outline = await fold(log, (state, change) => tallyOf(state).add(change))
      .then((state) => outlineOf(state, readLog(log).events))
      .catch(() => undefined)
    if (outline) yield outline
  }
}
