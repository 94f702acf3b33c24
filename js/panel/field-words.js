// The settings that the page offers, in its order: each has a label, a hint, and a name for each of its choices.

/** @import { Sentence } from '../stats/words.js' */

const en = {
  on: 'on',
  off: 'off',
  /** @type {Sentence} */
  byDefault: (value) => `Default: ${value}`,
  /** @type {Sentence} */
  byProfile: (value) => `From the profile: ${value}`,
  /** @type {Sentence} */
  invalid: (label, least) => `${label}: enter a whole number of ${least} or more, in digits.`,
  tinyThreshold: 'This is probably a mistake: so low a threshold leaves no room even for errors.',
  /** @type {Sentence} */
  overThreshold: (ends, threshold) =>
    `Head and tail come to ${ends}, over the threshold of ${threshold}. A cut result still fits the threshold, so it keeps less of them.`,
  fields: {
    enabled: ['Enabled', 'Trim results as they arrive, and release old ones. Recall works either way.'],
    thresholdChars: [
      'Threshold (characters)',
      'A longer build, test or log is cut to this size. Once you set it, even to the default, it also cuts scripts’ output and web pages.',
    ],
    headChars: [
      'Head (characters)',
      'How much of its start a cut result keeps. Spare room adds to it, unless you set it.',
    ],
    tailChars: [
      'Tail (characters)',
      'How much of its end a cut result keeps. Spare room adds to it, unless you set it.',
    ],
    fileReadChars: [
      'Threshold for files (characters)',
      'Files, diffs and searches arrive whole up to this size. So do scripts’ output and web pages, unless the threshold is set.',
    ],
    'semanticReducers.enabled': [
      'Fold noise',
      'Fold passing tests, progress and the like, from tools that Pith knows.',
    ],
    'structuredOutput.mode': [
      'JSON',
      'What happens to long JSON.',
      { preserve: 'Keep whole', summary: 'Summarise', off: 'Cut like text' },
    ],
    'repeats.enabled': ['Say it once', 'Point to text that is already in the context, instead of sending it again.'],
    'repeats.reads': ['Shorten files read again', 'Send only what has changed since the model last read the file.'],
    'repeats.reachTokens': ['Reach (tokens)', 'How far back in the context the earlier text may be.'],
    readNumberEvery: [
      'Number every Nth line of a read',
      '10 saves about a sixth of a read. The risk: the model must count to name a line, and may miscount. No live model has been measured with it.',
    ],
    'spillover.enabled': [
      'Save originals',
      'Keep each original so that the model can recall it and you can open it. When this is off, trimmed text is gone for good.',
    ],
    'release.auto': [
      'Release old results unasked',
      'Replaces them with stubs that can be recalled. “Whenever it pays” saves far more. The risk: the model loses text that it still needs, and must recall or reread it.',
      { pressure: 'Before DSH compacts', payback: 'Whenever it pays', off: 'Never' },
    ],
    'release.when': [
      'When the model asks to release',
      'A release breaks the prompt cache from that point on.',
      { payback: 'Wait until it pays', now: 'At once' },
    ],
    'archive.nudge': ['Reminders', 'Remind the model to release results when that would pay.'],
    'archive.keepTurns': ['Protected requests', 'Results of this many latest requests are not released.'],
    'archive.minChars': [
      'Id line from (characters)',
      'A result this long starts with a line such as [#a1b2c3d4], by which the model can release it.',
    ],
  },
}

/** @type {typeof en} */
const zh = {
  on: '开',
  off: '关',
  byDefault: (value) => `默认：${value}`,
  byProfile: (value) => `来自 profile：${value}`,
  invalid: (label, least) => `${label}：请用数字输入不小于 ${least} 的整数。`,
  tinyThreshold: '这很可能是误设：阈值过低，连错误信息也放不下。',
  overThreshold: (ends, threshold) =>
    `开头与结尾合计 ${ends}，超过阈值 ${threshold}。截断后的结果仍不超过阈值，因此实际保留的会更少。`,
  fields: {
    enabled: ['启用', '在结果返回时精简，并释放旧结果。关闭后仍可取回。'],
    thresholdChars: [
      '阈值（字符）',
      '更长的构建、测试或日志会被截到此长度。一旦设置（即使与默认值相同），脚本输出和网页也会按它截断。',
    ],
    headChars: ['开头（字符）', '截断时保留的开头长度。未设置时，有余量会多保留；设置后即为上限。'],
    tailChars: ['结尾（字符）', '截断时保留的结尾长度。未设置时，有余量会多保留；设置后即为上限。'],
    fileReadChars: [
      '文件阈值（字符）',
      '不超过此长度的文件、diff 和搜索结果完整保留。未设置阈值时，脚本输出和网页也是如此。',
    ],
    'semanticReducers.enabled': ['折叠噪声', '折叠已知工具输出中通过的测试、进度等内容。'],
    'structuredOutput.mode': [
      'JSON',
      '如何处理较长的 JSON。',
      { preserve: '完整保留', summary: '生成摘要', off: '按文本截断' },
    ],
    'repeats.enabled': ['不重复发送', '上下文中已有的文本只给出位置，不再发送一遍。'],
    'repeats.reads': ['精简重读的文件', '只发送模型上次读取该文件之后的变化。'],
    'repeats.reachTokens': ['回看范围（token）', '较早的文本在上下文中最远可以相隔多少。'],
    readNumberEvery: [
      '读取文件时每 N 行标一次行号',
      '设为 10 约可省下每次读取的六分之一。风险：模型要自己数行号，可能数错。尚未用真实模型测量过。',
    ],
    'spillover.enabled': ['保存原文', '保存原文，供模型取回，也供你查看。关闭后，被精简的内容将永久丢失。'],
    'release.auto': [
      '自动释放旧结果',
      '把旧结果换成可取回的占位说明。“划算就释放”节省得多。风险：模型可能失去仍需要的内容，不得不取回或重读。',
      { pressure: 'DSH 压缩之前', payback: '划算就释放', off: '从不' },
    ],
    'release.when': ['模型要求释放时', '释放会使该位置之后的提示缓存失效。', { payback: '等到划算时', now: '立即' }],
    'archive.nudge': ['提醒', '在划算时提醒模型释放旧结果。'],
    'archive.keepTurns': ['受保护的请求数', '最近这么多次请求的结果不会被释放。'],
    'archive.minChars': ['编号行下限（字符）', '达到此长度的结果以 [#a1b2c3d4] 这样的一行开头，模型凭它来释放该结果。'],
  },
}

export const FIELD_WORDS = { en, zh }
