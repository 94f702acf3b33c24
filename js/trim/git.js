// What Git's output loses at any size, with no marker: a diff its `index` lines, and a clean status its line breaks.

const INDEX_LINE =
  /^(diff --(?:git|cc) .*\r?\n(?:(?:old|new|deleted|similarity|dissimilarity|rename|copy) .*\r?\n)*)index [\da-f,]+\.\.[\da-f]+(?: \d+)?\r?\n/gm
const CLEAN_STATUS =
  /^(On branch \S+)\r?\n(?:Your branch is (.+)\.\r?\n(?: {2}\(use .*\r?\n)?\r?\n)?(nothing to commit, working tree clean(?:\r?\n)?)$/

/** @param {string} text */
export const withoutIndexLines = (text) => text.replace(INDEX_LINE, '$1')

/** @param {string} text */
export const condenseStatus = (text) =>
  text.replace(
    CLEAN_STATUS,
    (_, branch, tracking, verdict) => `${branch}${tracking ? `, ${tracking}` : ''}: ${verdict}`,
  )

/** @param {string} text */
export const hasStatusHints = (text) => text.includes('(use "git ')
