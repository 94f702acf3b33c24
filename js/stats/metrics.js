// Hands one content-free event for each tool result to the user's callback, or to the logger.

/**
 * @typedef {object} MetricsEvent
 * @property {string} reducer
 * @property {number} originalChars
 * @property {number} outputChars
 * @property {boolean} semanticReduced
 * @property {boolean} structuredSummary
 * @property {boolean} mechanicalTrimmed
 * @property {number} omittedChars
 * @property {number} omittedLines
 * @property {string} spillover what became of the original
 * @property {string} cleanup what became of the store's sweep
 * @property {number} cleanupDeleted
 */

/** Only these are copied, so a caller may pass an object that also holds the text. */
const FIELDS = /** @type {const} */ ([
  'reducer',
  'originalChars',
  'outputChars',
  'semanticReduced',
  'structuredSummary',
  'mechanicalTrimmed',
  'omittedChars',
  'omittedLines',
  'spillover',
  'cleanup',
  'cleanupDeleted',
])

/**
 * @param {{ metrics: { enabled: boolean, onEvent?: (event: any) => unknown } }} settings
 * @param {{ info(message: string): void }} logger
 * @param {MetricsEvent} measured
 */
export function emitMetrics({ metrics }, logger, measured) {
  if (!metrics.enabled) return
  const event = Object.fromEntries(FIELDS.map((field) => [field, measured[field]]))
  const deliver = async () =>
    metrics.onEvent ? metrics.onEvent(event) : logger.info(`dsh-pith metrics ${JSON.stringify(event)}`)
  // The user's callback has no say in the result, whether it throws or rejects.
  deliver().catch(() => {})
}
