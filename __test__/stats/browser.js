// Opens a real web host in the system's Chromium, and works its page as a user would.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

export function launchChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync)
  if (!executablePath) throw new Error('The browser test needs Chromium on PATH; on Debian: apt-get install chromium')
  return chromium.launch({ executablePath })
}

/** Gives the Playwright page; `faults`, which collects errors, dialogs and failed requests; and steps in either language. */
export async function openApp(browser, url, options) {
  const viewport = { width: 1280, height: 900 }
  const page = await browser.newPage({ locale: 'en-US', viewport, reducedMotion: 'reduce', ...options })
  const faults = []
  page.setDefaultTimeout(30_000)
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => line.type() === 'error' && faults.push(`${line.text()} ${line.location().url}`))
  page.on('dialog', (dialog) => faults.push(dialog.type()) && dialog.dismiss())
  await page.addLocatorHandler(page.getByRole('button', { name: /^(Continue|继续)$/ }), (button) => button.click())
  await page.goto(url)

  return {
    page,
    faults,
    async openPanel() {
      const settings = /^(Settings|设置)/
      const opener = page.getByRole('button', { name: /^(Settings|设置|Account menu|账.菜单)$/ })
      const isMenu = !settings.test((await opener.getAttribute('aria-label')) ?? (await opener.innerText()))
      await opener.click()
      if (isMenu) await page.getByRole('menuitem', { name: settings }).click()
      await page.getByRole('button', { name: 'Pith', exact: true }).click()
      await page.locator('.pith').waitFor()
    },
    async closePanel() {
      await page.keyboard.press('Escape')
      await page.locator('.pith').waitFor({ state: 'detached' })
    },
    async openSession(title) {
      const session = page.getByRole('treeitem', { name: title })
      const group = page.getByRole('treeitem', { name: /Ungrouped|未分组/ })
      if ((await group.getAttribute('aria-expanded')) !== 'true') await group.click()
      await session.click()
    },
    async send(text) {
      await page.getByRole('textbox').last().fill(text)
      await page.getByRole('button', { name: /Send message|发送消息/ }).click()
    },
  }
}
