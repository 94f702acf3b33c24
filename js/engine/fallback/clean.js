const SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
  /\x1b(?:\[(?:[0-?]*[A-HJ-MPSTXmsu]|[0-?]+[dfhlnr])|\]\d[^\x07\x1b\n\r]*(?:\x07|\x1b\\)|[()][B0]|[78=>])/g

/** @param {string} text */
export const stripAnsi = (text) => text.replace(SEQUENCE, '')

/** @param {string} line */
function lastState(line) {
  let shown = line.length - 1
  while (shown > 0 && (line[shown] === ' ' || line[shown] === '\r')) shown--
  const to = line.indexOf('\r', shown)
  return line.slice(shown > 0 ? line.lastIndexOf('\r', shown - 1) + 1 : 0, to < 0 ? line.length : to)
}

/** @param {string} text */
export const collapseRedraws = (text) =>
  text.replace(/[^\n]+/g, (line) => (line.endsWith('\r') ? `${lastState(line.slice(0, -1))}\r` : lastState(line)))
