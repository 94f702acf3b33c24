// Reading the host's own lines out of a result, in wordings that are slow or impossible to provoke in a real one.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { readEvent } from '../../js/host/events.js'
import { isClipped, readOutput } from '../../js/host/output.js'
import { buildLog } from '../support/build-log.js'
import { startCordis, textOf } from '../support/cordis.js'

const RESET = 'The persistent pwsh shell was reset; the next call starts afresh.'
const CLIPPED = '<response clipped><NOTE>Only part of this is shown.</NOTE>'
const LOST_START = '<response clipped><NOTE>The beginning of this command output was dropped.</NOTE>\n'
const ENDINGS = {
  succeeded: [
    '',
    '[Command finished with exit code 0]',
    '[status: completed]',
    '[status: completed, 3 agents]',
    '[status: completed, exit code: 0]',
  ],
  running: [
    '[status: running]',
    '[status: running, 2 of 5 agents]',
    '[still running after 30000ms; moved to background job bash-1]\nThe command keeps running in the background. Wait.',
    '[wait: inferred_idle]\n[session: running]',
  ],
  failed: [
    '[exit code: null]',
    '[exit code: -1073741819]',
    '[stopped: stopped by the user]\n[killed by signal: SIGTERM]',
    '[Command finished with exit code 10]',
    `[Command timed out or OOM]\n${RESET}`,
    `[shell killed by signal: SIGKILL]\n${RESET}`,
    `[shell exited]\n${RESET}`,
    '[status: completed, exit code: 1]',
    '[status: completed, exit code: 0; [sandbox: file access denied under read-only mode]]',
    '[status: killed, signal: SIGTERM]',
    '[sandbox: file access denied under read-only mode]\n[status: running]',
  ],
}

function eventOf(text, isError = false) {
  const message = { role: 'tool', toolCallId: 'c', isError, content: [{ type: 'text', text }] }
  return readEvent({ type: 'tool/result', seq: 0, data: { message } })
}

it('tells a run that succeeded, one that is still going and one that failed apart, with CRLF too', () => {
  for (const [ending, statuses] of Object.entries(ENDINGS)) {
    for (const status of statuses.flatMap((each) => [each, each.replaceAll('\n', '\r\n')])) {
      const { failed, running, status: read } = eventOf(`output\n${status}`)
      assert.deepEqual([read, failed, running], [status, ending !== 'succeeded', ending === 'running'])
    }
  }
  assert.equal(eventOf('[status: running]', true).running, false)
})

it('keeps each status last in a trimmed result', async () => {
  const { emit } = await startCordis()
  const { stdout, error } = buildLog({ steps: 400 })
  for (const status of Object.values(ENDINGS).flat()) {
    const got = textOf(await emit('bash', stdout + status))
    assert.ok(got.length <= 10_000 && got.includes(error) && got.endsWith(`\n${status}`), status)
  }
})

it('sets what the host says of its own cuts apart, keeps it, and never calls the rest the full output', async () => {
  const { emit } = await startCordis()
  const text = buildLog({ steps: 400 }).stdout
  for (const [label, notice] of [
    ['', CLIPPED],
    [LOST_START, ''],
    [`Your command timed out after 300 seconds. Below is partial output:\n${LOST_START}`, `${CLIPPED}\n`],
    ['', '[some output was dropped from memory; full output: /a.log, /b.log]\n'],
    ['', '[output truncated]\n'],
  ]) {
    const received = label + text + notice
    assert.deepEqual(readOutput(received).stdout, { label, text, notice })
    assert.ok(isClipped(readOutput(received)) && eventOf(received).clipped)
    const got = textOf(await emit('bash', received))
    assert.ok(got.length <= 10_000 && got.includes(label) && got.includes(notice), got)
    assert.doesNotMatch(got, /full output saved/)
  }
})

it('takes no line in the middle of the output for one of the host', () => {
  const text = `start\n${CLIPPED}\n[Command timed out or OOM]\n[output truncated]\nend\n`
  const output = readOutput(text)
  assert.deepEqual([output.stdout.text, output.failed, isClipped(output)], [text, false, false])
})
