// The types that a session's history is made of. No code.

/** @typedef {'archive' | 'checkpoint'} Kind the two ways to release a result */
/** @typedef {{ inputTokens: number, outputTokens: number, cacheReadTokens?: number, cacheWriteTokens?: number }} Usage no token is counted twice */

/**
 * @typedef {object} Placed an event that puts a message into the context
 * @property {number} seq
 * @property {number} tokens
 * @property {{ startSeq: number, endSeq: number } | undefined} replaces
 * @property {any} logged the host's own event, opaque here
 */

/**
 * @typedef {object} ResultFacts
 * @property {string} text as delivered, id line included
 * @property {boolean} textOnly
 * @property {string} status the host's trailing marker lines
 * @property {boolean} failed an error, or a run that did not end well
 * @property {boolean} [running] it is in doubt only because it has not ended
 * @property {boolean} spilled the host kept part of it elsewhere
 * @property {boolean} clipped the shell kept only a stream's tail
 */

/**
 * @typedef {{ type: 'call', seq: number, callId: string, tool: string, argumentsJson: string }} CallEvent
 * @typedef {{ type: 'result', callId: string } & Placed & ResultFacts} ResultEvent
 * @typedef {{ type: 'response', usage?: Usage, completed: boolean } & Placed} ResponseEvent
 * @typedef {CallEvent | ResultEvent | ResponseEvent
 *   | { type: 'message', reminder?: Kind } & Placed
 *   | { type: 'nested', seq: number, tool: string, args: any, text: string }
 *   | { type: 'model', seq: number, provider: string, windowTokens?: number }} HistoryEvent
 */

/**
 * @typedef {object} Message one message of the context; a one-for-one rewrite keeps the object
 * @property {number} seq of the event that now stands there
 * @property {number} index its position, or -1 once compaction has removed it
 * @property {number} tokens
 * @property {any} logged
 * @property {Entry} [entry]
 */

/**
 * @typedef {object} Entry one tool result
 * @property {string} id
 * @property {number} seq of its arrival
 * @property {string} tool '' where its call is not in the log
 * @property {string} argumentsJson
 * @property {number} request how many requests had been answered when it arrived
 * @property {string} body as delivered, less the id line
 * @property {number} chars as delivered
 * @property {number} currentChars as it stands in the context
 * @property {boolean} tagged it has an id line
 * @property {boolean} saved its id names an untrimmed original, not `body`
 * @property {boolean} textOnly
 * @property {boolean} binary it holds a NUL
 * @property {boolean} failed an error, or a run that ended badly
 * @property {boolean} spilled someone else holds part of it
 * @property {boolean} inherited copied by a fork
 * @property {string} status
 * @property {string[]} files the names of those that its call mentions
 * @property {boolean} superseded its lines have been read or written, or its command run, again since
 * @property {'live' | 'altered' | 'released' | 'removed'} state altered and removed are others' doing
 * @property {Message} message
 * @property {any} record its ledger record, if trimming or tagging changed it
 */

/**
 * @typedef {object} Order what is to be done with one result
 * @property {number} request when it asked
 * @property {boolean} now
 * @property {boolean} [auto] our own choice, not the model's
 * @property {number} [keepTurns]
 * @property {string} [note]
 * @property {Checkpoint} [checkpoint] absent for an archive
 * @property {boolean} [inherited] given before this session was forked
 */

/** @typedef {{ id: string, text: string, refs: string[] }} Issue */

/**
 * @typedef {object} Checkpoint
 * @property {string} id
 * @property {{ constraints: string[], unresolved: Issue[] } & Record<string, unknown>} state with what was carried over
 * @property {Set<string>} retained ids
 * @property {number} chars what it adds to the context
 * @property {Map<Entry, string>} covered those it queued, each with its conclusion
 */

/** @typedef {{ kind: Kind, request: number, answered: boolean, message: Message }} Reminder */

/**
 * What one event changed, for statistics.
 * @typedef {{ type: 'result', entry: Entry }
 *   | { type: 'usage', usage: Usage }
 *   | { type: 'released', entry: Entry, by: Kind | 'auto', savedChars: number, stubChars: number, checkpoint?: string }
 *   | { type: 'checkpoint', valid: boolean }
 *   | { type: 'reminder', kind: Kind }
 *   | { type: 'answered', kind: Kind }} Happening
 * @typedef {Happening & { seq: number, inherited: boolean }} Change
 */

export {}
