// `isJson` and `stripAnsi` on both engines against the best JavaScript, by size and string width.
import assert from 'node:assert/strict'
import { stripVTControlCharacters } from 'node:util'
import stripAnsiPackage from 'strip-ansi'
import { cases } from '../__test__/corpus/cases.js'
import * as fallback from '../js/engine/fallback/index.js'
import { engine, isJson, stripAnsi } from '../js/index.js'
import { printTable, race, times } from './measure.js'

const SIZES = { '1 KB': 1 << 10, '16 KB': 16 << 10, '64 KB': 64 << 10, '128 KB': 128 << 10, '4 MB': 4 << 20 }
const WORDS = { 'one-byte': ['cart', 'totals are rounded ', 'ok'], 'two-byte': ['购物车', '合计金额按分取整，', '✓'] }

function filled(chars, piece, separator) {
  const pieces = []
  for (let size = 0; size < chars; size += pieces.at(-1).length + 1) pieces.push(piece(pieces.length))
  return pieces.join(separator)
}

const flat = (text) => Buffer.from(text).toString()
const record = ([name, note], id) => ({
  id,
  name: name + id,
  tags: ['a', name],
  price: (id % 977) / 4,
  paid: id % 3 > 0,
  note: note.repeat(id % 3),
})
const records = (chars, words, indent) =>
  flat(`[${indent ? '\n' : ''}${filled(chars, (id) => JSON.stringify(record(words, id), null, indent), ',')}]`)

const captured = (name) => JSON.parse(cases('base').find((one) => one.name === name).stdout)
const PACKAGES = captured('json-cargo-metadata').packages
const ORDERS = captured('json-object-nested-bigints').items
const DEPENDENCIES = Object.entries(
  captured('json-npm-ls').dependencies.jest.dependencies['@jest/core'].dependencies,
).filter((entry) => JSON.stringify(entry).length < 3000)

/** Captured items over and over, each with a name in the given script. */
const tiled =
  (items, indent) =>
  (chars, [name]) =>
    flat(
      `[${indent ? '\n' : ''}${filled(chars, (at) => JSON.stringify({ name, item: items[at % items.length] }, null, indent), ',')}]`,
    )

const coloured = (chars, [name, note, mark]) =>
  flat(
    filled(
      chars,
      (at) =>
        ` \x1b[32m${mark}\x1b[39m test/${name}${at}.ts\x1b[2m > \x1b[22m${note.repeat(at % 3)}\x1b[1;33m ${at % 97}\x1b[2mms\x1b[22m\x1b[39m`,
      '\n',
    ),
  )

function jsonCell(text) {
  assert.ok(isJson(text) && fallback.isJson(text) && !isJson(text.slice(0, -1)))
  const { ours, twin, parse } = race({
    ours: () => isJson(text),
    twin: () => fallback.isJson(text),
    parse: () => JSON.parse(text),
  })
  return `${times(parse / ours)} / ${times(parse / twin)}`
}

function stripCell(text) {
  const ways = {
    ours: stripAnsi,
    twin: (it) => (it.includes('\x1b') ? fallback.stripAnsi(it) : it),
    util: stripVTControlCharacters,
    package: stripAnsiPackage,
  }
  for (const way of Object.values(ways)) assert.equal(way(text), stripAnsi(text))
  const took = race(Object.fromEntries(Object.entries(ways).map(([name, way]) => [name, () => way(text)])))
  const best = Math.min(took.util, took.package)
  return `${times(best / took.ours)} / ${times(best / took.twin)}`
}

export default async function () {
  assert.equal(engine, 'native')
  const work = {
    '`isJson`, cargo metadata': (chars, words) => jsonCell(tiled(PACKAGES)(chars, words)),
    '`isJson`, orders': (chars, words) => jsonCell(tiled(ORDERS)(chars, words)),
    '`isJson`, npm ls (indented)': (chars, words) => jsonCell(tiled(DEPENDENCIES, 2)(chars, words)),
    '`isJson`, tiny values': (chars, words) => jsonCell(records(chars, words)),
    '`isJson`, tiny values (indented)': (chars, words) => jsonCell(records(chars, words, 2)),
    '`stripAnsi`, dense colour': (chars, words) => stripCell(coloured(chars, words)),
    '`stripAnsi`, no escapes': (chars, words) => stripCell(flat(stripAnsi(coloured(chars * 2, words)))),
  }
  const rows = Object.entries(work).flatMap(([name, cell]) =>
    Object.entries(WORDS).map(([width, words]) => [
      `${name}, ${width}`,
      ...Object.values(SIZES).map((chars) => cell(chars, words)),
    ]),
  )
  printTable(
    'Native / fallback, against `JSON.parse` or the faster of `util.stripVTControlCharacters` and `strip-ansi`',
    ['', ...Object.keys(SIZES)],
    rows,
  )
}
