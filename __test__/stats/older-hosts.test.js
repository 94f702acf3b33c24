// The page on the releases before 0.2, and in a sidebar.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { after, test } from 'node:test'
import { runInNewContext } from 'node:vm'
import { bash, scratch, startModel } from '../support/host.js'
import { startWeb } from '../support/web.js'
import { launchChromium, openApp } from './browser.js'

const browser = await launchChromium()
after(() => browser.close())

for (const host of ['0.1.0', '0.1.5']) {
  test(`on ${host} the page opens a result and /pith speaks Chinese, with a clean console`, async (t) => {
    const [home, cwd, model] = [scratch(), scratch(), await startModel([bash('seq 100000 108000'), 'Counted.'])]
    const web = await startWeb({ host, home, cwd, modelUrl: model.url })
    t.after(() => Promise.all([web.stop(), model.close()]))
    await web.prompt(await web.createSession({ cwd }), 'Count up.')
    const app = await openApp(browser, web.url, { locale: 'zh-CN' })
    const { page } = app
    await app.openSession('Count up')
    await page.getByText('Counted.').waitFor()
    await app.send('/pith')
    await page.getByText('个 token 未进入上下文 · 本会话').waitFor()
    await app.openPanel()
    await page.locator('button.pith-result').click()
    assert.equal(await page.locator('[data-line="3"]').innerText(), '100002')
    await page.keyboard.press('Escape')
    await page.locator('.pith-viewer').waitFor({ state: 'detached' })
    assert.deepEqual([await page.locator('.pith').isVisible(), app.faults], [true, []])
    await page.close()
  })
}

test('the page is also a tab of better-sidebar, which is a stand-in here, shaped after its source', () => {
  const seats = {}
  const source = { getSnapshot() {}, subscribe() {} }
  const ctx = {
    connection: { generation: source },
    locale: source,
    slots: { inject: (_, run) => run(), register: (_, component) => Object.assign(seats, { component }) },
    betterSidebar: { registerTab: (tab) => Object.assign(seats, { tab }) },
    inject: (_, run) => run(ctx),
    effect: (run) => run(),
  }
  const window = { __ModuleLoader__: { load: ({ factory }) => factory(() => ({})).apply(ctx) } }
  runInNewContext(readFileSync(new URL('../../js/panel/client.js', import.meta.url), 'utf8'), { window })
  assert.deepEqual({ ...seats.tab }, { id: 'pith', title: 'Pith', single: true, component: seats.component })
})
