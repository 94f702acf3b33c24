// Everything that the Settings page shows, worded in the host's language. DSH serves a plugin's client as one
// unbundled script that can import nothing of ours, so client.js only draws what it gets from here.
import { readFile } from 'node:fs/promises'
import { allowed, KEYS, settingAt } from '../config/index.js'
import { present } from '../stats/present.js'
import { WORDS } from '../stats/words.js'
import { PAGE_WORDS } from './words.js'

/** @typedef {Awaited<ReturnType<typeof buildPage>>} Page */

/**
 * @param {unknown} locale such as `en` or `zh`
 * @param {import('../host/endpoints.js').Status} status
 * @param {import('../stats/report.js').Report} report
 */
export async function buildPage(locale, status, report) {
  const language = String(locale).startsWith('zh') ? 'zh' : 'en'
  const { fields, engines, failure, fallback, invalid, ...words } = PAGE_WORDS[language]
  const { lastFailure, fallbackReason, releaseOffReason } = status
  return {
    style: await readFile(new URL('style.css', import.meta.url), 'utf8'),
    words,
    badge: `${engines[status.engine]} · v${status.version}`,
    notices: [fallbackReason && fallback(fallbackReason), releaseOffReason, lastFailure && failure(lastFailure)].filter(
      Boolean,
    ),
    sections: present(report, WORDS[language]),
    fields: KEYS.filter(({ key }) => key in fields).map((row) => {
      const [label, hint = row.about] = fields[/** @type {keyof typeof fields} */ (row.key)]
      const { key, type, choices } = row
      return {
        key,
        type,
        choices,
        label,
        hint,
        invalid: invalid(row, allowed(row)[0]),
        value: settingAt(status.settings, key),
      }
    }),
  }
}
