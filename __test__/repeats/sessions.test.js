// Random sessions. PITH_FUZZ_RUNS and PITH_FUZZ_SEED make it a fuzzer.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { idOf, markersIn, untagged } from './support/markers.js'
import { edit, read, shell, startSession, write } from './support/session.js'

const { PITH_FUZZ_RUNS = 400, PITH_FUZZ_SEED = 20270104 } = process.env
const PATHS = ['a.js', '说明.md']

const act = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), path: fc.constantFrom(...PATHS), ...fields })
const [place, length] = [fc.nat(200), fc.integer({ min: 0, max: 40 })]
const window = { offset: fc.constantFrom(1, 1, 1, 30, 75, 75), limit: fc.constantFrom(2000, 2000, 40, 74, 110) }
const calls = fc.oneof(
  {
    weight: 6,
    arbitrary: act('read', {
      ...window,
      by: fc.constantFrom('read', 'read', 'read', 'sed', 'nl', 'pwsh', 'chain', 'format'),
    }),
  },
  { weight: 3, arbitrary: act('change', { place, removed: length, added: length, isSeen: fc.boolean() }) },
  { weight: 3, arbitrary: act('poll', { added: length }) },
  act('page'),
  act('write'),
  act('revert'),
)
const steps = fc.record({
  calls: fc.array(calls, { minLength: 1, maxLength: 3 }),
  // Counted back from the latest result.
  pruned: fc.constantFrom(undefined, undefined, undefined, 0, 1, 2),
  next: fc.constantFrom('go on', 'go on', 'go on', 'go on', 'go on', 'archive', 'restart', 'fork'),
})

/** Reads a file in three pages, of which two overlap, and then all of it. */
const inPages = (call) =>
  call.kind === 'page'
    ? [
        [1, 70],
        [71, 60],
        [125, 80],
        [1, 2000],
      ].map(([offset, limit]) => ({ ...call, kind: 'read', by: 'read', offset, limit }))
    : call

/** Files and a scrolling screen, and the calls that show or change them. */
function createWorld() {
  let made = 0
  const fresh = (count) =>
    Array.from({ length: count }, () =>
      ++made % 7 < 2 ? ['', '}'][made % 7] : `  说明 ${made}: ${idOf(`${made}`).repeat(5)}`,
    )
  const versions = Object.fromEntries(PATHS.map((path) => [path, [fresh(200)]]))
  const screen = fresh(100)
  return function callFor({ kind, path, by, offset, limit, place, removed, added, isSeen }) {
    const lines = versions[path].at(-1)
    if (kind === 'poll') {
      screen.push(...fresh(added))
      return { ...shell('tmux capture-pane -p', screen.slice(-100)), first: 1 }
    }
    if (kind === 'write') return { ...write(path, lines), path, written: lines }
    if (kind === 'revert') {
      versions[path].push(versions[path].at(-2) ?? lines)
      return shell(`git checkout ${path}`, ['done'])
    }
    if (kind === 'change') {
      const at = place % lines.length
      const [before, after] = [lines.slice(at, at + removed + 1), [lines[at], ...fresh(added)]]
      versions[path].push(lines.toSpliced(at, before.length, ...after))
      return isSeen ? { ...edit(path, before, after), path, written: after } : shell('./generate', ['done'])
    }
    const first = Math.min(offset, lines.length)
    const page = lines.slice(first - 1, first - 1 + limit)
    const range = `sed -n '${first},${first + limit - 1}p'`
    const numbered = (number) => `${String(number).padStart(6)}\t`
    const [other, otherLines] = PATHS.filter((some) => some !== path).flatMap((some) => [some, versions[some].at(-1)])
    const chained = [...page, ...otherLines.slice(0, 90)]
    /** A text that is no window counts its rows from 1, whatever numbers they show. */
    const withNumbers = (command, rows, prefix, options) => ({
      ...shell(
        command,
        rows.map((line, n) => prefix(n + 1) + line),
        options,
      ),
      prefix,
      first: 1,
      path: undefined,
    })
    const ways = {
      chain: withNumbers(`nl -ba ${path} | ${range} && cat -n ${other} | head -90`, chained, (row) =>
        numbered(row > page.length ? row - page.length : first + row - 1),
      ),
      format: withNumbers(
        `$n = ${first}; Get-Content ${path} | select -Skip ${first - 1} | % { '{0,4}: {1}' -f $n++, $_ }`,
        page,
        (row) => `${String(first + row - 1).padStart(4)}: `,
        { name: 'pwsh', end: '\r\n' },
      ),
      read: { ...read(path, lines, { offset: first, limit }), prefix: (number) => `${number}: `, header: 3 },
      sed: shell(`${range} ${path}`, page),
      nl: {
        ...shell(
          `nl -ba ${path} | ${range}`,
          page.map((line, n) => numbered(first + n) + line),
        ),
        prefix: numbered,
      },
      pwsh: shell(`Get-Content .\\${path} | Select-Object -Skip ${first - 1} -First ${limit}`, page, {
        name: 'pwsh',
        end: '\r\n',
      }),
    }
    return { path, first, ...ways[by] }
  }
}

/**
 * A result's rows with each marker's source put in its place, taking sources only from `shown`, the request's own
 * text. A row is undefined where its source is not there.
 */
