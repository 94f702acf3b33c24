// Prints sections as plain text with aligned columns, for the terminal and the chat.

/** @import { Section } from './present.js' */

/** A tool's name comes from outside, and must not move the cursor or start a line. @param {string} text */
export const printable = (text) => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '\ufffd')

const WIDE = /[\p{sc=Han}\u3000-\u303f\uff01-\uff60]/gu
/** In a fixed-width font, Chinese takes two cells a character. @param {string} text */
const widthOf = (text) => text.length + (text.match(WIDE)?.length ?? 0)

/** The first column is set left and the others right. @param {string[][]} rows */
function aligned(rows) {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((cells) => widthOf(cells[column]))))
  /** @type {(cell: string, column: number) => string} */
  function padded(cell, column) {
    const padding = ' '.repeat(widths[column] - widthOf(cell))
    return column === 0 ? cell + padding : padding + cell
  }
  return rows.map((cells) => cells.map(padded).join('  '))
}

/** @param {Section} section */
function sectionText({ headline, title, scope, hint, figures = [], table, notes = [] }) {
  const rows = table?.rows.length ? [table.columns, ...table.rows.map(({ cells }) => cells)] : []
  const gap = figures.length > 0 && rows.length > 0 ? [''] : []
  const body = [...(hint ? [hint] : []), ...aligned(figures), ...gap, ...aligned(rows), ...notes]
  const heading = [headline, title, scope && `· ${scope}`].filter(Boolean).join(' ')
  return [heading, ...body.map((line) => line && `  ${printable(line)}`)].join('\n')
}

/** @param {Section[]} sections */
export const toText = (sections) => sections.map(sectionText).join('\n\n')
