// Everything that the Settings page shows, worded in the host's language. Before 0.2, DSH serves a plugin's client
// as one script that can import nothing of ours, so client.js only draws what it gets from here.
import { readFile } from 'node:fs/promises'
import { present } from '../stats/present.js'
import { WORDS } from '../stats/words.js'
import { fieldsOf } from './fields.js'
import { noticesOf } from './notices.js'
import { PAGE_WORDS } from './words.js'

/** @typedef {Awaited<ReturnType<typeof buildPage>>} Page */

/**
 * @param {keyof typeof WORDS} language
 * @param {import('../host/status.js').Status} status
 * @param {import('../stats/report.js').Report} report
 * @param {Parameters<typeof fieldsOf>[0]} layers
 */
export async function buildPage(language, status, report, layers) {
  const words = PAGE_WORDS[language]
  return {
    style: await readFile(new URL('style.css', import.meta.url), 'utf8'),
    labels: words.labels,
    isOn: status.settings.enabled,
    badge: `${words.engines[status.engine]} · v${status.version}`,
    notices: noticesOf(status, words.notices),
    sections: present(report, WORDS[language], 'all'),
    fields: fieldsOf(layers, language),
  }
}
