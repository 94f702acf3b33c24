// Side-by-side timing and table printing for the benchmarks.

/**
 * Microseconds a call for each job: the best of several interleaved batches, which sheds other work on the machine.
 * A job's result is read, so that a lazily built string is paid for.
 */
export function race(jobs, { rounds = 11, batchMs = 12 } = {}) {
  const entries = Object.entries(jobs)
  const best = Object.fromEntries(entries.map(([name]) => [name, Infinity]))
  for (let round = 0; round < rounds; round++) {
    for (const [name, job] of entries) {
      const start = performance.now()
      let calls = 0
      do {
        const result = job()
        if (typeof result === 'string') Number(result.charCodeAt(result.length >> 1))
        calls++
      } while (performance.now() - start < batchMs)
      best[name] = Math.min(best[name], ((performance.now() - start) * 1000) / calls)
    }
  }
  return best
}

export const times = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}x`
export const whole = (value) => Math.round(value).toLocaleString('en-US')

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  console.log(`\n### ${title}\n\n${lines.join('\n')}`)
}
