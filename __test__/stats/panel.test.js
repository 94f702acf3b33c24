// The real web host in a real browser. With PITH_SCREENSHOTS set to a folder, the page is also saved there.
import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach, before, describe, test } from 'node:test'
import { ledgerPath } from '../../js/store/ledger.js'
import { bash, call, scratch, startModel, together, toolResults } from '../support/host.js'
import { startWeb } from '../support/web.js'
import { launchChromium, openApp } from './browser.js'
import { ODD_NAME } from './odd-tool.js'
import { metered } from './provider.js'
import { idOf, prepareTask } from './task.js'

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>'
const BIG_LINES = 390_000
const [home, cwd] = [scratch(), scratch()]
const settingsFile = join(home, 'pith.json')
const { turns, stock } = prepareTask(cwd)
const engine = process.env.DSH_PITH_ENGINE === 'js' ? 'js' : 'native'
let model, web, browser, app, page, sessionId

async function start() {
  const patch = [{ insert: [{ id: 'odd', name: new URL('odd-tool.js', import.meta.url).href }] }]
  web = await startWeb({ home, cwd, patch, modelUrl: model.url })
  app = await openApp(browser, web.url)
  page = app.page
}

before(async () => {
  ;[model, browser] = await Promise.all([startModel(metered(turns).script), launchChromium()])
  await start()
})

after(async () => {
  await Promise.all([browser?.close(), web?.stop()])
  model?.close()
})

const shown = (count) => count.toLocaleString('en-US')
const section = (id) => page.locator(`[data-section=${id}]`)
const cells = (id, name) => section(id).getByRole('row', { name }).locator('td:not(.pith-bars)').allInnerTexts()
const listed = (text) => section('recent').getByRole('button').filter({ hasText: text })
const viewer = () => page.locator('.pith-viewer')
const lineOf = (number) => viewer().locator(`[data-line="${number}"]`)
const box = (key) => page.locator(`.pith [name="${key}"]`)
const field = (key) => page.locator('.pith-field', { has: page.locator(`[name="${key}"]`) })
const saveBar = () => page.locator('.pith-save')
const written = () => JSON.parse(readFileSync(settingsFile))
const until = (locator, text) => locator.filter({ hasText: text }).first().waitFor()

async function enter(key, text, outcome = 'Saved.') {
  await box(key).fill(text)
  await box(key).press('Enter')
  await until(saveBar(), outcome)
}

/** Gives the results of one more step in the open session. */
async function runNext(turn, answer) {
  turns.push(turn, answer)
  await app.send('Go on.')
  await page.getByText(answer).waitFor()
  return toolResults(model.requests.at(-1)).slice(-turn.calls.length)
}

/** Gives all that a command printed in the chat. */
async function command(input, opening) {
  await app.send(input)
  const row = page.locator('[data-variant=others]', { hasText: opening }).last()
  return row.textContent()
}

async function showAll() {
  await section('recent').locator('li').first().waitFor()
  const more = section('recent').locator('> button')
  if (await more.count()) await more.click()
}

/** Whether nothing covers the middle of an element, and that is inside the window. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect()
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
  })

/** The least contrast of any small text with what is behind it. */
function leastContrast(root) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  function luminance(colours) {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1)
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
  }
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []
  const ratios = [...root.querySelectorAll('p, th, dt, .pith-hint, .pith-badge')].map((element) => {
    const [back, text] = [behind(element), [...behind(element), getComputedStyle(element).color]].map(luminance)
    return Math.max(back / text, text / back)
  })
  return Math.min(...ratios)
}

