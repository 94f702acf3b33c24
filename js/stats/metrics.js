// Hands one content-free event for each tool result to the user's callback, or to the logger.

/** Only these are copied, so a caller may pass an object that also holds the text. */
const FIELDS = /** @type {const} */ ([
  'treatment',
  'reason',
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
 * @param {import('../../lib.js').Settings} settings
 * @param {{ info(message: string): void }} logger
 * @param {import('../../lib.js').MetricsEvent} measured
 */
export function emitMetrics({ metrics }, logger, measured) {
  if (!metrics.enabled) return
  /** @type {any} */
  const event = Object.fromEntries(FIELDS.map((field) => [field, measured[field]]))
  const deliver = async () =>
    metrics.onEvent ? metrics.onEvent(event) : logger.info(`dsh-pith metrics ${JSON.stringify(event)}`)
  // The user's callback has no say in the result, whether it throws or rejects.
  deliver().catch(() => {})
}