function expand(index, calls, shown, depth = 0) {
  const { first, header = 0, prefix = () => '', name, path } = calls[index]
  const text = untagged(shown[index])
  const earlier = calls
    .slice(0, index)
    .map((call, at) => ({ ...call, at }))
    .reverse()
  const ids = [...text.matchAll(/#([0-9a-f]{8})/g)].map(([, id]) => id)

  /** Lines of an earlier result, by the file's numbers or by those that recall takes. */
  function linesOf(source, from, count, byFile) {
    if (!source || shown[source.at] !== source.delivered) return new Array(count).fill(undefined)
    const skipped = from - (byFile || source.name === 'read' ? source.first : 1)
    const rows = expand(source.at, calls, shown, depth + 1).slice(source.header ?? 0)
    return Array.from({ length: count }, (_, n) =>
      rows[skipped + n]?.slice(source.prefix?.(source.first + skipped + n).length).replace(/\r$/, ''),
    )
  }

  const rows = []
  for (const row of text.split('\n')) {
    const [words] = markersIn(row)
    if (words === undefined) rows.push(row)
    const [, start, end] = /^lines (\d+)-(\d+)/.exec(words) ?? []
    const [, from] = /(?:were|same as lines) (\d+)/.exec(words) ?? []
    const [, shownFrom] = /^lines \S+ \(numbered from (\d+)/.exec(words) ?? []
    if (shownFrom) assert.equal(Number(shownFrom), Number.parseInt(prefix(first + rows.length - header), 10))
    const [, id] = /(?:of|to) #([0-9a-f]{8})/.exec(words) ?? []
    const named = earlier.find(({ output }) => idOf(output) === id)
    const count = end - start + 1
    let lines = []
    if (words?.startsWith('output identical')) lines = linesOf(named, 1, named.output.split('\n').length - 1)
    else if (id && words.includes(' same as ')) lines = linesOf(named, Number(from), count)
    else if (start && words.includes('last read')) {
      const truth = calls[index].lines.slice(rows.length - header).slice(0, count)
      const options = earlier.filter((call) => call.path === path && ids.includes(idOf(call.output)))
      const each = options.map((source) => linesOf(source, Number(from), count, true))
      lines = truth.map((line, n) => each.find((option) => option[n] === line)?.[n])
    } else if (start) {
      lines = calls[index].lines.slice(rows.length - header).slice(0, count)
      const holds = ({ written }) =>
        (from ? written?.slice(from - 1, from - 1 + count) : written)?.join('\n').includes(lines.join('\n'))
      const file = /what you wrote to (\S+)/.exec(words)?.[1] ?? path
      assert.ok(
        earlier.some((call) => call.path === file && holds(call)),
        words,
      )
    }
    if (start) assert.equal(Number(start), rows.length - header + (name === 'read' ? first : 1), words)
    for (const line of lines)
      rows.push(line === undefined ? line : prefix(first + rows.length - header) + line + (name === 'pwsh' ? '\r' : ''))
  }
  return rows
}

test("each marker's source, put in its place, gives back the original in the request that first carries it", async () => {
  const met = { markers: 0, restored: 0, chained: 0, afterRestart: 0, numbered: 0, joined: 0 }
  const property = fc.asyncProperty(fc.array(steps, { minLength: 6, maxLength: 14 }), async (script) => {
    const session = await startSession({ config: { archive: { keepTurns: 0 }, release: { when: 'now' } } })
    const callFor = createWorld()
    const made = []
    let wasRestarted = false
    for (const { calls, pruned, next } of script) {
      const asked = calls.flatMap(inPages).map(callFor)
      const archived = next === 'archive' && made.findLast(({ output }) => output.length > 2000)
      const release = archived ? [{ name: 'context_archive', args: { ids: [idOf(archived.output)] } }] : []
      const delivered = await session.answer(...asked, ...release)
      const firstNew = made.length
      for (const [at, call] of [...asked, ...release].entries()) {
        const { output = delivered[at], header = 0, prefix = () => '', first } = call
        const lines = output
          .split(/\r?\n/)
          .slice(header)
          .map((row, n) => row.slice(prefix(first + n).length))
        made.push({ ...call, output, lines, delivered: delivered[at] })
      }
      if (next === 'restart' || next === 'fork') await session[next]()
      await session.prepare(() => pruned !== undefined && session.prune(Math.max(0, firstNew - 1 - pruned)))

      const shown = session.results()
      for (let index = firstNew; index < made.length; index++) {
        const hadMarkers = markersIn(made[index].delivered).length > 0
        if (!hadMarkers || shown[index].startsWith('[archived')) continue
        assert.deepEqual(expand(index, made, shown), made[index].output.split('\n'))
        met[shown[index] === made[index].delivered ? 'markers' : 'restored']++
        const markers = markersIn(shown[index])
        met.numbered += Number(!made[index].path && markers.some((words) => /^lines \S+ \(numbered/.test(words)))
        // More sources than markers.
        met.joined += Number(markers[0]?.split('#').length > markers.length)
        met.afterRestart += Number(wasRestarted)
        met.chained += Number(
          made.some(
            ({ output, delivered }, at) =>
              at < index && markersIn(delivered).length > 0 && shown[index].includes(`#${idOf(output)}`),
          ),
        )
      }
      wasRestarted = next === 'restart' || next === 'fork'
    }
    await session.stop()
  })
  await fc.assert(property, { numRuns: Math.ceil(PITH_FUZZ_RUNS / 8), seed: Number(PITH_FUZZ_SEED) })
  for (const [what, count] of Object.entries(met)) assert.ok(count >= 5, `only ${count} ${what}`)
})
