// Recall as a model uses it in the real DSH: after a release, a restart and a fork.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { it } from 'node:test'
import { writeBuild } from '../support/build-log.js'
import { bash, call, drive, MAIN_HOST, scratch, together, toolResults } from '../support/host.js'
import { bodyOf, idIn } from '../support/results.js'

it("recalls a released read by the file's numbers, and searches what a fork inherited", async () => {
  const cwd = scratch()
  const build = writeBuild(cwd)
  const file = Array.from({ length: 600 }, (_, n) => `export const item${n + 1} = '项目 ${n + 1}'`)
  writeFileSync(join(cwd, 'items.js'), `\ufeff${file.join('\r\n')}\r\n`)
  const readId = (request) => /#([0-9a-f]{8})/.exec(toolResults(request)[0])[1]
  const first = await drive({
    host: MAIN_HOST,
    cwd,
    script: [
      call('read', { file_path: 'items.js', offset: 301 }),
      bash(build.command),
      (request) => call('context_archive', { ids: [readId(request)], keep_turns: 0, now: true }),
    ],
  })
  assert.doesNotMatch(first.results[0], /item450/)

  const id = readId(first.requests.at(-1))
  const recalls = together(
    call('context_recall', { id, lines: '450-451,600' }),
    call('context_recall', { id, pattern: "^export const item333 .*'$", context: 0 }),
    call('context_recall', { pattern: 'item450 |unit_1700\\.' }),
  )
  for (const asOrphan of [false, true]) {
    const { results } = await drive({
      host: MAIN_HOST,
      home: first.home,
      cwd,
      resume: true,
      asOrphan,
      script: [recalls],
    })
    assert.deepEqual(results.slice(-3).map(bodyOf), [
      [450, 451, 600].map((n) => `${n}: ${file[n - 1]}`).join('\n'),
      `333: ${file[332]}`,
      [
        `[#${idIn(first.results[1])} bash ${build.command}: 1 matching line]`,
        `1700: ${build.lines[1699]}`,
        `[#${id} read items.js:301: 1 matching line in lines 301-600]`,
        `450: ${file[449]}`,
      ].join('\n'),
    ])
  }
})

it("recalls by the file's numbers what a shortened and a renumbered read left out", async () => {
  const cwd = scratch()
  const file = Array.from({ length: 400 }, (_, n) => `export const item${n + 1} = compute(${n + 1})`)
  writeFileSync(join(cwd, 'items.js'), `${file.join('\n')}\n`)
  const read = call('read', { file_path: 'items.js', offset: 101 })
  const idsIn = (results) => [/#(\w+)/.exec(results[0])[1], /context_recall id (\w+)/.exec(results[2])[1]]
  const recalls = (request) =>
    together(
      ...idsIn(toolResults(request)).flatMap((id) => [
        call('context_recall', { id, lines: '253' }),
        call('context_recall', { id, pattern: '^export const item253 ', context: 0 }),
      ]),
    )
  const script = [read, bash("sed -i '110i // new' items.js"), read, recalls]
  const { results } = await drive({ host: MAIN_HOST, cwd, config: { readNumberEvery: 10 }, script })
  assert.ok(results[0].includes(`\n${file[252]}\n`) && !results[2].includes('item253 '), results[2])
  const expected = [`253: ${file[252]}`, `253: ${file[252]}`, `253: ${file[251]}`, `254: ${file[252]}`]
  assert.deepEqual(results.slice(-4).map(bodyOf), expected)
})
