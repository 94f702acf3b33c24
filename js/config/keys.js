// The one table of settings. Defaults, validation, the panel's form and the manual's table all come from it.

/**
 * @typedef {object} Key
 * @property {string} key dotted path
 * @property {'boolean'|'count'|'number'|'choice'|'names'|'paths'|'path'|'template'|'overrides'|'function'} type
 * @property {unknown} default
 * @property {string} about
 * @property {string[]} [choices]
 * @property {number} [min] 0 unless given
 * @property {number} [max]
 */

/** @type {(key: string, type: Key['type'], value: unknown, about: string, limits?: Partial<Key>) => Key} */
const row = (key, type, value, about, limits) => ({ key, type, default: value, about, ...limits })

// biome-ignore format: one row a line
/** @type {readonly Key[]} */
export const KEYS = [
  row('enabled', 'boolean', true, 'Trim results as they arrive.'),
  row('stripAnsi', 'boolean', true, 'Remove escape codes and redrawn progress lines.'),
  row('thresholdChars', 'count', 10_000, 'The size that a long run is cut to. Once set, it also limits the output of scripts and pages.'),
  row('headChars', 'count', 1500, 'How much of the start a cut keeps. Once set, it is a ceiling.'),
  row('tailChars', 'count', 5000, 'How much of the end a cut keeps. Once set, it is a ceiling.'),
  row('fileReadChars', 'count', 30_000, 'Views (`cat`, a diff, a search) and data (a script\'s output, a page) pass whole up to this size.'),
  row('excludeTools', 'names', ['read', 'read_image'], 'Tools that are never trimmed, besides the protected ones.'),
  row('overrides', 'overrides', {}, 'By exact tool name: `enabled`, `stripAnsi`, `thresholdChars`, `headChars`, `tailChars`.'),
  row('semanticReducers.enabled', 'boolean', true, 'Fold output by the rules of the tool that printed it.'),
  row('semanticReducers.git', 'boolean', true, 'Rules for Git.'),
  row('semanticReducers.packageManager', 'boolean', true, 'Rules for package managers.'),
  row('semanticReducers.test', 'boolean', true, 'Rules for test runners.'),
  row('semanticReducers.build', 'boolean', true, 'Rules for builds and compilers.'),
  row('semanticReducers.lint', 'boolean', true, 'Rules for linters and type checkers.'),
  row('semanticReducers.log', 'boolean', true, 'Rules for logs and stack traces.'),
  row('rules', 'paths', [], 'Your own rule files.'),
  row('repeats.enabled', 'boolean', true, 'Do not send again text that is already in the context.'),
  row('repeats.reads', 'boolean', true, 'Shorten a file that is read again to what changed, although `read` is in `excludeTools`.'),
  row('repeats.reachTokens', 'count', 60_000, 'How far back in the context the earlier text may be.'),
  row('readNumberEvery', 'count', 1, 'Keep the number on only every Nth line of a `read`.', { min: 1 }),
  row('structuredOutput.mode', 'choice', 'preserve', 'Pass JSON whole, summarise it above the threshold, or treat it as text.', { choices: ['preserve', 'summary', 'off'] }),
  row('spillover.enabled', 'boolean', true, 'Save the original of a shortened result.'),
  row('spillover.store', 'choice', 'local', 'The store to try first; the other takes over when it fails.', { choices: ['local', 'host'] }),
  row('spillover.directory', 'path', null, 'The local store; `null` is `$DSH_HOME/storages/dsh-pith/originals`.'),
  row('spillover.maxFileBytes', 'count', 20_000_000, 'The largest original that is saved, in either store.', { max: 250_000_000 }),
  row('spillover.maxTotalBytes', 'count', 200_000_000, 'The size of the local store, across sessions.'),
  row('spillover.maxFiles', 'count', 4000, 'The number of files in the local store, across sessions.'),
  row('spillover.ttlMs', 'count', 2_592_000_000, 'How long the local store keeps an original (30 days).', { min: 1 }),
  row('spillover.onSemanticReduction', 'boolean', true, 'Save also when rules folded a result that needed no cut.'),
  row('metrics.enabled', 'boolean', false, 'Emit one content-free event a result.'),
  row('metrics.onEvent', 'function', undefined, 'For programs: receives those events in place of the Cordis logger.'),
  row('archive.enabled', 'boolean', true, 'Offer `context_archive`.'),
  row('archive.annotate', 'boolean', true, 'Start large results with an id line.'),
  row('archive.minChars', 'count', 2000, 'The smallest result that gets an id line.'),
  row('archive.maxAnnotated', 'count', 200, 'The most live results with an id line; 0 is no cap.'),
  row('archive.keepTurns', 'count', 3, 'Results of this many latest requests cannot be archived.'),
  row('archive.nudge', 'boolean', true, 'Remind the model to release results when that would pay back.'),
  row('archive.noticeChars', 'count', 500_000, 'The size of live results above which it asks for an archive; 0 is never.'),
  row('archive.noticeTurns', 'count', 3, 'Requests between archive reminders.'),
  row('checkpoint.enabled', 'boolean', true, 'Offer `context_checkpoint`.'),
  row('checkpoint.thresholdChars', 'count', 1500, 'The smallest result that a checkpoint can cover.'),
  row('checkpoint.excludeTools', 'names', [], 'Tools whose results a checkpoint cannot cover.'),
  row('checkpoint.summaryTemplate', 'template', '[released by checkpoint {{checkpoint}}]\n{{index}}', 'The text that replaces a covered result.'),
  row('checkpoint.watermarkChars', 'count', 24_000, 'The size of candidates above which the reminder asks for a checkpoint.'),
  row('checkpoint.recentProtectionRequests', 'count', 2, 'Requests that must follow the first reading of a result before it is covered.'),
  row('checkpoint.reminderIntervalRequests', 'count', 6, 'Requests between checkpoint reminders.'),
  row('checkpoint.minNetReductionChars', 'count', 4000, 'A checkpoint that saves less is refused.'),
  row('checkpoint.minTailContributionChars', 'count', 1000, 'Leading items that save less stay in place.'),
  row('release.when', 'choice', 'payback', 'Rewrite history when it pays for the broken prompt cache, or at once.', { choices: ['payback', 'now'] }),
  row('release.auto', 'choice', 'pressure', 'Release old results unasked: just before the host would compact, also whenever it pays back, or never.', { choices: ['pressure', 'payback', 'off'] }),
  row('release.missToHitPrice', 'number', 50, 'The price of a cache-miss token, in cache-hit tokens.', { min: 1 }),
  row('release.paybackRequests', 'count', 50, 'A rewrite must pay back within this many requests, or half of those made so far if that is fewer.'),
  row('release.pressure', 'number', 0.5, 'The share of the context window above which the queue is released regardless.', { max: 1 }),
]
