// Reads results as a model would.

/** The id that a trimmed result's banner offers. */
export const idIn = (text) =>
  /\b[0-9a-f]{8,}\b/.exec(/tool output trimmed.*/.exec(text)[0].replace(/saved to \S+/, ''))[0]
export const pathIn = (text) => /saved to (\S+\.txt)/.exec(text)[1]
export const withoutIdLine = (text) => text.replace(/^\[#[0-9a-f]+\]\n/m, '')
/** A page of `context_recall`, without its heading. */
export const bodyOf = (page) => page.slice(page.indexOf('\n') + 1)
