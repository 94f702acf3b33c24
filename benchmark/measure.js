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

/** The milliseconds that one call takes. */
export async function elapsed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/**
 * Median milliseconds a call for jobs that wait on I/O. They take turns, so that a busy machine slows them alike.
 * `prepare(index)` runs untimed before each turn, and the job gets its result.
 */
export async function medians(jobs, { rounds, calls = 1, prepare }) {
  const samples = jobs.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const input = await prepare?.(index)
      const ms = await elapsed(async () => {
        for (let call = 0; call < calls; call++) await job(input)
      })
      samples[index].push(ms / calls)
    }
  }
  return samples.map(median)
}

export const duration = (ms) => (ms < 1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(1)} ms`)
export const times = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}x`
export const whole = (value) => Math.round(value).toLocaleString('en-US')

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  console.log(`\n### ${title}\n\n${lines.join('\n')}`)
}

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]
