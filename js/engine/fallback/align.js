const MAX_DEPTH = 3

/** @typedef {{ at: number, from: number, count: number }} Run `count` lines are equal from line `at` of the text and `from` of the source */

/**
 * @param {number[]} text
 * @param {number[]} source
 * @param {number[]} bounds the start and end in the text, then in the source
 */
function anchorsIn(text, source, [start, end, sourceStart, sourceEnd]) {
  /** @type {(lines: number[], from: number, to: number) => Map<number, number>} */
  function onlyPlaces(lines, from, to) {
    const places = new Map()
    for (let at = from; at < to; at++) places.set(lines[at], places.has(lines[at]) ? -1 : at)
    return places
  }
  const inSource = onlyPlaces(source, sourceStart, sourceEnd)
  /** @typedef {{ at: number, from: number, before?: Anchor }} Anchor */
  /** @type {Anchor[]} */
  const ends = []
  for (const [line, at] of onlyPlaces(text, start, end)) {
    const from = inSource.get(line) ?? -1
    if (at < 0 || from < 0) continue
    let [low, high] = [0, ends.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (ends[middle].from < from) low = middle + 1
      else high = middle
    }
    ends[low] = { at, from, before: low > 0 ? ends[low - 1] : undefined }
  }
  const chain = []
  for (let anchor = ends.at(-1); anchor; anchor = anchor.before) chain.push(anchor)
  return chain.reverse()
}

/** @type {(text: number[], source: number[]) => Run[]} */
function alignPair(text, source) {
  /** @type {Run[]} */
  const runs = []
  /** @type {(at: number, from: number, count: number) => void} */
  function push(at, from, count) {
    const last = runs.at(-1)
    if (last && last.at + last.count === at && last.from + last.count === from) last.count += count
    else if (count > 0) runs.push({ at, from, count })
  }
  /** @type {(bounds: number[], depth: number) => void} */
  function align(bounds, depth) {
    let [at, textEnd, from, sourceEnd] = bounds
    if (at === textEnd || from === sourceEnd) return
    const anchors = depth < MAX_DEPTH ? anchorsIn(text, source, bounds) : []
    for (const [index, end] of [...anchors, { at: textEnd, from: sourceEnd }].entries()) {
      const most = Math.min(end.at - at, end.from - from)
      let [head, tail] = [0, 0]
      while (head < most && text[at + head] === source[from + head]) head++
      while (tail < most && text[end.at - 1 - tail] === source[end.from - 1 - tail]) tail++
      if (index === 0 && anchors.length > 0) head = Math.min(head, most - tail)
      else tail = Math.min(tail, most - head)
      push(at, from, head)
      if (anchors.length > 0 || head + tail > 0)
        align([at + head, end.at - tail, from + head, end.from - tail], depth + 1)
      push(end.at - tail, end.from - tail, tail + Number(index < anchors.length))
      at = end.at + 1
      from = end.from + 1
    }
  }
  align([0, text.length, 0, source.length], 0)
  return runs
}

/**
 * For each source, the lines that the text shares with it, in order on both sides.
 * @type {(text: string, sources: string[]) => Run[][]}
 */
export function alignLines(text, sources) {
  /** @type {Map<string, number>} */
  const numbers = new Map()
  const lines = text.split('\n').map((line) => numbers.get(line) ?? numbers.set(line, numbers.size).size - 1)
  const numbered = (/** @type {string} */ source) => source.split('\n').map((line) => numbers.get(line) ?? -1)
  return sources.map((source) => alignPair(lines, numbered(source)))
}
