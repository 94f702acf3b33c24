// `dsh-pith replay`: trims the results in stored DSH sessions in memory, and reports what that would have saved.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { dshHome, loadSettings } from '../config/file.js'
import { argumentsOf, commandOf } from '../history/calls.js'
import { idLine } from '../history/marks.js'
import { readOutput } from '../host/output.js'
import { listLogs, missingSupport } from '../host/stored-logs.js'
import { createLogFolder } from '../host/stored-sessions.js'
import { isHandled, originOf } from '../host/tools.js'
import { wantsIdLine } from '../release/id-line.js'
import { count } from '../stats/counts.js'
import { number, percent } from '../stats/present.js'
import { buildReport } from '../stats/report.js'
import { toText } from '../stats/text.js'
import { WORDS } from '../stats/words.js'
import { createStore } from '../store/originals.js'
import { isBypassed, jsonOf, plan } from '../trim/index.js'

/** @import { Settings } from '../config/index.js' */
/** @import { Entry } from '../history/types.js' */

const BAR_CELLS = 30

/**
 * The result as the plugin would have delivered it, banner and id line included.
 * @param {Entry} entry @param {Settings} settings @param {string} locator
 * @param {{ taggedCount: number }} session
 */
function deliver(entry, settings, locator, session) {
  const { id, tool, body, failed } = entry
  const args = argumentsOf(entry)
  const saved = settings.spillover.enabled ? { id, locator } : undefined
  const { text, reducer } =
    isHandled(tool, settings) && !isBypassed(args)
      ? plan(readOutput(body), {
          tool,
          origin: originOf(tool),
          command: commandOf(args),
          settings,
          failed,
          saved,
          reserve: idLine(id).length,
        })
      : { text: body, reducer: 'none' }
  const isTagged =
    entry.textOnly && wantsIdLine({ tool, chars: text.length }, settings, session) && !jsonOf(readOutput(text))
  session.taggedCount += Number(isTagged)
  return { family: reducer, outputChars: text.length + (isTagged ? idLine(id).length : 0) }
}

/** Draws on a terminal only, and rubs itself out at the end. @param {number} share */
function showProgress(share) {
  if (!process.stderr.isTTY) return
  const bar = '#'.repeat(share * BAR_CELLS).padEnd(BAR_CELLS, '-')
  process.stderr.write(`\r\x1b[K${share < 1 ? `[${bar}] ${Math.floor(share * 100)}%` : ''}`)
}

/** @param {string} home @param {import('../host/stored-logs.js').StoredLog[]} logs */
async function replay(home, logs) {
  const settings = loadSettings(home)
  const { pathOf } = createStore(home, () => settings, console.error)
  const fold = createLogFolder(home, logs)
  const totalBytes = logs.reduce((sum, { bytes }) => sum + bytes, 0)
  /** @type {import('../stats/counts.js').Counts} */
  const counts = {}
  const problems = []
  let doneBytes = 0
  let alreadyHandled = 0
  for (const log of logs) {
    showProgress(doneBytes / totalBytes)
    doneBytes += log.bytes
    try {
      const session = { taggedCount: 0 }
      for (const entry of (await fold(log, () => {})).history.entries) {
        if (entry.inherited) continue
        if (entry.record) {
          alreadyHandled++
          continue
        }
        const { family, outputChars } = deliver(entry, settings, pathOf(log.id, entry.id), session)
        const sizes = { stockChars: entry.chars, outputChars }
        count(counts, 'result', { count: 1, ...sizes })
        if (outputChars !== entry.chars) count(counts, `family.${family}`, { results: 1, ...sizes })
      }
      count(counts, 'session', { count: 1 })
    } catch (error) {
      problems.push(`${log.path}: ${/** @type {Error} */ (error).message}`)
    }
  }
  showProgress(1)
  const { version, sessions, results, stockChars, savedChars, savedShare, families } = buildReport(counts)
  return {
    problems,
    outcome: {
      ...{ version, sessions, results, alreadyHandled, stockChars, savedChars, savedShare },
      families: families.map(({ name, results, stockChars, savedChars }) => ({
        name,
        results,
        stockChars,
        savedChars,
      })),
    },
  }
}

/** @param {Awaited<ReturnType<typeof replay>>['outcome']} outcome */
function describe({ sessions, results, alreadyHandled, stockChars, savedChars, savedShare, families }) {
  const names = new Map(Object.entries(WORDS.en.families.names))
  const rows = families.map((row) => ({
    cells: [names.get(row.name) ?? row.name, ...[row.results, row.stockChars, row.savedChars].map(number)],
  }))
  const figures = Object.entries({
    Sessions: sessions,
    Results: results,
    'Left out, as the plugin had handled them': alreadyHandled,
  })
  return toText([
    {
      id: 'summary',
      headline: number(savedChars),
      title: 'characters would have been kept out of context',
      hint: WORDS.en.summary.hint(percent(savedShare), number(stockChars)),
      figures: figures.map(([label, value]) => [label, number(value)]),
      table: { columns: ['Family', 'Results', 'Sent', 'Saved'], rows },
      notes: ['This is trimming alone: a log cannot tell what the model would have recalled or released.'],
    },
  ])
}

/** @param {string[]} args */
export async function main(args) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { json: { type: 'boolean' } } })
  if (positionals.length > 1) throw new Error('replay takes one folder of sessions')
  const home = dshHome()
  const root = positionals[0] ?? join(home, 'sessions')
  const logs = listLogs(root)
  if (logs.length === 0) {
    const cause = existsSync(root) ? 'holds no <workspace>/<session>/session.jsonl[.zstd]' : 'does not exist'
    throw new Error(`${root} ${cause}. Set DSH_HOME, or name DSH's sessions folder: dsh-pith replay FOLDER`)
  }
  const unsupported = logs.map(missingSupport).find(Boolean)
  if (unsupported) throw new Error(unsupported)
  const { outcome, problems } = await replay(home, logs)
  console.log(values.json ? JSON.stringify(outcome, null, 2) : describe(outcome))
  for (const problem of problems) console.error(`dsh-pith: could not replay ${problem}`)
  return problems.length > 0 ? 1 : 0
}
