// The real web host in a real browser. With PITH_SCREENSHOTS set to a folder, the page is also saved there.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { bash, call, drive, dshPlugin, ROOT, scratch, startModel, toolResults } from '../support/host.js'
import { ODD_NAME } from './odd-tool.js'
import { prepareTask } from './task.js'
import { launchChromium, startWeb } from './web-host.js'

const [home, cwd] = [scratch(), scratch()]
const { script, stock, reads } = prepareTask(cwd)
const engine = process.env.DSH_PITH_ENGINE === 'js' ? 'js' : 'native'
const pageFaults = []
let model, web, browser, page

before(async () => {
  model = await startModel(script)
  const patch = [{ insert: [{ id: 'odd', name: new URL('odd-tool.js', import.meta.url).href }] }]
  ;[web, browser] = await Promise.all([startWeb({ home, cwd, patch, modelUrl: model.url }), launchChromium()])
  await web.callHost('workspace.create', { path: cwd })
  page = await browser.newPage({ locale: 'en-US', viewport: { width: 1280, height: 900 } })
  page.setDefaultTimeout(60_000)
  page.on('pageerror', (error) => pageFaults.push(error.message))
  page.on('dialog', (dialog) => pageFaults.push(dialog.type()) && dialog.dismiss())
  await page.goto(web.url)
  await page.getByRole('button', { name: 'Continue' }).click()
})

after(async () => {
  await Promise.all([browser?.close(), web?.stop()])
  model?.close()
})

const section = (id) => page.locator(`[data-section=${id}]`)
const sizeOf = (texts) => texts.join('').length
const shown = (count) => count.toLocaleString('en-US')

async function openPanel() {
  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByRole('button', { name: 'Pith', exact: true }).click()
  await page.locator('.pith').waitFor()
}
const closePanel = () => page.keyboard.press('Escape')

async function send(text) {
  await page.locator('textarea').fill(text)
  await page.getByRole('button', { name: 'Send message' }).click()
}

/** Gives the result of one more tool call in the open session. */
async function runNext(turn, answer) {
  script.push(turn, answer)
  await send('Go on.')
  await page.getByText(answer).waitFor()
  return toolResults(model.requests.at(-1)).at(-1)
}

test('with no data the page says what will appear, and names the engine', async () => {
  await openPanel()
  assert.match(await section('empty').innerText(), /No tool results yet\s+Once the model has used a tool/)
  assert.match(await page.locator('.pith-badge').innerText(), engine === 'js' ? /JavaScript engine/ : /Native engine/)
  assert.equal(await page.getByText('The native engine is not in use').count(), engine === 'js' ? 1 : 0)
  await closePanel()
})

test('the figures are those of what the model received', async () => {
  await send('Check the project.')
  await page.getByText('All checked.').waitFor()
  const isRead = (_, i) => i >= stock.length && i < stock.length + reads
  const arrived = toolResults(model.requests[2])
  const final = toolResults(model.requests.at(-1))
  const [recall, ...receipts] = final.slice(arrived.length)
  const stockChars = sizeOf([
    ...stock,
    ...arrived.filter(isRead).map((text) => text.replace(/^\[#\w+\]\n/m, '')),
    ...receipts,
  ])
  await openPanel()
  assert.equal(await section('summary').locator('strong').innerText(), shown(stockChars - sizeOf(final)))
  assert.match(await section('summary').innerText(), new RegExp(`of the ${shown(stockChars)} characters`))
  const cells = (id, name) => section(id).getByRole('row', { name }).locator('td:not(.pith-chart)').allInnerTexts()
  assert.deepEqual(await cells('families', 'Tests'), [
    '3',
    shown(sizeOf(stock.slice(0, 3)) - sizeOf(arrived.slice(0, 3))),
    '0%',
  ])
  assert.deepEqual(await cells('families', 'Builds'), [
    '1',
    shown(stock[5].length - arrived[5].length - recall.length),
    '100%',
  ])
  assert.deepEqual(await cells('releases', 'the model asked for it now'), ['1'])
  assert.match(
    await section('releases').innerText(),
    new RegExp(`Waiting: 1 \\(${shown(arrived[0].length)} characters\\)`),
  )
  assert.match(await section('buckets').innerText(), /Recommended: id lines from 5,000 characters/)
  assert.deepEqual(await section('usage').locator('dd').allInnerTexts(), ['6', '12,000', '108,000', '720', '90%'])
})

test('the page follows the host into the dark theme and into Chinese', async () => {
  const colours = new Set()
  await page.setViewportSize({ width: 1280, height: 900 })
  for (const [language, heading] of [
    ['zh', '按规则类别'],
    ['en', 'By rule family'],
  ]) {
    await web.callHost('settings.update', { ns: 'locale', patch: { preference: language } })
    await page.getByRole('heading', { name: heading }).waitFor()
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme })
      await page.waitForFunction((scheme) => getComputedStyle(document.body).colorScheme === scheme, colorScheme)
      colours.add(await section('summary').evaluate((card) => getComputedStyle(card).backgroundColor))
      const folder = process.env.PITH_SCREENSHOTS
      for (const part of folder ? ['h2', '[data-section=releases]', '[type=submit]'] : []) {
        await page.locator(`.pith ${part}`).scrollIntoViewIfNeeded()
        await page
          .getByRole('dialog')
          .screenshot({ path: join(folder, `${language}-${colorScheme}-${part.match(/(\w+)]?$/)[1]}.png`) })
      }
    }
  }
  assert.equal(colours.size, 2)
})

