// Prints sections as plain text with aligned columns, for the terminal and the chat.

/** @import { Section } from './present.js' */

/** A tool's name comes from outside, and must not move the cursor or start a line. @param {string} text */
const printable = (text) => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '\ufffd')

/** The first column is set left and the others right. @param {string[][]} rows */
function aligned(rows) {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((cells) => cells[column].length)))
  return rows.map((cells) =>
    cells.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('  '),
  )
}

/** @param {Section} section */
function sectionText({ headline, title, hint, figures = [], table, notes = [] }) {
  const rows = table?.rows.length ? [table.columns, ...table.rows.map(({ cells }) => cells)] : []
  const gap = figures.length > 0 && rows.length > 0 ? [''] : []
  const body = [...(hint ? [hint] : []), ...aligned(figures), ...gap, ...aligned(rows), ...notes]
  return [headline ? `${headline} ${title}` : title, ...body.map((line) => line && `  ${printable(line)}`)].join('\n')
}

/** @param {Section[]} sections */
export const toText = (sections) => sections.map(sectionText).join('\n\n')
