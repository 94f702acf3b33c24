// The wording of the Settings page and of `/pith`, apart from the statistics and the form's fields.

/** @import { Failure } from '../stats/diagnostics.js' */
/** @import { Sentence } from '../stats/words.js' */
/** @typedef {typeof en} PageWords */

/** @param {Failure} failure */
const describe = ({ time, where, name, code, place }) => [time, where, code ?? name, place].filter(Boolean).join(' · ')

const en = {
  /** Sent to the browser as they are. */
  labels: {
    intro: 'Keeps tool output from filling the context, and lets the model recall any of it.',
    on: 'On',
    off: 'Off',
    rebuild: 'Recount from the session logs',
    rebuilding: 'Counting…',
    details: 'More figures',
    chart: 'Context of one session',
    session: 'Session',
    recent: 'Recently changed results',
    recentHint: 'From the latest sessions. Open one to compare it with its original.',
    noneChanged: 'No result has been changed in the latest sessions.',
    more: 'Show more',
    loading: 'Loading…',
    seen: 'What the model saw',
    original: 'Original',
    hidden: 'Left out',
    nextGap: 'Next gap',
    close: 'Close',
    search: 'Search the original',
    noMatch: 'No match',
    previousMatch: 'Previous match',
    nextMatch: 'Next match',
    goToLine: 'Go to line',
    firstPage: 'Start',
    previousPage: 'Earlier',
    nextPage: 'Later',
    lastPage: 'End',
    settings: 'Settings',
    settingsHint:
      'Switches and choices apply at once, and numbers when you save. Only what you change is written to pith.json.',
    save: 'Save',
    saved: 'Saved.',
    unsaved: 'Not saved yet.',
    reset: 'Reset',
  },
  engines: { native: 'Native engine', js: 'JavaScript engine' },
  notices: {
    off: 'Off: Pith is changing no results. Tick Enabled in its settings to turn it on.',
    /** @type {Sentence} */
    fallback: (reason) => `The native engine is not in use: ${reason}`,
    failure: (/** @type {Failure} */ failure) => `Last fault: ${describe(failure)}`,
    /** @type {Record<string, string>} */
    unavailable: {
      release: 'Old results cannot be released: ',
      history: 'Earlier results of a session cannot be read: ',
      totals: 'Stored sessions cannot be counted or listed: ',
    },
    /** @type {Sentence} */
    mistake: (path, line, column) => `${path} is not valid JSON: there is a mistake at line ${line}, column ${column}.`,
    /** @type {Sentence} */
    comma: (path, line, column) => `${path} is not valid JSON: remove the comma at line ${line}, column ${column}.`,
    keepsProfile: 'Until it is mended none of it counts, and the profile’s settings and the defaults are in force:',
    keepsLastGood: 'Until it is mended, its last good version is in force:',
    isOn: 'Pith is on.',
    isOff: 'Pith is off.',
  },
  chart: {
    ours: 'With Pith',
    stock: 'Stock DSH, estimated',
    /** @type {Sentence} */
    tokens: (count) => `${count} tokens`,
    /** @type {Sentence} */
    request: (count) => `Request ${count}`,
    /** @type {Sentence} */
    caption: (tokens, cost) => `This session: ${tokens} tokens kept out of context, estimated cost ${cost}.`,
  },
  results: {
    /** @type {Sentence} */
    sizes: (before, after) => `${before} → ${after} characters`,
    recalled: 'Recalled',
    released: 'Released later',
    /** @type {Record<import('../../lib.js').Treatment, string>} */
    treatments: { run: 'Treated as a run', view: 'Treated as text to read', data: 'Treated as data' },
    because: ': ',
    /** @type {Record<import('../../lib.js').Reason, string>} */
    reasons: {
      rules: 'its lines come from a known tool',
      diagnostics: 'it holds errors or warnings',
      log: 'it reads like a log',
      failed: 'the command failed',
      file: 'a file',
      diff: 'a diff',
      search: 'a search',
      listing: 'a listing',
      history: 'version history',
      help: 'help or a manual',
      'dry-run': 'a dry run',
      query: 'the answer to a query',
      json: 'it is JSON',
      page: 'a web page or an MCP result',
      program: 'what a program printed',
      plain: 'nothing marks it as a build, test or log',
    },
  },
  original: {
    /** @type {Sentence} */
    lines: (first, last, total) => `Lines ${first}–${last} of ${total}`,
    unmarked:
      'This result is from before hidden lines were recorded; the markers in what the model saw give their numbers.',
    expired: 'The original has expired: the store’s limits or “dsh-pith clean” removed it.',
    unsaved:
      'No original was saved. Either only escape codes, boilerplate or line numbers were removed, or saving was off or failed.',
    /** @type {Sentence} */
    elsewhere: (locator) => `The original is in the host’s store, at ${locator}`,
    unknown: 'No result of this session has that id.',
    unlisted: 'This result is no longer among the recent ones.',
  },
  command: {
    usage: 'Use /pith for this session’s figures, /pith ID for an original, or /pith ID 120-180 for some of its lines.',
    latest: 'Latest changed results (/pith ID prints an original)',
    /** @type {Sentence} */
    extent: (last) => `The original ends at line ${last}.`,
    /** @type {Sentence} */
    goOn: (id, line) => `Go on with /pith ${id} ${line}-`,
    /** @type {Sentence} */
    longLine: (id) => `This line goes on. Open it in Settings → Pith, or run: dsh-pith show ${id}`,
  },
}

