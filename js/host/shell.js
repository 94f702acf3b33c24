// The shell's results: their text, and the streams of which it kept only the tail.
import { endOf, readSpill } from './cuts.js'
import { STDERR_LABEL, truncationNotice } from './output.js'

/**
 * Lays a command's output out as DSH does.
 * @param {string} stdout
 * @param {string} stderr
 * @param {string} [markers] the closing status lines
 */
export const renderShell = (stdout, stderr, markers = '') =>
  [stderr && STDERR_LABEL + stderr, markers]
    .filter(Boolean)
    .reduce((text, part) => (text === '' || text.endsWith('\n') ? text + part : `${text}\n${part}`), stdout)

/**
 * @param {any} value the structured value of a command that ran in the foreground
 * @returns {import('./cuts.js').Cut[]}
 */
export const cutStreams = (value) =>
  [value?.stdout, value?.stderr]
    .filter((stream) => stream?.truncated)
    .map((stream) => ({
      kept: stream.text,
      notice: `\n${truncationNotice(stream.spillPath)}`,
      holdsStdout: stream === value.stdout,
      async readWhole(maxBytes) {
        const whole = await readSpill(stream.spillPath, maxBytes)
        return whole?.endsWith(endOf(stream.text)) ? whole : undefined
      },
    }))
