// The listeners on plain Cordis, with the host's real tool registry and, where named, its real spill policy.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { renderShell } from '../../js/host/shell.js'
import { readLedger } from '../../js/store/ledger.js'
import { buildLog } from '../support/build-log.js'
import { agentOf, startCordis, textOf } from '../support/cordis.js'
import { importHost } from '../support/install.js'
import { bodyOf, idIn, pathIn, withoutIdLine } from '../support/results.js'
import { scratch } from '../support/scratch.js'
import { lines, word } from '../support/text.js'

const { stdout: log, error } = buildLog({ steps: 400 })
const bigLog = buildLog().stdout
const text = (value) => ({ type: 'text', text: value })
const bytePolicy = (maxInlineBytes) => async (ctx) =>
  ctx.plugin(await importHost('dsh-spill-policy'), { maxInlineBytes })
const json = JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, name: `item ${id}` })))

function blockedFolder() {
  const path = join(scratch(), 'file')
  writeFileSync(path, '')
  return path
}

it("loads from a preset's `name:` row, with that row's config", async () => {
  const { ctx, emit } = await startCordis({ plugin: false })
  await ctx.plugin((await importHost('cordis-plugin-loader')).default)
  await ctx.loader.create({
    name: import.meta.resolve('dsh-pith'),
    config: { overrides: { quiet: { enabled: false } } },
  })
  await ctx.loader.await()
  assert.equal(readFileSync(pathIn(textOf(await emit('bash', log))), 'utf8'), log)
  assert.equal(textOf(await emit('quiet', log)), log)
})

describe('passing through', () => {
  const signal = new AbortController().signal
  const waterfall = (ctx, exec, content, decision) =>
    ctx.waterfall(
      'tools/post-execute',
      { name: 'bash', arguments: {}, signal, ...exec },
      { content },
      async () => decision,
    )

  it('returns the same decision for a short clean result, and writes nothing', async () => {
    const { ctx, home } = await startCordis()
    const decision = { kind: 'accept' }
    assert.equal(await waterfall(ctx, agentOf('a'), [text('fine\r\n')], decision), decision)
    assert.ok(!existsSync(join(home, 'storages')))
  })

  it('leaves blocked decisions, replaced values and nested calls alone', async () => {
    const { ctx } = await startCordis()
    for (const [exec, decision] of [
      [{}, { kind: 'block', feedback: [text(log)] }],
      [{}, { kind: 'accept', value: log }],
      [{ parent: {} }, { kind: 'accept' }],
    ]) {
      assert.equal(await waterfall(ctx, exec, [text(log)], decision), decision)
    }
  })

  it("keeps what other listeners added, and trims their content rather than the tool's", async () => {
    const { ctx } = await startCordis()
    const decision = { kind: 'accept', content: [text(log)], additionalContexts: ['a notice'] }
    const outcome = await waterfall(ctx, {}, [text('other')], decision)
    assert.deepEqual(outcome.additionalContexts, ['a notice'])
    assert.equal(readFileSync(pathIn(textOf(outcome)), 'utf8'), log)
  })

  it('repairs a lone surrogate in excluded, bypassed and switched-off results', async () => {
    const { emit } = await startCordis({ config: { overrides: { off: { enabled: false } } } })
    for (const [tool, args] of [['read'], ['bash', { noTrim: true }], ['off'], ['bash']]) {
      assert.equal(textOf(await emit(tool, 'a\ud83d b', args)), 'a\ufffd b')
    }
  })

  it('trims a protected tool only when its override says so', async () => {
    const { emit } = await startCordis({ config: { excludeTools: [], overrides: { glob: { enabled: true } } } })
    for (const tool of ['read', 'skill', 'grep', 'subagent']) assert.equal(textOf(await emit(tool, log)), log)
    assert.ok(textOf(await emit('glob', log)).length <= 10_000)
  })
})

