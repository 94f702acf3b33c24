// Runs the jobs that read stored logs in a worker thread, to keep them off the host's event loop. This file is both ends.
import { on } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { parentPort, Worker, workerData } from 'node:worker_threads'

/** @type {Record<'recount' | 'outline' | 'sweep', (input: any) => Promise<AsyncIterable<object> | object[]>>} */
const JOBS = {
  recount: async (input) => (await import('./recount.js')).recount(input),
  outline: async (input) => (await import('./outlines.js')).storedOutlines(input),
  sweep: async (input) => (await import('./gone-sessions.js')).removeGoneSessions(input).then(() => []),
}

/**
 * Yields what the job does.
 * @param {keyof typeof JOBS} job
 * @param {object} input
 * @param {AbortSignal} [signal] ends the worker
 * @returns {AsyncGenerator<any>}
 */
export async function* inWorker(job, input, signal) {
  // The host's own flags, such as a loader, may not be valid for a worker.
  const worker = new Worker(new URL(import.meta.url), { workerData: { pithJob: job, input }, execArgv: [] })
  try {
    for await (const [item] of on(worker, 'message', { signal })) {
      if (!item) return
      yield item
      await setImmediate()
    }
  } finally {
    await worker.terminate()
  }
}

if (workerData?.pithJob) {
  const items = await JOBS[/** @type {keyof typeof JOBS} */ (workerData.pithJob)](workerData.input)
  for await (const item of items) parentPort?.postMessage(item)
  parentPort?.postMessage(null)
}
