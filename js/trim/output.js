// A result as the planner takes it, with the host's own lines set apart from what the tool printed.

/**
 * @typedef {object} Stream any part may be empty
 * @property {string} label the host's lines before it, which always stay
 * @property {string} text what the tool printed
 * @property {string} notice the host's lines after it, which always stay
 */

/**
 * @typedef {object} Output
 * @property {string} text all of it: stdout's three parts, stderr's, and then the status
 * @property {Stream} stdout
 * @property {Stream} stderr
 * @property {string} status the host's closing lines
 * @property {boolean} failed the status says that the run failed, or leaves that in doubt
 * @property {boolean} running it is in doubt only because the run has not ended
 */

/**
 * Where a result came from: a command or a tool like one, a web or MCP tool, a program that the model wrote, or a
 * read of a file that reached the model through such a program.
 * @typedef {'command' | 'page' | 'program' | 'file'} Origin
 */

export {}