test('a bad value gets its error beside the field, and a saved threshold binds the next result', async () => {
  const threshold = page.getByLabel('Threshold (characters)')
  await threshold.fill('-5')
  await page.getByRole('button', { name: 'Save' }).click()
  const field = page.locator('.pith-field', { has: threshold })
  assert.equal(await field.getByRole('alert').innerText(), 'Must be a whole number of 0 or more.')
  await threshold.fill('1,500')
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByText('Saved.', { exact: true }).waitFor()
  assert.deepEqual(JSON.parse(readFileSync(join(home, 'pith.json'))), { thresholdChars: 1500 })
  await closePanel()
  const result = await runNext(bash('seq 1000 2000'), 'Counted.')
  assert.match(result, /tool output trimmed/)
  assert.ok(result.length <= 1500, `5,005 characters became ${result.length}`)
})

test('the chat still draws bash and read cards under id lines, and a failed command as failed', async () => {
  await web.call('config', { thresholdChars: 10_000 })
  const failing = bash('seq 1000 2000; exit 3', { description: 'Count and fail' })
  assert.match(await runNext(failing, 'It failed.'), /^\[#\w+\]\n1000\n/)
  await page.getByText('Count and fail').click()
  assert.match(await page.locator('[data-terminal]').innerText(), /^Failed\n.*exit code 3\n.*\n1000\n1001\n/s)
  assert.equal(await page.locator('[data-variant=bash][data-state=error]', { hasText: 'Run pytest' }).count(), 1)
  const read = page.locator('[data-tool=read]').last()
  await read.getByText('Read', { exact: true }).click()
  await read.getByText('lookUp').first().waitFor()
  assert.equal(await read.locator('[data-read]').count(), 1, 'the host fell back to its generic card')
})

test('a tool whose name is markup shows as text', async () => {
  await runNext(call(ODD_NAME), 'Called it.')
  await openPanel()
  await section('tools').getByText(ODD_NAME, { exact: true }).waitFor()
  assert.equal(await page.locator('.pith img').count(), 0)
  assert.deepEqual(pageFaults, [])
  await closePanel()
})

test('/pith prints the figures in the chat, and sends the model nothing', async () => {
  const requests = model.requests.length
  const { savedChars } = await web.call('stats')
  await send('/pith')
  await page
    .getByText(`${shown(savedChars)} characters kept out of context`)
    .first()
    .waitFor()
  assert.equal(model.requests.length, requests)
})

test('a foreign Origin or Host is refused, and a bad settings write changes nothing', async () => {
  const file = readFileSync(join(home, 'pith.json'), 'utf8')
  for (const endpoint of ['status', 'stats', 'page', 'config']) {
    for (const headers of [{ origin: 'http://other.invalid' }, { host: 'other.invalid' }]) {
      assert.equal((await web.post(endpoint, { thresholdChars: 1 }, headers)).status, 403)
    }
  }
  for (const [patch, message] of [
    [{ excludeTools: ['x'.repeat(5000)] }, /at most 4 KB/],
    [{ headChars: 1, colour: 'red' }, /colour is not a setting/],
    [{ headChars: 1, tailChars: 1.5 }, /tailChars must be a whole number/],
    [{ spillover: { directory: cwd } }, /spillover.directory names a path/],
    [{ 'spillover.directory': cwd }, /is not a setting/],
    [{ rules: [] }, /rules names a path/],
    [JSON.parse('{"__proto__":{"headChars":1}}'), /is not a setting/],
    [[1], /must be a JSON object/],
  ]) {
    assert.match((await web.call('config', patch)).issues[0].message, message)
  }
  await assert.rejects(web.call('constructor'), /the endpoints are status, stats/)
  assert.equal(readFileSync(join(home, 'pith.json'), 'utf8'), file)
  const status = await web.call('status')
  assert.deepEqual([status.engine, status.settings.thresholdChars, status.lastFailure], [engine, 10_000, undefined])
})

test('a running host takes in the counts of another on the same home', async () => {
  const before = await web.call('stats')
  await dshPlugin(['add', `link:${ROOT}`], { home })
  const { results } = await drive({ home, script: [bash('seq 1000 5800')] })
  const both = await web.call('stats')
  assert.deepEqual([both.sessions, both.savedChars], [2, before.savedChars + 24_005 - results[0].length])
  assert.deepEqual(await web.call('stats', { rebuild: true }), both)
})
