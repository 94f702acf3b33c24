// Automata, patterns and the planner's own code are all compiled on first use, which would make the first long
// results of a process several times slower than the rest. This takes a few made-up ones through at load.
import { resolveSettings } from '../config/index.js'
import { plan } from './index.js'
import { exampleLines } from './rules.js'

/** @param {(text: string) => import('./output.js').Output} read */
export function warmUp(read) {
  const known = exampleLines()
  const rows = known.map((line, at) => `src/${at % 9}.js:${at}:${line}`)
  const log = `\x1b[1m1%\r2%\x1b[0m\n${known.join('\n')}\n${rows.join('\n')}\n`
  const settings = resolveSettings({ thresholdChars: 6000, fileReadChars: 6000 })
  const samples = [
    ['cd app && npm test 2>&1 | tail -n 900', `${log}[exit code: 1]`],
    ['./report --all', `${known.map((line) => `${line.length}, "${line}"`).join('\n')}\n`],
    ['rg -n "x" src', `${rows.toSorted().join('\n')}\n`],
    ["git diff; sed -n '1,9p' a", `diff --git a/a b/a\nindex 1a..2b\n${log}`],
  ]
  for (const [command, text] of samples) plan(read(text), { tool: 'bash', origin: 'command', command, settings })
}
