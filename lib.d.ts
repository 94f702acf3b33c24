/** What one tool may set for itself. */
export interface ToolOverride {
  enabled?: boolean
  stripAnsi?: boolean
  thresholdChars?: number
  headChars?: number
  tailChars?: number
}

/** The rule family or step that shaped a result. */
export type Reducer =
  | 'test'
  | 'git'
  | 'packageManager'
  | 'build'
  | 'lint'
  | 'log'
  | 'grouped'
  | 'repeat'
  | 'reread'
  | 'numbers'
  | 'json'
  | 'cut'
  | 'clean'
  | 'none'

/** A build, test or log; text that the command asked to see; or anything else. */
export type Treatment = 'run' | 'view' | 'data'

/** Why a result got its treatment. docs/trimming.md describes each. */
export type Reason =
  // A run.
  | 'rules'
  | 'diagnostics'
  | 'log'
  | 'failed'
  // A view.
  | 'file'
  | 'diff'
  | 'search'
  | 'listing'
  | 'history'
  | 'help'
  | 'dry-run'
  | 'query'
  // Data.
  | 'json'
  | 'page'
  | 'program'
  | 'plain'

/** What was done to one result. Sizes are UTF-16 code units. */
export interface Reduction {
  treatment: Treatment
  reason: Reason
  reducer: Reducer
  semanticReduced: boolean
  structuredSummary: boolean
  mechanicalTrimmed: boolean
  omittedChars: number
  omittedLines: number
}

/** Holds no output, command or path. */
export interface MetricsEvent extends Reduction {
  originalChars: number
  outputChars: number
  /** Where the original went. */
  spillover: 'local' | 'host' | 'failed' | 'none'
  /** Whether saving it started a sweep of the local store. */
  cleanup: boolean
  cleanupDeleted: number
}

/** Every setting, with its default filled in. docs/configuration.md describes each. */
export interface Settings {
  enabled: boolean
  stripAnsi: boolean
  thresholdChars: number
  headChars: number
  tailChars: number
  fileReadChars: number
  excludeTools: readonly string[]
  overrides: Record<string, ToolOverride>
  semanticReducers: Record<'enabled' | 'git' | 'packageManager' | 'test' | 'build' | 'lint' | 'log', boolean>
  rules: readonly string[]
  repeats: { enabled: boolean; reads: boolean; reachTokens: number }
  readNumberEvery: number
  structuredOutput: { mode: 'preserve' | 'summary' | 'off' }
  spillover: {
    enabled: boolean
    store: 'local' | 'host'
    directory: string | null
    maxFileBytes: number
    maxTotalBytes: number
    maxFiles: number
    ttlMs: number
    onSemanticReduction: boolean
  }
  metrics: { enabled: boolean; onEvent?: (event: MetricsEvent) => unknown }
  archive: {
    enabled: boolean
    annotate: boolean
    minChars: number
    maxAnnotated: number
    keepTurns: number
    nudge: boolean
    noticeChars: number
    noticeTurns: number
  }
  checkpoint: {
    enabled: boolean
    thresholdChars: number
    excludeTools: readonly string[]
    summaryTemplate: string
    watermarkChars: number
    recentProtectionRequests: number
    reminderIntervalRequests: number
    minNetReductionChars: number
    minTailContributionChars: number
  }
  release: {
    when: 'payback' | 'now'
    auto: 'pressure' | 'payback' | 'off'
    missToHitPrice: number
    paybackRequests: number
    pressure: number
  }
}

/** Any part of the settings: a profile's row, or pith.json. */
export type Config = {
  [Key in keyof Settings]?: Settings[Key] extends boolean | number | readonly string[]
    ? Settings[Key]
    : Partial<Settings[Key]>
}

/** A Standard Schema, through which Cordis checks the row. */
export const Config: {
  readonly '~standard': {
    readonly version: 1
    readonly vendor: string
    readonly validate: (
      value: unknown,
    ) => { value: Config; issues?: undefined } | { issues: readonly { message: string; path: readonly string[] }[] }
  }
}

export const name: string
export const inject: string[]
/** Mounts the plugin on a Cordis context that has the `tools` service. */
export function apply(ctx: object, config?: Config): Promise<void>

export interface TrimOptions {
  /** The tool that produced the text; `bash` unless given. */
  tool?: string
  /** The command line, as a hint for the rules. */
  command?: string
  config?: Config
}

export interface TrimResult extends Reduction {
  text: string
  changed: boolean
}

/** Trims one result, synchronously, saving nothing. Throws on a bad `config`. */
export function trim(text: string, options?: TrimOptions): TrimResult
/** Removes terminal escape sequences; a hyperlink's text stays. */
export function stripAnsi(text: string): string
/** Whether `JSON.parse` would accept the text. */
export function isJson(text: string): boolean
/** The engine in use. Both give the same results. */
export const engine: 'native' | 'js'