describe('the figures', () => {
  test('with no data the page says what will appear, and names the engine', async () => {
    await app.openPanel()
    assert.match(await section('empty').innerText(), /No tool results yet\s+Once the model has used a tool/)
    await until(page.locator('.pith-badge'), engine === 'js' ? 'JavaScript engine' : 'Native engine')
    assert.equal(await page.locator('[data-notice]').count(), engine === 'js' ? 1 : 0)
    await app.closePanel()
  })

  test('it leads with net tokens and cost, charts the session, and folds the rest away', async () => {
    sessionId = await web.createSession({ cwd })
    await web.prompt(sessionId, 'Check the project.')
    await app.openSession('Check the project')
    await page.getByText('All checked.').waitFor()
    const results = toolResults(model.requests[4])
    const { net } = await web.call('stats')
    await app.openPanel()
    assert.match(await section('tokens').innerText(), /^All sessions \(1\), 9 requests\s+[\d,]+\s+tokens kept out/)
    assert.equal(await section('tokens').locator('strong').innerText(), shown(net.savedTokens))
    assert.match(await section('cost').locator('strong').innerText(), /^-[\d.]+%$/)
    await until(section('chart'), `This session: ${shown(net.savedTokens)} tokens`)
    const heights = await section('chart')
      .locator('polyline')
      .evaluateAll((lines) => lines.map(({ points }) => [...points].map(({ y }) => 100 - y)))
    assert.deepEqual(
      heights[0].map((ours, request) => ours < heights[1][request]),
      [false, ...Array(8).fill(true)],
    )
    const buildSaving = stock[5].length - results[5].length - results.at(-1).length
    assert.deepEqual(await cells('families', 'Builds'), ['1', shown(buildSaving), '100%'])
    assert.equal(await section('buckets').isVisible(), false)
    await page.getByText('More figures').click()
    assert.deepEqual(await cells('releases', 'the model asked for it now'), ['1'])
    assert.doesNotMatch(await page.locator('.pith').innerText(), /archived/i)
  })

  test('in either language and theme, at 700 and 1280 px, nothing overflows and small text can be read', async () => {
    const folder = process.env.PITH_SCREENSHOTS
    for (const [locale, title] of [
      ['zh-CN', '个 token 未进入上下文'],
      ['en-US', 'tokens kept out of context'],
    ]) {
      const other = await openApp(browser, web.url, { locale })
      await other.openSession('Check the project')
      await other.send('/pith')
      await other.page.getByText(title).first().waitFor()
      await other.openPanel()
      const root = other.page.locator('.pith')
      await until(root.locator('[data-section=tokens]'), title)
      await root.locator('summary').click()
      await root.locator('li').first().waitFor()
      for (const [colorScheme, width] of ['light', 'dark'].flatMap((scheme) => [1280, 700].map((px) => [scheme, px]))) {
        await other.page.setViewportSize({ width, height: 900 })
        await other.page.emulateMedia({ colorScheme })
        await other.page.waitForFunction(
          (scheme) => getComputedStyle(document.body).colorScheme === scheme,
          colorScheme,
        )
        const overflowing = await root
          .locator('.pith-card')
          .evaluateAll((cards) =>
            cards.filter((card) => card.scrollWidth > card.clientWidth).map((card) => card.textContent),
          )
        assert.deepEqual(overflowing, [])
        assert.ok((await root.evaluate(leastContrast)) >= 4.5)
        if (!folder) continue
        const save = (name) =>
          other.page.screenshot({ path: join(folder, `${locale}-${colorScheme}-${width}-${name}.png`) })
        for (const [index, part] of [
          'h2',
          '[data-section=items]',
          'form',
          '[name=readNumberEvery]',
          'summary',
        ].entries()) {
          await root.locator(part).evaluate((element) => element.scrollIntoView())
          await save(index)
        }
        await root.locator('li').filter({ hasText: 'make' }).click()
        await root.locator('[data-line]').first().waitFor()
        await save('viewer')
        await other.page.keyboard.press('Escape')
      }
      assert.deepEqual(other.faults, [])
      await other.page.close()
    }
  })
})

