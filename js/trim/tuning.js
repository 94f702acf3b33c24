// Every number of the planner that was tuned, with what it buys. Sizes are characters; shares are of a cut's budget.

/** A result no longer than this is screened for noise before it is planned; most hold none. */
export const SHORT_CHARS = 2000
/** A longer stream gets only a head and a tail, which bounds the time that one result can take. */
export const MAX_READ_CHARS = 32_000_000

// Telling a run from data.

/** Rules must know this share of a stream. Less, and a script that prints a table after a compiler's line is a run. */
export const KNOWN_SHARE = 0.25
/** A verdict within so many lines of the end shows a failure that a pipe or an `echo` hid from the exit code. */
export const CLOSING_LINES = 5
/** The format of a log or a listing is judged on this much of it. */
export const SAMPLE_CHARS = 3000
/** So many lines may stand before or after JSON. */
export const LINES_BESIDE_JSON = 5

// What a change must save.

/** Beyond its banner: each change is a file written, and a thing for the model to wonder about. */
export const MIN_SAVING = 400
/** A shorter gap saves no tokens, since a marker is denser than the lines it replaces. */
export const MIN_GAP_CHARS = 100
/** Set aside for each gap: its range and a count of errors. A marker says more where others say less. */
export const MARKER_CHARS = 44
/** Saying shared prefixes once changes a familiar format, so it has to save this much, and this share. */
export const MIN_GROUPING = { chars: 400, share: 0.05 }
/** Shared prefixes and git's headers are never taken to shrink a text by more than this factor. */
export const MAX_TIDYING = 20

// Folds.

export const SKIPS_SHOWN = 5
export const MIN_NOTICES = 4
/** A run of notices names its packages up to this size. */
export const NOTICE_NAMES_CHARS = 2500
/** Of a table of build products, the largest come last. */
export const LAST_ROWS = 5
export const MIN_FRAMES = 6
/** Up to this many copies of a diagnostic all stay, since an index of them would be no shorter. */
export const FEW_COPIES = 3
/** Messages that differ only in numbers fold to this many and the last, once they take this share. */
export const VARIANTS = { shown: 3, errorShare: 0.5, otherShare: 0.125 }
/** A failure's report is taken to end after this many lines, or at a run of this many repeats, which is chatter. */
export const REPORT = { lines: 60, chatterLines: 12 }
/** After so many repeats, the last says where the run had got to. */
export const LONG_RUN_LINES = 8

// Cuts.

/** Once markers take this share, only the first message of a sort starts another stretch. */
export const MARKERS_SHARE = 0.085
/** A gap no longer than this is shown, to make one stretch of two. */
export const BRIDGE_CHARS = 200
/** An over-long line is shortened to no less than this. */
export const MIN_LINE_CHARS = 700
/** Of a shortened line: the share that its start gets, and what is shown around an error in its middle. */
export const LONG_LINE = { headShare: 0.6, errorChars: 300 }
/** What a failed run keeps of its end, and the least of that for a stream that is not the last. */
export const FAILED_END = { chars: 3000, otherStreamChars: 1000 }
/** What data and views spend on errors and odd rows, which break their stretches. */
export const BETWEEN_ENDS = { dataShare: 0.8, viewShare: 0.1 }
/** In a view that has more errors than this, error words are just words. */
export const MAX_ERRORS_IN_VIEW = 12
/** A view is read from the top. */
export const VIEW_HEAD_SHARE = 0.8
/** A file of a diff or a commit gets this much, or is only named. */
export const MIN_SECTION_CHARS = 500
/** The most that naming the files or commits in a gap may take. */
export const NAMES_SHARE = 0.5
/** A message is quoted up to this size in an index. */
export const QUOTE_CHARS = 300
/** An index of diagnostics may take this share of what the first failures leave, and failing tests' names this much. */
export const INDEX = { share: 0.9, namesShare: 0.3 }
