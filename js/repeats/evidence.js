// The lines that a run which exited with 0 shows every time, although the model has seen them. A pipe hides a test
// runner's exit code, and a failure that folded away would read as fixed.

const FAILURE =
  /\b(?:FAIL(?:ED|URES?)?|ERROR|FATAL|Traceback|panicked)\b|\(fail\)|\b(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?:|(?:Error|Exception)(?::| \[)|^\s*(?:not ok |E {3}|Failed |[✗✘✖×●] |\d+\) )|错误|失败/
const FAILING_TOTAL = /\b[1-9]\d* (?:tests? )?(?:fail|error)|\b(?:fail(?:ed|ures)?|errors)[:= ] *[1-9]|^FAIL/i
const TOTAL =
  /\b\d+ (?:pass|fail|skip|test|error|warning|problem|vulnerabilit)|\b(?:pass(?:ed)?|fail(?:ed)?|tests|skipped):? +\d|通过/i
/** Go prints a test's error before its name; most others, after. */
const [LINES_BEFORE, LINES_AFTER] = [10, 30]
const VERDICT_LINES = 8

/** @param {string[]} lines */
export const endsInFailure = (lines) => lines.slice(-VERDICT_LINES).some((line) => FAILING_TOTAL.test(line))

/** @type {(lines: string[], kept: Uint8Array) => void} */
export function keepEvidence(lines, kept) {
  kept.fill(1, -VERDICT_LINES)
  for (const [at, line] of lines.entries()) {
    if (FAILURE.test(line)) kept.fill(1, Math.max(0, at - LINES_BEFORE), at + 1 + LINES_AFTER)
    else if (TOTAL.test(line)) kept[at] = 1
  }
}