/** @type {PageWords} */
const zh = {
  labels: {
    intro: '避免工具输出占满上下文，模型可随时取回其中任何部分。',
    on: '已开启',
    off: '已关闭',
    rebuild: '从会话日志重新统计',
    rebuilding: '统计中…',
    details: '更多数据',
    chart: '单个会话的上下文',
    session: '会话',
    recent: '最近改动的结果',
    recentHint: '来自最近的会话。点开即可与原文对照。',
    noneChanged: '最近的会话中没有结果被改动。',
    more: '显示更多',
    loading: '加载中…',
    seen: '模型看到的内容',
    original: '原文',
    hidden: '已省略',
    nextGap: '下一处省略',
    close: '关闭',
    search: '搜索原文',
    noMatch: '无匹配',
    previousMatch: '上一个匹配',
    nextMatch: '下一个匹配',
    goToLine: '跳转到行',
    firstPage: '开头',
    previousPage: '上一页',
    nextPage: '下一页',
    lastPage: '结尾',
    settings: '设置',
    settingsHint: '开关和选项立即生效，数字在保存后生效。只有你改过的项才会写入 pith.json。',
    save: '保存',
    saved: '已保存。',
    unsaved: '尚未保存。',
    reset: '重置',
  },
  engines: { native: '原生引擎', js: 'JavaScript 引擎' },
  notices: {
    off: '已关闭：Pith 目前不改动任何结果。在其设置中勾选“启用”即可开启。',
    fallback: (reason) => `未使用原生引擎：${reason}`,
    failure: (failure) => `最近一次故障：${describe(failure)}`,
    unavailable: {
      release: '无法释放旧结果：',
      history: '无法读取会话中较早的结果：',
      totals: '无法统计或列出已保存的会话：',
    },
    mistake: (path, line, column) => `${path} 不是有效的 JSON：第 ${line} 行第 ${column} 列有误。`,
    comma: (path, line, column) => `${path} 不是有效的 JSON：请删除第 ${line} 行第 ${column} 列的逗号。`,
    keepsProfile: '修正之前整个文件都不生效，当前使用 profile 中的设置和默认值：',
    keepsLastGood: '修正之前，沿用该文件上一个有效的版本：',
    isOn: 'Pith 已开启。',
    isOff: 'Pith 已关闭。',
  },
  chart: {
    ours: '使用 Pith',
    stock: '原版 DSH（估算）',
    tokens: (count) => `${count} token`,
    request: (count) => `第 ${count} 次请求`,
    caption: (tokens, cost) => `该会话：${tokens} 个 token 未进入上下文，估算费用 ${cost}。`,
  },
  results: {
    sizes: (before, after) => `${before} → ${after} 字符`,
    recalled: '被取回',
    released: '之后已释放',
    treatments: { run: '按运行输出处理', view: '按待阅读的文本处理', data: '按数据处理' },
    because: '：',
    reasons: {
      rules: '输出来自已知的工具',
      diagnostics: '含有错误或警告',
      log: '内容像日志',
      failed: '命令失败',
      file: '文件',
      diff: 'diff',
      search: '搜索结果',
      listing: '列表',
      history: '版本历史',
      help: '帮助或手册',
      'dry-run': '试运行',
      query: '查询结果',
      json: '内容是 JSON',
      page: '网页或 MCP 结果',
      program: '程序打印的内容',
      plain: '看不出是构建、测试或日志',
    },
  },
  original: {
    lines: (first, last, total) => `第 ${first}–${last} 行，共 ${total} 行`,
    unmarked: '该结果产生时尚未记录隐藏的行；行号见“模型看到的内容”中的标记。',
    expired: '原文已过期：因存储限额或“dsh-pith clean”而被删除。',
    unsaved: '没有保存原文：只去掉了转义码、固定提示语或行号，或当时保存已关闭或失败。',
    elsewhere: (locator) => `原文在宿主的存储中：${locator}`,
    unknown: '本会话没有该编号的结果。',
    unlisted: '该结果已不在最近的列表中。',
  },
  command: {
    usage: '/pith 显示本会话的统计，/pith ID 显示原文，/pith ID 120-180 显示其中几行。',
    latest: '最近改动的结果（用 /pith ID 查看原文）',
    extent: (last) => `原文到第 ${last} 行为止。`,
    goOn: (id, line) => `继续查看：/pith ${id} ${line}-`,
    longLine: (id) => `该行未显示完。请在“设置 → Pith”中打开，或运行：dsh-pith show ${id}`,
  },
}

export const PAGE_WORDS = { en, zh }
