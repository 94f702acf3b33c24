// `dsh-pith trim [FILE] [--command CMD]`: trims a file or standard input.
import { createReadStream } from 'node:fs'
import { parseArgs } from 'node:util'
import { createFilter, MAX_INPUT_BYTES } from './filter.js'

/**
 * The stream's bytes, or undefined as soon as they pass the limit.
 * @param {AsyncIterable<Buffer>} stream
 */
async function readLimited(stream) {
  const chunks = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** @type {(bytes: Buffer, name: string) => string} */
function decode(bytes, name) {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    // A pipe's input cannot be read again.
    process.stdout.write(bytes)
    throw new Error(
      `${name} is not UTF-8, so it was passed on untrimmed; convert it first, as with \`iconv -f UTF-16 -t UTF-8\``,
    )
  }
}

/** @param {string[]} args */
export async function main(args) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { command: { type: 'string' } } })
  if (positionals.length > 1) throw new Error('trim takes one file')
  const [file = '-'] = positionals
  const name = file === '-' ? 'standard input' : file
  const filter = createFilter()
  const bytes = await readLimited(
    file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 1 << 20 }),
  ).catch((error) => {
    throw new Error(`cannot read ${name}: ${error.message}`)
  })
  if (!bytes) throw new Error(`${name} is over ${MAX_INPUT_BYTES / 1e6} MB, the most that trim reads`)
  process.stdout.write(await filter(decode(bytes, name), values.command))
  return 0
}
