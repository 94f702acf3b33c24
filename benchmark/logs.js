// How much of what explains a real failed build `trim()` keeps, beside a plain tail.
import assert from 'node:assert/strict'
import { stripVTControlCharacters } from 'node:util'
import { countTokens } from 'gpt-tokenizer'
import { trim } from '../js/index.js'
import { logSets, readLogs } from './data.js'
import { printTable, sum, whole } from './measure.js'

const METHODS = {
  'dsh-pith': ({ text, command }) => trim(text, { command }).text,
  'The last 10,000 characters': ({ text }) => stripVTControlCharacters(text).slice(-10_000),
}

const mean = (numbers) => sum(numbers) / numbers.length

function score(logs, shorten) {
  const shown = logs.map(shorten)
  for (const [at, { name, exitCode }] of logs.entries()) assert.ok(shown[at].endsWith(`[exit code: ${exitCode}]`), name)
  const recalls = logs.map(({ mustKeep }, at) => mean(mustKeep.map((line) => Number(shown[at].includes(line)))))
  return [
    mean(recalls).toFixed(3),
    mean(recalls.map((recall) => Number(recall === 1))).toFixed(3),
    recalls.filter((recall) => recall === 0).length,
    whole(mean(shown.map((text) => countTokens(text, { disallowedSpecial: new Set() })))),
  ]
}

export default function ({ data }) {
  const rows = logSets(data).flatMap((set) => {
    const logs = readLogs(data, set)
    return Object.entries(METHODS).map(([name, shorten]) => [`\`${set}\``, logs.length, name, ...score(logs, shorten)])
  })
  printTable(
    'Real failed builds',
    ['Set', 'Logs', 'Method', 'Labelled lines kept', 'Logs with all', 'Logs with none', 'Mean tokens'],
    rows,
  )
}
