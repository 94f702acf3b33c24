import assert from 'node:assert/strict'
import { appendFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { recount } from '../../js/host/recount.js'
import { counterPath } from '../../js/stats/counter-files.js'
import { present } from '../../js/stats/present.js'
import { buildReport } from '../../js/stats/report.js'
import { toText } from '../../js/stats/text.js'
import { createTotals } from '../../js/stats/totals.js'
import { WORDS } from '../../js/stats/words.js'
import { scratch } from '../support/scratch.js'

const bucket = (from, meanChars, tagged, archived) => ({
  [`bucket.${from}.seen`]: tagged,
  [`bucket.${from}.bodyChars`]: tagged * meanChars,
  [`bucket.${from}.tagged`]: tagged,
  [`bucket.${from}.archived`]: archived,
})

test('the first size at which id lines pay is recommended, from three samples on', () => {
  const { buckets, recommendedMinChars } = buildReport({
    'release.archive': 10,
    'release.stubChars': 2000,
    ...bucket(0, 150, 5, 5),
    ...bucket(500, 800, 100, 1),
    ...bucket(1000, 1400, 2, 2),
    ...bucket(2000, 2600, 200, 1),
    ...bucket(5000, 9000, 3, 1),
  })
  assert.deepEqual(
    buckets.map(({ verdict }) => verdict),
    ['costs', 'costs', 'unknown', 'pays', 'pays', 'unknown'],
  )
  assert.deepEqual(
    buckets.slice(0, 4).map(({ breakEvenRate }) => breakEvenRate),
    [null, 0.02, 0.01, 0.005],
  )
  assert.equal(recommendedMinChars, 2000)
})

test('recalls can turn a saving into a loss, which is shown with what to change', () => {
  const report = buildReport({
    'result.count': 4,
    'result.stockChars': 4000,
    'result.outputChars': 1000,
    'recall.chars': 5000,
    'sent.sessions': 1,
    'sent.requests': 1,
    'sent.tokens': 1500,
    'net.trimmed.chars': 3000,
    'net.recalls.chars': -5000,
    'family.log.results': 4,
    'family.log.recalled': 2,
    'tool.a\n\x1b[2Jb.savedChars': -2000,
  })
  const text = toText(present(report, WORDS.en, 'one'))
  assert.match(text, /^-500 tokens kept out of context · This session, 1 request\n {2}-50% of the 1,000.*\n.*outweighs/)
  assert.match(text, /\n\+50% estimated change in cost/)
  assert.match(text, /Logs: often recalled\. Consider a higher threshold/)
  assert.match(text, /a\ufffd\ufffd\[2Jb/)
})

test("hosts follow each other's counters through the journal, and recount only when it cannot tell", async () => {
  const home = scratch()
  let recounts = 0
  const [ours, theirs] = [0, 1].map(() =>
    createTotals(home, (everything) => {
      recounts++
      return recount({ home, root: scratch(), everything })
    }),
  )
  const save = (totals, file, count) => totals.save(file, { asOf: Date.now(), counts: { 'result.count': count } })
  const seen = async () => [(await ours.read()).counts['result.count'], recounts]
  await save(theirs, 'a.json', 1)
  assert.deepEqual(await seen(), [1, 1])
  await Promise.all([save(theirs, 'a.json', 2), save(theirs, 'b.json', 10), save(ours, 'c.json', 100)])
  assert.deepEqual(await seen(), [112, 1])

  appendFileSync(counterPath(home, 'journal'), 'a.json\n'.repeat(10_000))
  await save(theirs, 'b.json', 20)
  assert.deepEqual(await seen(), [122, 2])

  await save(theirs, 'b.json', 30)
  writeFileSync(counterPath(home, 'b.json'), 'damaged, with no log to rebuild it from')
  assert.deepEqual(await seen(), [102, 3])
})
