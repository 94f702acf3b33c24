// How time and memory grow from 2 MB to 20 MB, for awkward shapes on both engines.
import assert from 'node:assert/strict'
import { runShape } from '../__test__/support/run-shape.js'
import { SHAPES } from '../__test__/support/shapes.js'
import { printTable, times, whole } from './measure.js'

export default async function () {
  const rows = Object.keys(SHAPES).map((name) => {
    const [native, js] = ['native', 'js'].map((engine) =>
      runShape(name, 2e7, { rounds: 4, env: { ...process.env, DSH_PITH_ENGINE: engine } }),
    )
    assert.equal(native.length, js.length)
    return [
      name,
      ...[native, js].flatMap(({ ms, tenthsMs, extra }) => [whole(ms), times((10 * ms) / tenthsMs), times(extra)]),
    ]
  })
  const columns = ['ms at 20 MB', 'against 2 MB', 'extra memory']
  printTable(
    'Awkward shapes',
    ['Shape', ...columns.map((column) => `Native, ${column}`), ...columns.map((column) => `Fallback, ${column}`)],
    rows,
  )
}
