// Hits under their file, and paths under their folder.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { trim } from '../../js/index.js'
import { BY_FILE, BY_PATH } from '../../js/trim/prefixes.js'

const { PITH_FUZZ_RUNS = 400, PITH_FUZZ_SEED = 20270104 } = process.env
const textOf = (lines, end = '\n') => lines.map((line) => line + end).join('')

/** Puts each heading back before its lines, from the text alone. */
function ungrouped(text) {
  let [shared, left] = ['', 0]
  const lines = text.split('\n').flatMap((line) => {
    if (left-- > 0) return shared + (line.startsWith('  ') ? line.slice(2) : line.replace(/^\d+([:-])/, '$1$&'))
    const heading = /^(.+) \((\d+) lines\):\r?$/.exec(line)
    if (heading) [shared, left] = [heading[1], Number(heading[2])]
    return heading ? [] : line
  })
  return lines.join('\n')
}

test("a date in a file's name is not taken for a line's number", () => {
  const file = 'docs/plans/2026-06-08-release-plan.md'
  const hits = textOf([`${file}-11-before`, `${file}:12:see a.js:3:`, `${file}-13-after`])
  assert.equal(BY_FILE.rewrite(hits), `${file} (3 lines):\n11-before\n12:see a.js:3:\n13-after\n`)
})

test('paths are indented under their folder, and a hit with no number keeps its colon', () => {
  const folder = 'C:\\用户\\My Project\\src\\'
  const paths = ['a.cs', '说明 一.md', 'views\\b.cs'].map((name) => folder + name)
  assert.equal(
    BY_PATH.rewrite(textOf([...paths, 'README.md'], '\r\n')),
    textOf([`${folder} (3 lines):`, '  a.cs', '  说明 一.md', '  views\\b.cs', 'README.md'], '\r\n'),
  )
  const hits = textOf(['src/shop/basket.js:  total += 1', 'src/shop/basket.js:return total'])
  assert.equal(BY_PATH.rewrite(hits), 'src/shop/basket.js (2 lines):\n:  total += 1\n:return total\n')
  assert.equal(BY_FILE.rewrite(hits), hits)
})

test('a long folder is named again every fifty paths, but not where the lines may be those of a file', () => {
  const paths = textOf(Array.from({ length: 120 }, (_, n) => `src/shop/view${n}.js`))
  for (const command of ['find src', 'rg -l view'])
    assert.deepEqual(trim(paths, { command }).text.match(/\d+(?= lines)/g), ['50', '50', '20'])
  for (const command of ['cat files.txt', 'ls; cat files.txt', 'rg -l view; cat files.txt'])
    assert.equal(trim(paths, { command }).text, paths)
})

test('every line can be put back from what is shown, and the text never grows', () => {
  const folder = fc.constantFrom('', './', 'packages/core/src/', '/srv/2026-06-08-运行/', 'C:\\My Files\\应用\\')
  const name = fc.constantFrom('basket.js', 'Makefile', 'a-1-b.ts', 'deep/er/说明.md', '')
  const ending = fc.constantFrom('', '', ':12:x', '-13-  y', ':text', ':12-3', ':', ': 7:', ':4:a.js:5:', '\rz')
  const file = fc.tuple(folder, fc.array(fc.tuple(name, fc.array(ending, { maxLength: 4 })), { maxLength: 5 }))
  let shortened = 0
  const property = fc.property(fc.array(file), fc.constantFrom('\n', '\r\n'), (files, end) => {
    const lines = files.flatMap(([folder, names]) =>
      names.flatMap(([name, endings]) => endings.map((ending) => folder + name + ending)),
    )
    const text = textOf(lines, end)
    for (const sharing of [BY_FILE, BY_PATH]) {
      const shown = sharing.rewrite(text)
      assert.equal(ungrouped(shown), text)
      assert.ok(shown.length <= text.length)
      shortened += Number(shown !== text)
    }
  })
  fc.assert(property, { numRuns: Number(PITH_FUZZ_RUNS), seed: Number(PITH_FUZZ_SEED) })
  assert.ok(shortened > PITH_FUZZ_RUNS / 4)
})
