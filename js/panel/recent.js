// The latest sessions as the page shows them: a chart of one, and the changed results of all.
import { change, named, number } from '../stats/present.js'
import { WORDS } from '../stats/words.js'
import { PAGE_WORDS } from './words.js'

/** @import { ChangedResult } from '../host/outlines.js' */
/** @import { RecentSession, RecentSessions } from '../host/recent-sessions.js' */
/** @typedef {keyof typeof WORDS} Language */
/** @typedef {ReturnType<typeof buildRecent>} Recent */

const MAX_ROWS = 100
const MAX_POINTS = 300
const SHORT_ID_CHARS = 16

/** @param {RecentSession} session */
const titleOf = ({ title, id }) => title || id.slice(0, SHORT_ID_CHARS)

/** The lines are in percent of the plot, from its top left. @param {RecentSession} session @param {Language} language */
function chartOf({ id, points, report: { net } }, language) {
  const words = PAGE_WORDS[language].chart
  const peak = points.reduce((most, point) => Math.max(most, ...point), 1)
  const step = 10 ** Math.floor(Math.log10(peak))
  const top = Math.ceil(peak / step) * step
  const drawn = Math.max(2, Math.min(MAX_POINTS, points.length))
  const shares = Array.from({ length: drawn }, (_, index) => index / (drawn - 1))
  const lines = /** @type {const} */ (['ours', 'stock']).map((name, column) => {
    const heightAt = (/** @type {number} */ share) => points[Math.round(share * (points.length - 1))][column] / top
    const path = shares.map((share) => `${(100 * share).toFixed(2)},${(100 - 100 * heightAt(share)).toFixed(2)}`)
    return { name, label: words[name], latest: words.tokens(number(points[points.length - 1][column])), path }
  })
  return {
    session: id,
    lines,
    top: words.tokens(number(top)),
    ends: [1, points.length].map((request) => words.request(number(request))),
    caption: words.caption(number(net.savedTokens), change(net.costChange)),
  }
}

/** @param {ChangedResult} result @param {Language} language */
export function describeResult(result, language) {
  const words = PAGE_WORDS[language].results
  const { id, seq, time, tool, subject, treatment, reason = '' } = result
  return {
    ...{ id, seq, time, tool, subject },
    sizes: words.sizes(number(result.originalChars), number(result.chars)),
    family: named(WORDS[language].families.names, result.family),
    treatment: treatment && named(words.treatments, treatment) + words.because + named(words.reasons, reason),
    flags: [...(result.isRecalled ? [words.recalled] : []), ...(result.isReleased ? [words.released] : [])],
  }
}

/** @param {RecentSessions} recent @param {unknown} chosen the one to chart @param {Language} language */
export function buildRecent({ sessions, isLoading }, chosen, language) {
  const chartable = sessions.filter(({ points }) => points.length > 0)
  const charted = chartable.find(({ id }) => id === chosen) ?? chartable[0]
  const latest = sessions
    .flatMap((session) => session.results.map((result) => ({ session, result })))
    .sort((a, b) => b.result.time - a.result.time)
    .slice(0, MAX_ROWS)
  return {
    isLoading,
    sessions: chartable.map((session) => ({ id: session.id, title: titleOf(session), activeAt: session.activeAt })),
    chart: charted && chartOf(charted, language),
    results: latest.map(({ session, result }) => ({
      ...describeResult(result, language),
      session: session.id,
      sessionTitle: titleOf(session),
    })),
  }
}
