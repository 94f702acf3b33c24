// Awkward texts of any size. Run as a script, it trims one and reports the extra memory and the time.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { word } from './text.js'

const repeated = (piece) => (chars) => piece.repeat(Math.ceil(chars / piece.length))
const numbered =
  (piece, separator = '\n') =>
  (chars) => {
    const pieces = []
    for (let size = 0; size < chars; size += pieces.at(-1).length + 1) pieces.push(piece(pieces.length))
    return pieces.join(separator)
  }

export const SHAPES = {
  'one line': { make: repeated('lorem ipsum ') },
  'one Chinese line': { make: repeated('合计 total ') },
  'only newlines': { make: repeated('\n') },
  'only \\r': { make: repeated('\r') },
  'redrawn states': { make: repeated('1%\r') },
  'short lines': { make: repeated('a\nb\n') },
  'unterminated escapes': { make: repeated('\x1b]0;title\x1b[1;') },
  'open brackets': { make: repeated('[') },
  'runs of spaces': { make: repeated(`${' '.repeat(100_000)}x\n`) },
  'runs of digits and marks': {
    make: repeated(`${['1', '1:', ', ', '. ', '^', '_'].map((mark) => mark.repeat(20_000)).join('\n')}\n`),
  },
  'distinct errors': { make: numbered((at) => `error: ${word(at)} broke`) },
  'distinct lines': { make: numbered((at) => `saw ${word(at)}`) },
  'Chinese log': { make: numbered((at) => `12:00:${at % 60} 信息 已处理订单 ${at}`) },
  'nested JSON, summarised': { make: (chars) => '['.repeat(chars / 2) + ']'.repeat(chars / 2), summary: true },
  'JSON records, summarised': {
    make: (chars) => `[${numbered((at) => `{"id":${at},"state":"paid"}`, ',')(chars)}]`,
    summary: true,
  },
  diff: { make: numbered((at) => `diff --git a/${at} b/${at}\n@@ -1 +1 @@\n+x`), command: 'git diff' },
  search: { make: numbered((at) => `src/${at >> 3}.js:${at}: x`), command: 'grep -rn x .' },
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { trim } = await import('../../js/index.js')
  const [name, path, rounds] = process.argv.slice(2)
  const { make, command, summary } = SHAPES[name]
  const options = { command, config: summary ? { structuredOutput: { mode: 'summary' } } : undefined }
  trim(make(40_000), options)
  // The bytes stay alive, so that reading sets no peak above what is in use.
  const bytes = readFileSync(path)
  const text = bytes.toString()
  const before = process.memoryUsage.rss()
  const { length } = trim(text, options).text
  const extra = (process.resourceUsage().maxRSS * 1024 - before) / bytes.length

  // A tenth of the size ten times over takes as long, so both meet the same load on the machine.
  const tenth = Buffer.from(make(Math.floor(text.length / 10))).toString()
  const jobs = { ms: [text], tenthsMs: Array(10).fill(tenth) }
  const best = { ms: Infinity, tenthsMs: Infinity }
  for (let round = 0; round < rounds; round++) {
    for (const [key, texts] of Object.entries(jobs)) {
      const start = performance.now()
      for (const one of texts) trim(one, options)
      best[key] = Math.min(best[key], performance.now() - start)
    }
  }
  console.log(JSON.stringify({ length, extra, ...best }))
}
