// Whether a text is a log: most of its lines carry a level, a service's stamp or a CI system's. A time alone does not
// make one, since tables have those too.
import { SAMPLE_CHARS } from './tuning.js'

const LEVEL = '(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|SEVERE|trace|debug|info|notice|warn|error)'
const TIME = '\\d\\d:\\d\\d:\\d\\d'
const LOG_LINE = new RegExp(
  `^(?:${[
    `.{0,40}${TIME}[^\\t\\n]{0,40}?[ \\[=]${LEVEL}[ \\]:]`,
    `\\[?${LEVEL}[\\] :].{0,30}${TIME}`,
    '(?:\\[INFO\\]|\\[info\\]|INFO:)',
    // JSON Lines, syslog and the journal, glog, a web server's access log, and GitHub's or Azure's runners.
    '\\{.{0,200}"(?:level|severity|lvl)": ?',
    `.{0,20}${TIME}\\S* \\S+ \\S+\\[\\d+\\]: `,
    `[IWEF]\\d{4} ${TIME}`,
    '\\S+ \\S+ \\S+ \\[[^\\]\\n]+\\] "[A-Z]+ ',
    `.{0,200}T${TIME}\\.\\d{7}Z `,
  ].join('|')})`,
  'gm',
)

/** Every form above holds one of these, and they are far quicker to rule out. */
const MAY_BE_LOG = /\d:\d\d:\d|INFO|info\]|"(?:level|severity|lvl)"/

/** @param {string} sample */
const isMostlyLog = (sample) =>
  MAY_BE_LOG.test(sample) && (sample.match(LOG_LINE)?.length ?? 0) * 2 > sample.split('\n').length - 1

/** A service often starts with a banner, so the middle counts too. @param {import('./sheet.js').Sheet} sheet */
export const isLog = (sheet) =>
  isMostlyLog(sheet.sample(0, SAMPLE_CHARS)) ||
  (sheet.length > SAMPLE_CHARS && isMostlyLog(sheet.sample(sheet.length / 2, SAMPLE_CHARS)))
