// A result's content blocks, read and rewritten as one text.

/** @typedef {{ type: string, text: string }} Block only a text block has `text` */

/** What a tool of ours tells the host of its output. */
export const TEXT_OUTPUT = {
  schema: { type: 'string' },
  render: (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: 'text', text }],
}

/** @param {Block} block */
export const isText = (block) => block.type === 'text'

/** @param {Block[]} blocks */
export const textOf = (blocks) => blocks.reduce((text, block) => (isText(block) ? text + block.text : text), '')

/** @type {(blocks: Block[], change: (text: string) => string) => Block[]} */
export const mapText = (blocks, change) =>
  blocks.map((block) => (isText(block) ? { ...block, text: change(block.text) } : block))

/**
 * The text takes the first text block's place; other kinds of block keep their order.
 * @type {(blocks: Block[], text: string) => Block[]}
 */
export function withText(blocks, text) {
  const first = blocks.findIndex(isText)
  return blocks.flatMap((block, index) => (index === first ? { ...block, text } : isText(block) ? [] : block))
}
