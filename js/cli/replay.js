// `dsh-pith replay`: what the plugin would have saved in stored DSH sessions, net of its own overhead.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { dshHome, loadSettings } from '../config/file.js'
import { replayLog } from '../host/replay.js'
import { listLogs, missingSupport } from '../host/stored-logs.js'
import { replacePart } from '../stats/counts.js'
import { named, number, present } from '../stats/present.js'
import { buildReport } from '../stats/report.js'
import { printable, toText } from '../stats/text.js'
import { WORDS } from '../stats/words.js'

/** @import { Counts } from '../stats/counts.js' */
/** @import { Report } from '../stats/report.js' */

const BAR_CELLS = 30

/** Draws on a terminal only, and rubs itself out at the end. @param {number} share */
function showProgress(share) {
  if (!process.stderr.isTTY) return
  const bar = '#'.repeat(share * BAR_CELLS).padEnd(BAR_CELLS, '-')
  process.stderr.write(`\r\x1b[K${share < 1 ? `[${bar}] ${Math.floor(share * 100)}%` : ''}`)
}

/** @param {string} home @param {import('../host/stored-logs.js').StoredLog[]} logs */
async function replay(home, logs) {
  const settings = loadSettings(home)
  const totalBytes = logs.reduce((sum, { bytes }) => sum + bytes, 0)
  /** @type {Counts} */
  const counts = {}
  const problems = []
  /** What the plugin would have logged and carried on after. @type {Set<string>} */
  const faults = new Set()
  /** @type {(where: string, error: any) => undefined} */
  const onFault = (where, error) => void faults.add(`${where}: ${error?.message ?? error}`)
  let doneBytes = 0
  for (const log of logs) {
    showProgress(doneBytes / totalBytes)
    doneBytes += log.bytes
    try {
      replacePart(counts, {}, await replayLog(log, { home, settings, onFault }))
    } catch (error) {
      problems.push(`${log.path}: ${/** @type {Error} */ (error).message}`)
    }
  }
  showProgress(1)
  return { counts, report: buildReport(counts, 0, settings.release), problems, faults }
}

/** @type {(report: Report, counts: Counts) => object} */
const asJson = ({ version, sessions, results, stockChars, savedChars, savedShare, families, net }, counts) => ({
  version,
  sessions,
  results,
  alreadyHandled: counts['handled.results'] ?? 0,
  stockChars,
  savedChars,
  savedShare,
  families: families.map(({ name, results, stockChars, savedChars }) => ({ name, results, stockChars, savedChars })),
  net,
})

/** @type {(report: Report, counts: Counts) => string} */
function describe(report, { 'handled.sessions': handled }) {
  const words = WORDS.en
  const leftOut = handled
    ? [`Sessions left out, as they ran with the plugin: ${number(handled)}. \`dsh-pith stats\` has their figures.`]
    : []
  if (report.results === 0 && report.net.requests === 0) return ['Nothing to replay.', ...leftOut].join(' ')
  const [tokens, cost, ...details] = present(report, words, 'all')
  const rows = report.families.map((row) => ({
    cells: [named(words.families.names, row.name), ...[row.results, row.stockChars, row.savedChars].map(number)],
  }))
  return toText([
    { ...tokens, title: 'tokens would have been kept out of context', notes: [...(tokens.notes ?? []), ...leftOut] },
    { ...cost, scope: undefined },
    ...details.filter(({ id }) => id === 'items'),
    {
      id: 'families',
      title: words.families.title,
      hint: 'In characters, each result counted once.',
      table: { columns: ['Kind', 'Results', 'Before', 'Saved'], rows },
      notes: ['The model is taken to do what it did: a log cannot tell what it would have recalled or archived.'],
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
  const { counts, report, problems, faults } = await replay(home, logs)
  console.log(values.json ? JSON.stringify(asJson(report, counts), null, 2) : describe(report, counts))
  for (const fault of faults) console.error(`dsh-pith: ${printable(fault)}`)
  for (const problem of problems) console.error(`dsh-pith: could not replay ${problem}`)
  return problems.length > 0 ? 1 : 0
}
