// `dsh-pith stats`: the figures of every session under DSH_HOME, with no host running.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { dshHome, loadSettings } from '../config/file.js'
import { recount } from '../host/recount.js'
import { present } from '../stats/present.js'
import { buildReport } from '../stats/report.js'
import { toText } from '../stats/text.js'
import { createTotals } from '../stats/totals.js'
import { WORDS } from '../stats/words.js'

const MAX_LISTED_PROBLEMS = 3

/** A mistake in pith.json is no reason to withhold the figures. @param {string} home */
function pricesAt(home) {
  try {
    return loadSettings(home).release
  } catch (error) {
    console.error(`dsh-pith: the default prices are used, since ${/** @type {Error} */ (error).message}`)
  }
}

/** @param {string[]} args */
export async function main(args) {
  const { values } = parseArgs({ args, options: { json: { type: 'boolean' }, rebuild: { type: 'boolean' } } })
  const home = dshHome()
  const totals = createTotals(home, (everything) => recount({ home, root: join(home, 'sessions'), everything }))
  const { counts, problems } = await totals.read(values.rebuild)
  const report = buildReport(counts, problems.length, pricesAt(home))
  console.log(values.json ? JSON.stringify(report, null, 2) : toText(present(report, WORDS.en, 'all')))
  for (const problem of problems.slice(0, MAX_LISTED_PROBLEMS)) console.error(`dsh-pith: could not recount ${problem}`)
  return 0
}
