// The viewer's paging and search, on the shapes that a browser test would be slow to try.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { placesOf, windowFor } from '../../js/panel/windows.js'

const SHAPES = {
  'short lines': Array.from({ length: 2000 }, (_, i) => `line ${i}`).join('\n'),
  'one line of Chinese and emoji': '错误😀'.repeat(30_000),
  'long lines among blank ones': `\n\nshort\n${`${'é'.repeat(40_000)}\n\n`.repeat(3)}`,
  'wide lines with CRLF': `${'x'.repeat(700)}\r\n`.repeat(300),
}

for (const [name, text] of Object.entries(SHAPES)) {
  test(`paging shows all of a text, in either direction: ${name}`, () => {
    const bytes = Buffer.from(text)
    const lines = []
    for (let from = 0; from < bytes.length; ) {
      const { firstLine, lines: shown, end } = windowFor(bytes, { from })
      for (const [i, line] of shown.entries()) lines[firstLine - 1 + i] = (lines[firstLine - 1 + i] ?? '') + line
      assert.ok(end > from && end - from <= 48_000)
      from = end
    }
    assert.deepEqual(lines, text.replace(/\r?\n$/, '').split(/\r?\n/))

    let window = windowFor(bytes, { near: bytes.length })
    assert.equal(window.end, bytes.length)
    while (window.start > 0) {
      const earlier = windowFor(bytes, { before: window.start })
      assert.ok(earlier.start < window.start && earlier.end >= window.start)
      window = earlier
    }
  })
}

test('search is literal, ignores case, and reaches each place in a long line', () => {
  const bytes = Buffer.from(`A.b(\naxb(\n${`${'汉'.repeat(50_000)}a.B(`.repeat(2)}`)
  const { places, hasMore } = placesOf(bytes, 'a.b(')
  assert.deepEqual([places, hasMore], [[0, 150_010, 300_014], false])
  for (const near of places) assert.match(windowFor(bytes, { near }).lines.join('\n').slice(0, 400), /a\.b\(/i)
  const many = placesOf(bytes, '汉')
  assert.deepEqual([many.places.length, many.hasMore], [1000, true])
})

test('a place that makes no sense gives the nearest window', () => {
  const bytes = Buffer.from('one\ntwo\n')
  for (const request of [{ line: 99 }, { line: -1 }, { from: 'x' }, { near: 1e99 }, { before: null }])
    assert.deepEqual(windowFor(bytes, request).lines, ['one', 'two'])
})
