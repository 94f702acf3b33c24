// `dsh-pith stats`: the figures of every session under DSH_HOME, with no host running.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { dshHome } from '../config/file.js'
import { recount } from '../host/recount.js'
import { present } from '../stats/present.js'
import { buildReport } from '../stats/report.js'
import { toText } from '../stats/text.js'
import { createTotals } from '../stats/totals.js'
import { WORDS } from '../stats/words.js'

const MAX_LISTED_PROBLEMS = 3

/** @param {string[]} args */
export async function main(args) {
  const { values } = parseArgs({ args, options: { json: { type: 'boolean' }, rebuild: { type: 'boolean' } } })
  const home = dshHome()
  const totals = createTotals(home, (everything) => recount({ home, root: join(home, 'sessions'), everything }))
  const { counts, problems } = await totals.read(values.rebuild)
  const report = buildReport(counts, problems.length)
  console.log(values.json ? JSON.stringify(report, null, 2) : toText(present(report, WORDS.en)))
  for (const problem of problems.slice(0, MAX_LISTED_PROBLEMS)) console.error(`dsh-pith: could not recount ${problem}`)
  return 0
}
