// The Settings page's own wording. The keys under `fields` are the settings that its form offers: each has
// a label, and a hint where the table of keys has none in that language.

/** @import { Key } from '../config/keys.js' */
/** @import { Failure } from '../stats/diagnostics.js' */

/** @param {Failure} failure */
const describe = ({ time, where, name, code, place }) => [time, where, code ?? name, place].filter(Boolean).join(' · ')

const en = {
  intro: 'Keeps tool output from filling the context, and lets the model recall any of it.',
  rebuild: 'Recount',
  rebuilding: 'Counting…',
  settings: 'Settings',
  settingsHint: 'Saved to pith.json in your DSH folder, and used from the next result on.',
  save: 'Save',
  saved: 'Saved.',
  engines: { native: 'Native engine', js: 'JavaScript engine' },
  fallback: (/** @type {string} */ reason) => `The native engine is not in use: ${reason}`,
  failure: (/** @type {Failure} */ failure) => `Last fault: ${describe(failure)}`,
  /** @type {(row: Key, allowed: string) => string} */
  invalid: (_, allowed) => `Must be ${allowed}.`,
  fields: {
    enabled: ['Enabled', 'Trim results as they arrive, and let the model release old ones.'],
    thresholdChars: ['Threshold (characters)'],
    headChars: ['Head (characters)'],
    tailChars: ['Tail (characters)'],
    fileReadChars: [
      'Threshold for files (characters)',
      'For text that the model asked to see, such as a file or a diff.',
    ],
    'semanticReducers.enabled': ['Fold by rules'],
    'structuredOutput.mode': ['JSON'],
    'spillover.enabled': ['Save originals'],
    'archive.minChars': ['Id line from (characters)'],
    'archive.keepTurns': ['Protected requests'],
    'archive.nudge': ['Reminders'],
    'release.when': ['When to release'],
  },
}

/** @type {typeof en} */
const zh = {
  intro: '避免工具输出占满上下文，模型可随时取回其中任何部分。',
  rebuild: '重新统计',
  rebuilding: '统计中…',
  settings: '设置',
  settingsHint: '保存到 DSH 目录下的 pith.json，从下一个结果起生效。',
  save: '保存',
  saved: '已保存。',
  engines: { native: '原生引擎', js: 'JavaScript 引擎' },
  fallback: (reason) => `未使用原生引擎：${reason}`,
  failure: (failure) => `最近一次故障：${describe(failure)}`,
  invalid: ({ type, min = 0 }) => (type === 'count' ? `必须是不小于 ${min} 的整数。` : '该值无效。'),
  fields: {
    enabled: ['启用', '在结果返回时进行精简，并允许模型释放旧结果。'],
    thresholdChars: ['阈值（字符）', '不超过此长度的结果不会被截断；截断后的结果也不超过它。'],
    headChars: ['开头（字符）', '截断时最多保留的开头长度。'],
    tailChars: ['结尾（字符）', '截断时最多保留的结尾长度。'],
    fileReadChars: ['文件阈值（字符）', '用于模型主动查看的文本，例如文件或 diff。'],
    'semanticReducers.enabled': ['按规则折叠', '按产生输出的工具的规则折叠输出。'],
    'structuredOutput.mode': ['JSON', '原样保留（preserve）、超过阈值时摘要（summary），或按普通文本处理（off）。'],
    'spillover.enabled': ['保存原文', '保存被精简结果的原文。'],
    'archive.minChars': ['编号行下限（字符）', '达到此长度的结果才会带上编号行。'],
    'archive.keepTurns': ['受保护的请求数', '最近这么多次请求的结果不能归档。'],
    'archive.nudge': ['提醒', '在划算时提醒模型释放旧结果。'],
    'release.when': ['释放时机', '等收益抵得上提示缓存的损失（payback），或立即释放（now）。'],
  },
}

export const PAGE_WORDS = { en, zh }
