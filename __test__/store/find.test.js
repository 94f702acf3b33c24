import assert from 'node:assert/strict'
import { rmSync, truncateSync } from 'node:fs'
import { it } from 'node:test'
import { resolveSettings } from '../../js/config/index.js'
import { digest } from '../../js/engine/index.js'
import { openLedger } from '../../js/store/ledger.js'
import { createStore } from '../../js/store/originals.js'
import { scratch } from '../support/scratch.js'

it('finds an original in given sessions or in any, and says why there is none', async () => {
  const home = scratch()
  const store = createStore(home, () => resolveSettings({}), assert.ifError)
  const session = 'odd/会话'
  const ledger = await openLedger(home, session)
  const bytes = Buffer.from('an original')
  const id = digest(bytes).slice(0, 8)
  const states = async (id) =>
    Promise.all([undefined, ['other', session], ['other']].map(async (ids) => (await store.find(id, ids)).state))

  assert.deepEqual(await states(id), ['unknown', 'unknown', 'unknown'])
  await store.save(session, id, bytes)
  await ledger.append({ type: 'result', id, saved: true })
  assert.deepEqual(await store.find(id), { state: 'found', bytes })
  assert.deepEqual(await states(id), ['found', 'found', 'unknown'])
  truncateSync(store.pathOf(session, id), 3)
  assert.deepEqual(await states(id), ['expired', 'expired', 'unknown'])
  rmSync(store.pathOf(session, id))
  assert.deepEqual(await states(id), ['expired', 'expired', 'unknown'])

  await store.saveReference(session, id, { locator: 'there', hint: 'look' })
  assert.deepEqual(await store.find(id), { state: 'elsewhere', locator: 'there', hint: 'look' })
  await ledger.append({ type: 'result', id: '00000000', saved: false })
  assert.deepEqual(await states('00000000'), ['unsaved', 'unsaved', 'unknown'])
  assert.deepEqual(await states('../../pith'), ['unknown', 'unknown', 'unknown'])
})
