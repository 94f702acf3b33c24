// Rewrites the table of settings in docs/configuration.md from js/config/keys.js.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { allowed, KEYS } from '../js/config/index.js'

export function settingsTable() {
  const rows = KEYS.map((row) => {
    const value = row.default === undefined ? 'none' : `\`${JSON.stringify(row.default)}\``
    const limits = row.choices || row.min || row.max || row.type === 'template' ? ` Takes ${allowed(row)[0]}.` : ''
    return `| \`${row.key}\` | ${value} | ${row.about}${limits} |\n`
  })
  return `| Key | Default | Meaning |\n|---|---|---|\n${rows.join('')}`
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const manual = new URL('../docs/configuration.md', import.meta.url)
  writeFileSync(manual, readFileSync(manual, 'utf8').replace(/^\| Key +\|.*\n(?:\|.*\n)*/m, settingsTable))
}
