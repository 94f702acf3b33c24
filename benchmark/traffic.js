// What the plugin does unasked to real agents' recorded work in the real DSH, against stock DSH. The recorded agent
// does the same whatever it is shown, so this is not a bill.
import assert from 'node:assert/strict'
import { recordingPaths } from './data.js'
import { median, printTable, sum, whole } from './measure.js'
import { play } from './traffic/play.js'

const SMALL_WINDOW = 131_072
const OPTED_IN = { release: { auto: 'payback' }, readNumberEvery: 10 }
/** A recording counts as dearer from here on. */
const DEARER = 1.01

const COLUMNS = [
  ...['Carried', 'Peak', 'Cost', 'Median cost', 'Worst cost', 'Dearer', 'Overhead in tokens'],
  ...['Lacking', 'Compactions', 'Rewrites'].map((name) => `${name}, stock → ours`),
]

function compare(stock, ours) {
  const totals = (field) => [stock, ours].map((scores) => sum(scores.map((score) => score[field])))
  const ratios = ['carried', 'peak', 'cost'].map(totals).map(([theirs, own]) => own / theirs)
  const costs = ours.map(({ cost }, at) => cost / stock[at].cost)
  return [
    ...[...ratios, median(costs), Math.max(...costs)].map((ratio) => ratio.toFixed(3)),
    costs.filter((cost) => cost > DEARER).length,
    ours[0].overhead - stock[0].overhead,
    ...['lacking', 'compactions', 'rewrites'].map((field) => totals(field).join(' → ')),
  ]
}

export default async function ({ data, only }) {
  const paths = recordingPaths(data, only)
  const together = (...arms) => Promise.all(arms.map(async (arm) => (await play(paths, arm)).scores))
  const [stock, defaults, optedIn] = await together({}, { settings: {} }, { settings: OPTED_IN })
  assert.equal(sum(stock.map(({ rewrites }) => rewrites)), 0, 'stock DSH rewrote its history')
  const small = await together({ contextWindow: SMALL_WINDOW }, { contextWindow: SMALL_WINDOW, settings: {} })

  const requests = sum(stock.map((score) => score.requests))
  printTable(
    `Recorded work against stock DSH: ${paths.length} recordings, ${whole(requests)} requests`,
    ['Settings', ...COLUMNS],
    [
      ['Defaults', ...compare(stock, defaults)],
      [`Defaults, with a window of ${whole(SMALL_WINDOW)} tokens`, ...compare(...small)],
      ['`release.auto: payback`, `readNumberEvery: 10`', ...compare(stock, optedIn)],
    ],
  )
  const [theirs, ours] = [stock, defaults].map((scores) => Object.groupBy(scores, ({ agent }) => agent))
  printTable(
    'The defaults, by the agent that was recorded',
    ['Agent', 'Recordings', ...COLUMNS],
    Object.keys(ours).map((agent) => [agent, ours[agent].length, ...compare(theirs[agent], ours[agent])]),
  )
}
