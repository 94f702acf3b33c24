// Awkward texts of any size. Run as a script, it trims one and reports the time and the extra memory.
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
  'only newlines': { make: repeated('\n') },
  'only \\r': { make: repeated('\r') },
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
  const [name, path, runs] = process.argv.slice(2)
  const { command, summary } = SHAPES[name]
  const options = { command, config: summary ? { structuredOutput: { mode: 'summary' } } : undefined }
  trim(SHAPES[name].make(40_000), options)
  // The bytes stay alive, so that reading sets no peak above what is in use.
  const bytes = readFileSync(path)
  const text = bytes.toString()
  const before = process.memoryUsage.rss()
  const results = Array.from({ length: Number(runs) }, () => {
    const start = performance.now()
    const { length } = trim(text, options).text
    return {
      length,
      ms: performance.now() - start,
      extra: (process.resourceUsage().maxRSS * 1024 - before) / bytes.length,
    }
  })
  console.log(JSON.stringify({ ...results[0], ms: Math.min(...results.map(({ ms }) => ms)) }))
}
