// Reads the captured outputs, as the host would hand them to the plugin.
import { existsSync, readdirSync, readFileSync } from 'node:fs'

export function shellText({ stdout = '', stderr = '', exitCode = 0 }) {
  const sections = [stdout, stderr && `[stderr]\n${stderr}`, exitCode !== 0 && `[exit code: ${exitCode}]`]
  return sections.filter(Boolean).reduce((text, next) => text + (/(^|\n)$/.test(text.slice(-1)) ? '' : '\n') + next, '')
}

export function cases(set) {
  const folder = new URL(`${set}/`, import.meta.url)
  return readdirSync(folder).map((name) => {
    const file = (part) => new URL(`${name}/${part}`, folder)
    const read = (part) => (existsSync(file(part)) ? readFileSync(file(part), 'utf8') : '')
    const one = { name, ...JSON.parse(read('case.json')), stdout: read('stdout.txt'), stderr: read('stderr.txt') }
    return { ...one, text: shellText(one) }
  })
}

export const SETS = ['base', 'second', 'third', 'fourth']
export const allCases = () => SETS.flatMap(cases)
