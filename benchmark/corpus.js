// Tokens and facts kept on the captured runs, for dsh-pith and its peers.
import assert from 'node:assert/strict'
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { cases, SETS } from '../__test__/corpus/cases.js'
import { DEFAULTS } from '../js/config/index.js'
import { readOutput } from '../js/host/output.js'
import { trim } from '../js/index.js'
import { plan } from '../js/trim/index.js'
import { printTable, whole } from './measure.js'
import { juice, prune, stock } from './peers.js'

/** As long as a real one, so that the banner costs what it does in the host. */
const saved = { id: 'a1b2c3d4', locator: '/home/dev/.dsh/storages/dsh-pith/originals/5e6f7a8b9c0d-a1b2c3d4.txt' }

const TOOLS = {
  Untouched: ({ text }) => text,
  'Stock DSH': stock,
  "DSH's pruner": ({ text }) => prune(text),
  'Head 1,500 + tail 5,000': ({ text }) => (text.length > 6500 ? text.slice(0, 1500) + text.slice(-5000) : text),
  tokenjuice: juice,
  'tokenjuice, allowed 10,000 characters': (one) => juice(one, { maxInlineChars: 10_000 }),
  'dsh-pith, `trim()`': ({ text, command }) => trim(text, { command }).text,
  'dsh-pith, with id and path in the banner': ({ text, command }) =>
    plan(readOutput(text), { tool: 'bash', origin: 'command', command, settings: DEFAULTS, saved }).text,
}

async function score(tool, group) {
  let [tokens, facts] = [0, 0]
  for (const one of group) {
    const shown = await tool(one)
    tokens += encode(shown).length
    facts += one.mustKeep.filter((fact) => shown.includes(fact)).length
  }
  return `${whole(tokens)} / ${facts}`
}

export default async function () {
  const groups = SETS.map((set) => [`${set} runs`, cases(set).filter(({ outcome }) => outcome !== 'data')])
  groups.push(['base data', cases('base').filter(({ outcome }) => outcome === 'data')])
  for (const one of cases('base')) if (one.verbatim) assert.equal(trim(one.text, one).text, one.text, one.name)
  const rows = []
  for (const [name, tool] of Object.entries(TOOLS)) {
    const row = [name]
    for (const [, group] of groups) row.push(await score(tool, group))
    rows.push(row)
  }
  printTable('Tokens / facts kept', ['', ...groups.map(([name, group]) => `${name} (${group.length})`)], rows)
}