describe('blocks', () => {
  const image = (name) => ({ type: 'image', attachment: { name } })

  it('are trimmed as one text, and the others keep their order', async () => {
    const { emit } = await startCordis()
    const { content } = await emit('tool', [image('a'), text(log.slice(0, 999)), image('b'), text(log.slice(999))])
    assert.deepEqual(content, [image('a'), text(content[1].text), image('b')])
    assert.equal(readFileSync(pathIn(content[1].text), 'utf8'), log)
  })

  it('keep their places when they are only cleaned', async () => {
    const { emit } = await startCordis()
    const { content } = await emit('tool', [text('\x1b[1mbefore'), image('a'), text('after\x1b[0m')])
    assert.deepEqual(content, [text('before'), image('a'), text('after')])
  })
})

describe('a stream that the shell cut', () => {
  function cutResult(spillPath, whole = bigLog) {
    const stdout = { text: whole.slice(-64_000), truncated: true, spillPath }
    const rendered = renderShell(
      `${stdout.text}\n[output truncated; full output: ${spillPath}]`,
      'note\n',
      '[exit code: 2]',
    )
    return { content: [text(rendered)], value: { stdout, stderr: { text: 'note\n', truncated: false } } }
  }
  function spilled(content = bigLog) {
    const path = join(scratch(), 'stdout.log')
    writeFileSync(path, content)
    return path
  }

  it('is saved whole, and its early error is shown', async () => {
    const { emit } = await startCordis()
    const got = textOf(await emit('pwsh', cutResult(spilled())))
    assert.ok(got.includes(error))
    assert.equal(readFileSync(pathIn(got), 'utf8'), `${bigLog}[stderr]\nnote\n[exit code: 2]`)
  })

  it("keeps the host's pointer, and claims no full copy, where the file is gone, short or too large", async () => {
    const { emit } = await startCordis({ config: { spillover: { maxFileBytes: 100_000 } } })
    for (const path of [join(scratch(), 'gone'), spilled(bigLog.slice(0, 90_000)), spilled()]) {
      const got = textOf(await emit('bash', cutResult(path)))
      assert.ok(got.length <= 10_000 && got.includes(`[output truncated; full output: ${path}]`))
      assert.doesNotMatch(got, /full output saved/)
    }
  })

  it("keeps the host's pointer beside the early error when saving is off", async () => {
    const { emit, home } = await startCordis({ config: { spillover: { enabled: false } } })
    const path = spilled()
    const got = textOf(await emit('bash', cutResult(path)))
    assert.ok(got.length <= 10_000 && got.includes(error) && got.includes(path))
    assert.ok(!existsSync(join(home, 'storages')))
  })

  it('never makes the result longer than what the shell kept', async () => {
    const { emit } = await startCordis({ config: { thresholdChars: 1_000_000 } })
    const unfoldable = lines(20_000, (at) => `saw ${word(at)}`)
    const result = cutResult(spilled(unfoldable), unfoldable)
    assert.equal(textOf(await emit('bash', result)), textOf(result))
  })

  it('is not read from a path in the text, in the value of another tool, or behind a listener that redacts', async () => {
    const { ctx, emit } = await startCordis()
    const result = cutResult(spilled())
    const results = [await emit('bash', result.content), await emit('mcp__x__y', result)]
    ctx.on('tools/post-execute', async (_, { content }) => ({ kind: 'accept', content }))
    results.push(await emit('bash', result))
    for (const got of results) assert.ok(!textOf(got).includes(error))
  })
})

