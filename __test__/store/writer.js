// A process that saves results as the plugin does, and checks what it reads back: writer.js HOME NAME COUNT LIMITS
import assert from 'node:assert/strict'
import { resolveSettings } from '../../js/config/index.js'
import { digest } from '../../js/engine/index.js'
import { createStore } from '../../js/store/originals.js'

const [home, name, count, limits, repeats = 200] = process.argv.slice(2)
const settings = resolveSettings({ spillover: JSON.parse(limits) })
const store = createStore(
  home,
  () => settings,
  (_, error) => assert.fail(error),
)

for (let n = 0; n < Number(count); n++) {
  const bytes = Buffer.from(`${name} ${n}\n`.repeat(Number(repeats)))
  const id = digest(bytes).slice(0, 8)
  await store.save(name, id, bytes)
  const back = await store.read([name], id)
  assert.ok(back === undefined || back.equals(bytes))
}