describe('the viewer', () => {
  let markupId
  afterEach(() => viewer().evaluateAll((dialogs) => dialogs[0]?.close()))

  test('the list says what each result was, how it was treated, and whether it was recalled', async () => {
    await showAll()
    const sizes = `${shown(stock[5].length)} → [\\d,]+ characters`
    const expected = `^bash ./make -k\\s+${sizes} · Builds\\s*Recalled\\s+\\w+ \\d+, .* · Check the project.* · Treated as a run: \\w`
    assert.match(await listed('make -k').innerText(), new RegExp(expected))
    assert.doesNotMatch(await listed('pytest').innerText(), /Recalled/)
    await app.closePanel()
  })

  test('markup in output, in a command and in a tool’s name stays text', async () => {
    const rows = Array.from({ length: 1000 }, (_, i) => `${MARKUP} ${i + 1}`)
    writeFileSync(join(cwd, 'markup.txt'), `${rows.join('\n')}\n`)
    const rowFormat = 'row %06g of a very large output with nothing odd'
    const [result] = await runNext(
      together(
        bash(`sh -c 'cat markup.txt' '${MARKUP}'`),
        bash(`seq -f '${rowFormat}' ${BIG_LINES} | sed '300000s/nothing odd/a NEEDLE 针/'`),
        call(ODD_NAME),
      ),
      'Printed.',
    )
    markupId = idOf(result)
    await app.openPanel()
    await page.getByText('More figures').click()
    await section('tools').getByText(ODD_NAME, { exact: true }).waitFor()
    await listed(MARKUP).click()
    assert.equal(await lineOf(1).innerText(), rows[0])
    assert.equal(await viewer().locator('pre').textContent(), result.replace(/^\[#\w+\]\n/, ''))
    await viewer().getByLabel('Search the original').fill('</SCRIPT> 999')
    await until(lineOf(999).locator('mark'), '</script> 999')
    assert.equal(await page.locator('.pith :is(img, script)').count(), 0)
    await page.keyboard.press('Escape')
    await viewer().waitFor({ state: 'detached' })
    assert.ok(await listed(MARKUP).evaluate((element) => element === document.activeElement))
  })

  test('the lines that were left out are marked, and no others', async () => {
    await app.closePanel()
    const source = join(cwd, 'f.js')
    writeFileSync(source, readFileSync(source, 'utf8').replace('f100 =', 'renamed ='))
    await runNext(call('read', { file_path: 'f.js' }), 'Read it again.')
    await app.openPanel()
    await showAll()
    for (const name of ['Files read again', 'make -k', 'cat markup.txt']) {
      await listed(name).click()
      await viewer().getByRole('button', { name: 'Next gap' }).click()
      await viewer().locator('.pith-hidden[aria-current=true]').waitFor()
      const seen = (await viewer().locator('pre').textContent()).split('\n')
      const lines = await viewer()
        .locator('[data-line]')
        .evaluateAll((all) => all.map((line) => [line.textContent, line.classList.contains('pith-hidden')]))
      const wrong = lines.filter(([text, isMarked]) => text.trim() && isMarked === seen.includes(text))
      assert.deepEqual(wrong, [])
      await viewer().getByRole('button', { name: 'Close' }).click()
    }
  })

  test('a 20 MB original is searched and paged a window at a time', async () => {
    const sizes = []
    page.on('response', (response) => response.url().includes('/pith/') && sizes.push(response.body()))
    await listed('seq -f').click()
    await until(viewer(), 'Lines 1–400 of 390,000')
    const search = viewer().getByLabel('Search the original')
    await search.fill('needle 针')
    await until(lineOf(300_000).locator('mark'), 'NEEDLE 针')
    assert.ok(await isInView(lineOf(300_000)))
    await search.fill('row 0002')
    await until(viewer().getByRole('status'), '1 / 100')
    await search.press('Shift+Enter')
    await until(viewer().locator('[aria-current=true]'), 'row 000299')
    await search.fill('no such text (')
    await until(viewer().getByRole('status'), 'No match')
    await viewer().getByLabel('Go to line').fill('１２３，４５６')
    await viewer().getByLabel('Go to line').press('Enter')
    await until(lineOf(123_456), 'row 123456 of')
    await viewer().getByRole('button', { name: 'Later' }).click()
    await until(viewer(), 'Lines 123,846–124,245')
    assert.ok((await Promise.all(sizes)).every(({ length }) => length < 100_000))
    page.removeAllListeners('response')
    await viewer().getByRole('button', { name: 'Close' }).click()
    await app.closePanel()
  })

  test('/pith and /pith ID print in the chat, in the language of the page, and send the model nothing', async () => {
    const requests = model.requests.length
    const { net } = await web.call('stats')
    const figures = await command('/pith', `${shown(net.savedTokens)} tokens kept out of context · This session`)
    assert.match(figures, new RegExp(`${markupId}  [\\d,]+ → `))
    const lines = await command(`/pith #${markupId} 500-501`, 'Lines 500–501 of 1,000')
    assert.ok(lines.endsWith(`\n${MARKUP} 500\n${MARKUP} 501`))
    assert.match(await command(`/pith ${markupId}`, 'Lines 1–'), new RegExp(`Go on with /pith ${markupId} \\d+-$`))
    await command('/pith 0123abcd', 'No result of this session has that id.')
    await command('/pith ../pith.json', 'Use /pith for')
    assert.equal(model.requests.length, requests)
  })

  test('the chat still draws bash and read cards under id lines, and a failed command as failed', async () => {
    writeFileSync(join(cwd, 'new.js'), Array.from({ length: 200 }, (_, i) => `const fresh${i} = ${i}`).join('\n'))
    const failing = bash('seq 1000 2000; exit 3', { description: 'Count and fail' })
    const results = await runNext(together(failing, call('read', { file_path: 'new.js' })), 'It failed.')
    for (const result of results) assert.match(result, /^\[#\w+\]\n1/m)
    for (const name of [/^Completed in/, /^Ran commands/]) await page.getByRole('button', { name }).last().click()
    await page.getByText('Count and fail').click()
    assert.match(await page.locator('[data-terminal]').innerText(), /exit code 3\n.*\n1000\n1001\n/is)
    const read = page.locator('[data-tool=read]').last()
    await read.getByText('Read', { exact: true }).click()
    await read.getByText('fresh').first().waitFor()
    assert.equal(await read.locator('[data-read]').count(), 1, 'the host fell back to its generic card')
  })

  test('an original is served by session and id only, behind the login, and to no other origin', async () => {
    for (const request of [
      { session: 'another', id: markupId },
      { session: sessionId, id: '../../pith.json' },
    ])
      assert.deepEqual(Object.keys(await web.call('original', request)), ['missing'])
    for (const endpoint of [
      'status',
      'stats',
      'config',
      'page',
      'recent',
      'result',
      'original',
      'search',
      'language',
    ]) {
      for (const headers of [{ cookie: '' }, { origin: 'http://other.invalid' }, { host: 'other.invalid' }]) {
        const { status } = await web.post(endpoint, { session: sessionId, id: markupId }, headers)
        assert.equal(status, 'cookie' in headers ? 401 : 403)
      }
    }
    assert.equal((await web.post('config', { headChars: 1 }, { 'content-type': 'text/plain' })).status, 400)
  })
})

describe('the form', () => {
  test('unticking Enabled applies at once, and the page and /pith then say Off first', async () => {
    await app.openPanel()
    await box('enabled').uncheck()
    await app.closePanel()
    await app.openPanel()
    await until(page.locator('[data-notice]').first(), /^Off: /)
    assert.ok(await isInView(page.locator('[data-on=false]', { hasText: 'Off' })))
    assert.deepEqual(written(), { enabled: false })
    await app.closePanel()
    assert.match(await command('/pith', 'Off: '), /^pithOff: /)
    await app.openPanel()
    await page.getByRole('button', { name: 'Reset: Enabled' }).click()
    await page.locator('[data-on=true]').waitFor()
    assert.deepEqual(written(), {})
  })

  test('a bad number is refused in view and by name, until it is corrected', async () => {
    await page.setViewportSize({ width: 1366, height: 650 })
    for (const text of ['10k', '0', '1.500']) {
      await box('thresholdChars').fill(text)
      await box('archive.minChars').scrollIntoViewIfNeeded()
      await saveBar().getByRole('button').click()
      const message = saveBar().getByRole('alert')
      assert.equal(await message.innerText(), 'Threshold (characters): enter a whole number of 500 or more, in digits.')
      assert.deepEqual([await isInView(message), await isInView(box('thresholdChars'))], [true, true])
      assert.equal(await box('thresholdChars').getAttribute('aria-invalid'), 'true')
    }
    await box('thresholdChars').fill('1500')
    assert.equal(await page.locator('.pith :is([aria-invalid=true], .pith-error)').count(), 0)
    assert.deepEqual(written(), {})
  })

  test('a number that is not saved says so, and is still there after closing', async () => {
    await app.closePanel()
    await app.openPanel()
    assert.equal(await box('thresholdChars').inputValue(), '1500')
    await until(saveBar(), 'Not saved yet.')
  })

  test('full-width digits save by keyboard with the focus kept, say what head and tail will do, and bind', async () => {
    await box('thresholdChars').fill('１，５００')
    await saveBar().getByRole('button').press('Enter')
    await until(saveBar(), 'Saved. Head and tail come to 6,500, over the threshold of 1,500.')
    assert.equal(await page.evaluate(() => document.activeElement.type), 'submit')
    assert.deepEqual(written(), { thresholdChars: 1500 })
    await app.closePanel()
    const [result] = await runNext(bash('seq 2000 3000'), 'Counted.')
    assert.ok(result.length <= 1500, `5,005 characters became ${result.length}`)
    await app.openPanel()
  })

  test('the default is shown, can be set on purpose, and a reset removes the key', async () => {
    assert.match(await field('thresholdChars').innerText(), /Default: 10,000\s*Reset/)
    await enter('thresholdChars', '10000')
    await box('release.auto').selectOption('Whenever it pays')
    await until(field('release.auto'), 'Default: Before DSH compacts')
    assert.deepEqual(written(), { thresholdChars: 10_000, release: { auto: 'payback' } })
    for (const key of ['thresholdChars', 'release.auto']) {
      await field(key).getByRole('button').click()
      await field(key).getByRole('button').waitFor({ state: 'detached' })
    }
    assert.deepEqual([written(), await box('thresholdChars').inputValue()], [{}, ''])
    assert.match(await field('spillover.enabled').innerText(), /gone for good/)
  })

  test('a field that was touched and put back does not undo another tab’s change', async () => {
    await box('headChars').fill('7')
    await web.call('config', { headChars: 900 })
    await field('headChars').getByRole('button').waitFor()
    await box('headChars').fill('')
    await enter('tailChars', '4000')
    assert.deepEqual([written(), await box('headChars').inputValue()], [{ headChars: 900, tailChars: 4000 }, '900'])
  })

  test('what is typed during a save stays as typed', async () => {
    const held = new Promise((resolve) => page.route('**/pith/config', resolve, { times: 1 }))
    await box('tailChars').fill('3,000')
    await box('tailChars').press('Enter')
    const route = await held
    await box('tailChars').pressSequentially(',00')
    await box('headChars').fill('80')
    await route.continue()
    await page.waitForFunction(() => document.querySelector('[name=tailChars]').placeholder === '3,000')
    await page.keyboard.type('0')
    assert.deepEqual([await box('headChars').inputValue(), await box('tailChars').inputValue()], ['800', '3,000,00'])
    assert.deepEqual(written(), { headChars: 900, tailChars: 3000 })
    await enter('tailChars', '3000')
    assert.deepEqual(written(), { headChars: 800, tailChars: 3000 })
  })

  test('a bad write changes nothing, and a threshold of 0 in the file loads with a warning', async () => {
    writeFileSync(settingsFile, '{ "thresholdChars": 0 }')
    for (const [patch, message] of [
      [{ excludeTools: ['x'.repeat(5000)] }, /at most 4 KB/],
      [{ headChars: 1, colour: 'red' }, /colour is not a setting/],
      [{ headChars: 1, tailChars: 1.5 }, /tailChars must be a whole number/],
      [{ spillover: { directory: cwd } }, /spillover.directory names a path/],
      [{ spillover: null }, /spillover.directory names a path/],
      [{ 'spillover.directory': cwd }, /is not a setting/],
      [{ rules: [] }, /rules names a path/],
      [JSON.parse('{"__proto__":{"headChars":1}}'), /is not a setting/],
      [[1], /must be a JSON object/],
    ]) {
      assert.match((await web.call('config', patch)).issues[0].message, message)
    }
    await until(field('thresholdChars'), 'probably a mistake')
    const status = await web.call('status')
    assert.deepEqual([status.engine, status.settings.thresholdChars, status.lastFailure], [engine, 0, undefined])
    assert.deepEqual([written(), app.faults], [{ thresholdChars: 0 }, []])
  })
})

describe('a restart', () => {
  test('a stopped host is said to be stopped', async () => {
    await web.stop()
    await until(page.locator('.pith [role=alert]'), 'DSH is not answering. Check that it is still running')
    await page.close()
  })

  test('a broken pith.json gets its file, its place and what is in force, until it is mended', async () => {
    writeFileSync(settingsFile, '{\r\n  "enabled": false,\r\n}\r\n')
    // As the first version wrote its ledgers.
    const ledger = ledgerPath(home, sessionId)
    const records = readFileSync(ledger, 'utf8').trim().split('\n').map(JSON.parse)
    const older = records.map(({ treatment, hidden, time, ...record }) => JSON.stringify(record))
    writeFileSync(ledger, older.join('\n'))
    await start()
    await app.openPanel()
    const notice = page.locator('[data-notice=settings]')
    assert.equal(
      await notice.innerText(),
      `${settingsFile} is not valid JSON: remove the comma at line 2, column 19. Until it is mended none of it counts, and the profile’s settings and the defaults are in force: Pith is on.`,
    )
    writeFileSync(settingsFile, '{ "enabled": false }')
    await notice.waitFor({ state: 'detached' })
    await page.locator('[data-on=false]').waitFor()
    assert.equal(await page.locator('[data-notice=failure]').count(), 0)
  })

  test('results of a stored session list and open, also with the first version’s records, or say that they expired', async () => {
    await showAll()
    assert.match(await listed('make -k').innerText(), /Builds\s*Recalled\s+\w+ \d+, .* · Check the project\.?$/)
    assert.ok((await web.call('recent')).results.every(({ time }) => Date.now() - time < 3600_000))
    await listed('make -k').click()
    assert.equal(await lineOf(1).innerText(), stock[5].split('\n')[0])
    await until(viewer(), 'from before hidden lines were recorded')
    await page.keyboard.press('Escape')
    rmSync(join(home, 'storages', 'dsh-pith', 'originals'), { recursive: true })
    await listed('make -k').click()
    await until(viewer(), 'The original has expired')
    assert.match(await viewer().locator('pre').innerText(), /tool output trimmed/)
    assert.deepEqual(app.faults, [])
  })
})