describe('saving', () => {
  it('drops nothing when no store works and the host would not', async () => {
    const { emit } = await startCordis({
      config: { spillover: { directory: blockedFolder() } },
      before: bytePolicy(50_000),
    })
    assert.equal(textOf(await emit('bash', log)), log)
    const got = textOf(await emit('bash', bigLog))
    assert.ok(got.length <= 10_000 && got.includes(error))
    assert.doesNotMatch(got, /saved to|context_recall/)
  })

  it("uses the host's store on request, and the local one when that throws", async () => {
    const requests = []
    async function saveText(request) {
      if (requests.push(request) > 1) throw new Error('offline')
      return { locator: 'vault://7', retrievalHint: 'Ask the vault.' }
    }
    const before = (ctx) => ctx.provide('spillStore', { saveText })
    const { emit, run } = await startCordis({ config: { spillover: { store: 'host' } }, before })
    const got = textOf(await emit('bash', log))
    assert.ok(got.includes('vault://7') && got.includes('Ask the vault.'))
    assert.deepEqual([requests[0].content, requests[0].source.kind], [log, 'tool'])
    assert.match(textOf(await run('context_recall', { id: idIn(got) })), /vault:\/\/7\. Ask the vault\./)
    assert.equal(readFileSync(pathIn(textOf(await emit('bash', bigLog))), 'utf8'), bigLog)
  })

  it('gives two texts whose digests start alike different ids, also after a reload', async () => {
    const { createHash } = await import('node:crypto')
    const start = createHash('sha256').update(log)
    const seen = new Map()
    let pair
    for (let n = 0; !pair; n++) {
      const id = start.copy().update(`${n}`).digest().readInt32BE()
      if (seen.has(id)) pair = [seen.get(id), n]
      seen.set(id, n)
    }
    const { emit, run, fiber, mount } = await startCordis()
    const ids = [idIn(textOf(await emit('bash', log + pair[0], {}, agentOf('a'))))]
    await fiber.dispose()
    await mount()
    const agent = agentOf('a')
    ids.push(idIn(textOf(await emit('bash', log + pair[1], {}, agent))))
    assert.ok(ids[1].length > 8 && ids[1].startsWith(ids[0]))
    for (const [index, id] of ids.entries()) {
      assert.equal(bodyOf(textOf(await run('context_recall', { id, lines: '401' }, agent))), `${pair[index]}`)
    }
  })
})

describe("the host's cap", () => {
  it('is absent without a spill policy, so JSON of any size passes', async () => {
    const { emit } = await startCordis()
    assert.equal(textOf(await emit('bash', json, {}, agentOf('a'))), json)
  })

  it('follows the running policy, and turns JSON above it into a summary', async () => {
    const { ctx, emit, run } = await startCordis()
    const policy = ctx.plugin(await importHost('dsh-spill-policy'), { maxInlineBytes: 4000 })
    await policy
    const summary = textOf(await emit('bash', json))
    const { id, totalItems } = JSON.parse(summary)
    assert.ok(Buffer.byteLength(summary) <= 4000 && totalItems === 3000)
    assert.equal(bodyOf(textOf(await run('context_recall', { id, pointer: '/1500/name' }))), '"item 1500"')
    assert.ok(Buffer.byteLength(textOf(await run('context_recall', { id }))) <= 4000)
    await policy.dispose()
    assert.equal(textOf(await emit('bash', json)), json)
  })
})

describe('reporting', () => {
  it('emits one event for each handled result, whatever the callback does', async () => {
    const events = []
    const onEvent = (event) => {
      events.push(event)
      throw new Error('mine')
    }
    const { emit } = await startCordis({ config: { metrics: { enabled: true, onEvent } } })
    const got = textOf(await emit('bash', log))
    await emit('bash', 'short')
    await emit('read', log)
    await emit('bash', log, { noTrim: true })
    const figures = events.map(({ originalChars, outputChars, spillover }) => [originalChars, outputChars, spillover])
    assert.deepEqual(figures, [
      [log.length, got.length, 'local'],
      [5, 5, 'none'],
    ])
  })

  it('records sizes in the ledger, against what stock DSH would have sent', async () => {
    const { emit, home } = await startCordis({ before: bytePolicy(50_000) })
    const got = textOf(await emit('bash', bigLog, {}, agentOf('a')))
    const [{ id, saved, tagged, originalChars, stockChars, outputChars }] = await readLedger(home, 'a')
    assert.deepEqual(
      [id, saved, tagged, originalChars, stockChars, outputChars],
      [idIn(got), true, got !== withoutIdLine(got), bigLog.length, 50_000, got.length],
    )
  })
})
