// The addon, behind the same functions as the fallback.

/** @import { Rule, Segment } from './kinds.js' */

const FIELDS = 9
const WIDE = /[^\0-\xff]/
/** Rust's classes are Unicode's, and JavaScript's are not. */
const ASCII_CLASSES = /** @type {Record<string, string>} */ ({
  '\\d': '[0-9]',
  '\\D': '[^0-9]',
  '\\w': '[0-9A-Za-z_]',
  '\\W': '[^0-9A-Za-z_]',
  '\\s': '[\\s\\uFEFF--\\x85]',
  '\\S': '[\\S\\x85--\\uFEFF]',
  '\\b': '(?-u:\\b)',
})

/**
 * @param {any} addon
 * @returns {typeof import('./fallback/index.js')}
 */
export function nativeEngine(addon) {
  /** @type {WeakMap<Rule[], unknown>} */
  const parsed = new WeakMap()
  /** @param {Rule[]} rules */
  const parse = (rules) =>
    parsed.get(rules) ?? parsed.set(rules, addon.parseRules(JSON.stringify(rules), false)).get(rules)
  return {
    stripAnsi: (text) => addon.stripAnsi(text, WIDE.test(text)),
    clean: (text) => addon.clean(text, WIDE.test(text)),
    lineStarts: (text) => addon.lineStarts(text, WIDE.test(text)),
    isJson: (text) => addon.isJson(text, WIDE.test(text)),
    outline: (text) => addon.outline(text, WIDE.test(text)),
    digest: (data) => addon.digest(typeof data === 'string' ? Buffer.from(data) : data),
    passFeeds: (bytes, most) => addon.passFeeds(bytes, Math.min(most, bytes.length + 1)),
    mayHoldNoise: (text, rules) => addon.mayHoldNoise(text, WIDE.test(text), parse(rules)),
    checkRules: (rules) => void addon.parseRules(JSON.stringify(rules), true),

    scan(text, rules, { open = [], compares = false, cleans = false }) {
      const scanned = addon.scan(text, WIDE.test(text), parse(rules), open, compares, cleans)
      const [starts, kinds, records, rawStarts, redrawnChars] = scanned
      /** @type {Segment[]} */
      const segments = []
      for (let at = 0; at < records.length; at += FIELDS) {
        segments.push({
          kind: records[at],
          rule: records[at + 1],
          line: records[at + 2],
          end: at + FIELDS < records.length ? records[at + FIELDS + 2] : kinds.length,
          surprise: records[at + 3],
          original: records[at + 4],
          template: records[at + 5],
          rank: records[at + 6],
          placeStart: records[at + 7],
          placeEnd: records[at + 8],
        })
      }
      return { starts, rawStarts: rawStarts ?? undefined, redrawnChars, kinds, segments }
    },

    search(buffer, { source, ignoreCase }, limit) {
      const pattern = source.replace(/\\./g, (pair) => ASCII_CLASSES[pair] ?? pair)
      const found = addon.search(buffer, ignoreCase ? `(?i)${pattern}` : pattern, limit)
      const hits = []
      for (let at = 1; at < found.length; at += 3)
        hits.push({ line: found[at], start: found[at + 1], end: found[at + 2] })
      return { total: found[0], hits }
    },

    alignLines(text, sources) {
      const found = addon.alignLines(text, sources)
      /** @type {import('./fallback/align.js').Run[][]} */
      const runs = sources.map(() => [])
      for (let index = 0; index < found.length; index += 4)
        runs[found[index]].push({ at: found[index + 1], from: found[index + 2], count: found[index + 3] })
      return runs
    },

    tryLock(path) {
      const held = addon.tryLock(path)
      return held && (() => addon.unlock(held))
    },
  }
}
