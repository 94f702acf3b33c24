// Gets back the start of a background command's output, of which a job keeps only the last 256 KiB. From DSH 0.2 on
// the job's record names the files that hold the rest. Before, only the text does, and a command can print anything.
import { endOf, readSpill } from './cuts.js'
import { isClipped, readOutput } from './output.js'
import { renderShell } from './shell.js'

/** Above the size at which the host starts a file for a stream. */
const MAX_SHORT_STREAM_CHARS = 128 * 1024

/** @typedef {'stdout' | 'stderr'} Channel */
/** @typedef {{ cursor: number } & Record<Channel, string | undefined>} ShortStreams undefined: no longer short */

/**
 * The host keeps no file of a short stream, and a long stdout pushes a short stderr, error and all, out of the job.
 * So short streams are copied as they pass, for as long as their job is there.
 * @param {any} ctx
 */
function followShortStreams(ctx) {
  /** @type {Map<string, ShortStreams>} */
  const byJob = new Map()
  ctx.inject(['jobs'], (/** @type {any} */ { jobs }) => {
    jobs.events?.subscribe({ owners: 'all' }, (/** @type {any} */ { type, job, id = job.id, owner }) => {
      if (type === 'registered') byJob.set(id, { cursor: 0, stdout: '', stderr: '' })
      if (type === 'removed') byJob.delete(id)
      const streams = type === 'output' && byJob.get(id)
      if (!streams) return
      const { chunks, next, lossy } = jobs.readAt(id, streams.cursor, owner)
      if (lossy) return void byJob.delete(id)
      streams.cursor = next
      for (const chunk of chunks) {
        const channel = chunk.channel === 'stderr' ? 'stderr' : 'stdout'
        const text = streams[channel]
        const isShort = text !== undefined && !chunk.gapBefore && text.length < MAX_SHORT_STREAM_CHARS
        streams[channel] = isShort ? text + chunk.text : undefined
      }
    })
  })
  return byJob
}

/**
 * @param {any} ctx
 * @returns {(jobId: string, agent: any, text: string, isPromoted?: boolean) => import('./cuts.js').Cut[]} what is
 *   missing from one read of a job
 */
export function createJobCuts(ctx) {
  const shortStreams = followShortStreams(ctx)

  return (jobId, agent, text, isPromoted) => {
    const output = readOutput(text)
    const short = shortStreams.get(jobId)
    // A command that has just become a job can lose a burst of output with no notice.
    const mayBeCut = isPromoted && (short?.stdout === undefined || short.stderr === undefined)
    if (!mayBeCut && !isClipped(output)) return []
    const { stdout, stderr } = output
    const kept = (stdout.text + stderr.label + stderr.text).replace(/\n$/, '')

    /** A running job's file may already go on past this read. @type {(channel: Channel, maxBytes: number) => Promise<string | undefined>} */
    async function readStream(channel, maxBytes) {
      const jobs = ctx.get('jobs')
      /** @type {string[]} */
      const paths = (jobs?.readAt && jobs.get(jobId, agent?.id).output.spillPaths) || []
      const path = paths.find((each) => each.endsWith(`-${channel}.log`))
      const whole = path ? await readSpill(path, maxBytes) : short?.[channel]
      return whole?.includes(endOf(output[channel].text.replace(/\n$/, ''))) ? whole : undefined
    }

    /** @param {number} maxBytes */
    async function readWhole(maxBytes) {
      const [out, err] = await Promise.all([readStream('stdout', maxBytes), readStream('stderr', maxBytes)])
      return out === undefined || err === undefined ? undefined : renderShell(out, err).replace(/\n$/, '')
    }
    const notice = `\n${stdout.notice}${stderr.notice}`.trimEnd()
    return [{ kept, notice, holdsStdout: stdout.text !== '', readWhole }]
  }
}
