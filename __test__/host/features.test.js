// Runs each cell of the table of DSH releases against features in docs/platforms.md, on the real release.
// A feature's check gives its cell, or nothing for "yes". Checks share runs of the host.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, it } from 'node:test'
import { HOSTS } from '../support/host.js'
import { JOB_FEATURES } from './features/jobs.js'
import { TASK_FEATURES } from './features/task.js'
import { WEB_FEATURES } from './features/web.js'

const FEATURES = { ...TASK_FEATURES, ...JOB_FEATURES, ...WEB_FEATURES }
const COLUMNS = {
  ...Object.fromEntries(Object.entries(HOSTS).map(([host, { release }]) => [release, { host }])),
  'Its executable': { host: '0.2.1', packaged: true },
}
const NOT_RUN = '–'

const docs = readFileSync(new URL('../../docs/platforms.md', import.meta.url), 'utf8')
const [[, ...columns], , ...rows] = /^\| Feature .*\n(?:\|.*\n)+/m
  .exec(docs.replaceAll('\r', ''))[0]
  .trim()
  .split('\n')
  .map((line) => line.split(/\s*\|\s*/).slice(1, -1))

it('the table has every feature and every host', () => {
  assert.deepEqual([rows.map(([feature]) => feature), columns], [Object.keys(FEATURES), Object.keys(COLUMNS)])
})

for (const [index, column] of columns.entries()) {
  describe(column, () => {
    for (const [feature, ...cells] of rows.filter((row) => row[index + 1] !== NOT_RUN)) {
      it(feature, async () => assert.equal((await FEATURES[feature](COLUMNS[column])) ?? 'yes', cells[index]))
    }
  })
}
