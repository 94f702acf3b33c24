// The other ways to shorten a result, each from its own npm package and at its defaults.
import { reduceExecution } from 'tokenjuice'
import { shellText } from '../__test__/corpus/cases.js'
import { importHost } from '../__test__/support/install.js'

const { Context } = await importHost('cordis')
const { default: Pruner } = await importHost('dsh-compaction-tool-result-pruner')
const { TextRetainer } = await importHost('dsh-output-retention')
const hostPruner = new Pruner(new Context())

const STREAM_BYTES = 64_000
const INLINE_BYTES = 50_000

function retained(text, limits) {
  const retainer = new TextRetainer(limits)
  retainer.push(text)
  return retainer.finish().text
}

/** The spill policy's cut, with the host's own retainer and less its closing notice. */
export const blindCut = (text) =>
  Buffer.byteLength(text) <= INLINE_BYTES
    ? text
    : retained(text, { kind: 'headTail', headBytes: INLINE_BYTES / 2, tailBytes: INLINE_BYTES / 2 })

export function stock({ stdout, stderr, exitCode }) {
  const tail = (stream) => retained(stream, { kind: 'tail', maxBytes: STREAM_BYTES })
  return blindCut(shellText({ stdout: tail(stdout), stderr: tail(stderr), exitCode }))
}

export const prune = (text) => hostPruner.pruneContent([{ type: 'text', text }])?.[0].text ?? text

export const juice = async ({ command, text, exitCode }, options) =>
  (await reduceExecution({ toolName: 'exec', command, combinedText: text, exitCode }, options)).inlineText
