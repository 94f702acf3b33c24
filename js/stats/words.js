// The wording of the statistics, in the host's two languages.

/** @typedef {typeof en} Words */
/** @typedef {(...values: string[]) => string} Sentence */

const en = {
  empty: {
    title: 'No tool results yet',
    text: 'Once the model has used a tool, this shows how much was kept out of its context, which kinds of output it had to recall, and what waits to be released.',
  },
  /** @type {Sentence} */
  unreadable: (count) => `Session logs that could not be read: ${count}. Their last saved figures are used, if any.`,
  summary: {
    title: 'characters kept out of context',
    /** @type {Sentence} */
    hint: (share, stock) => `${share} of the ${stock} characters of tool output that stock DSH would have sent.`,
    figures: ['Trimmed', 'Released', 'Recalled', 'Results', 'Sessions'],
  },
  families: {
    title: 'By rule family',
    hint: 'Characters saved, less recalls. The recall rate is how often the model had to ask for more.',
    columns: ['Family', 'Results', 'Saved', 'Recall rate'],
    names: {
      test: 'Tests',
      git: 'Git',
      packageManager: 'Packages',
      build: 'Builds',
      lint: 'Lint',
      log: 'Logs',
      json: 'JSON',
      cut: 'Other long output',
      clean: 'Escape codes',
      none: 'Id line only',
    },
    /** @type {Sentence} */
    oftenRecalled: (family) => `${family}: often recalled. Try a higher thresholdChars, or switch its rules off.`,
  },
  tools: { title: 'By tool', columns: ['Tool', 'Changed', 'Released', 'Saved'] },
  buckets: {
    title: 'By size',
    hint: 'An id line costs a few characters, and pays where the model releases enough of the results that carry one.',
    columns: ['Size', 'Seen', 'Tagged', 'Archived', 'Rate', 'Break-even', 'Verdict'],
    verdicts: { pays: 'pays', costs: 'costs', unknown: 'too few' },
    /** @type {Sentence} */
    recommendation: (chars) => `Recommended: id lines from ${chars} characters (archive.minChars).`,
    noRecommendation: 'No recommendation yet: id lines have not been shown to pay at any size.',
  },
  releases: {
    title: 'Release queue',
    figures: [
      'Archived',
      'Checkpoints sent / valid / released',
      'Reminders sent / answered',
      'Recalled after release',
      'Failures',
    ],
    columns: ['Decision', 'Times'],
    reasons: {
      payback: 'Released: it pays for the broken cache',
      'short-tail': 'Released: little to read again',
      pressure: 'Released: the context was filling up',
      'cache-lost': 'Released: the cache was lost anyway',
      requested: 'Released: the model asked for it now',
      configured: 'Released: release.when is now',
      waiting: 'Kept waiting: it would not pay back yet',
      protected: 'Dropped: protected by then',
      'below-minimum': 'Dropped: the checkpoint saved too little',
      failed: 'Failed: the result stays as it was',
    },
    /** @type {Sentence} */
    waiting: (results, chars, requests) =>
      `Waiting: ${results} (${chars} characters). Releasing now would take about ${requests} requests to pay back.`,
    emptyQueue: 'Nothing is waiting.',
  },
  usage: {
    title: 'Reported by the provider',
    hint: 'Its own counts, in tokens. Everything above is measured by the plugin, in characters.',
    figures: ['Requests', 'Uncached input', 'Cached input', 'Output', 'Cache hit rate'],
  },
}

/** @type {Words} */
const zh = {
  empty: {
    title: '还没有工具结果',
    text: '模型调用工具后，这里会显示有多少内容没有进入上下文、哪类输出被取回过，以及哪些结果在等待释放。',
  },
  unreadable: (count) => `有 ${count} 个会话日志无法读取，沿用其上次保存的数字（如有）。`,
  summary: {
    title: '个字符未进入上下文',
    hint: (share, stock) => `原版 DSH 会发送 ${stock} 个字符的工具输出，减少了 ${share}。`,
    figures: ['精简', '释放', '取回', '结果数', '会话数'],
  },
  families: {
    title: '按规则类别',
    hint: '节省的字符数已扣除取回部分。取回率表示模型需要再要原文的比例。',
    columns: ['类别', '结果数', '节省', '取回率'],
    names: {
      test: '测试',
      git: 'Git',
      packageManager: '包管理',
      build: '构建',
      lint: '代码检查',
      log: '日志',
      json: 'JSON',
      cut: '其他长输出',
      clean: '转义码',
      none: '仅加编号行',
    },
    oftenRecalled: (family) => `${family}：经常被取回。可以调高 thresholdChars，或关闭该类规则。`,
  },
  tools: { title: '按工具', columns: ['工具', '已处理', '已释放', '节省'] },
  buckets: {
    title: '按长度',
    hint: '编号行会占用少量字符；带编号的结果中被模型释放的足够多时才划算。',
    columns: ['长度', '出现', '带编号', '已归档', '归档率', '持平点', '结论'],
    verdicts: { pays: '划算', costs: '不划算', unknown: '样本不足' },
    recommendation: (chars) => `建议：从 ${chars} 个字符起加编号行（archive.minChars）。`,
    noRecommendation: '暂无建议：还没有哪个长度区间显示编号行划算。',
  },
  releases: {
    title: '释放队列',
    figures: ['已归档', '检查点 提交 / 有效 / 释放', '提醒 发出 / 响应', '释放后被取回', '失败'],
    columns: ['决定', '次数'],
    reasons: {
      payback: '已释放：收益抵得上缓存损失',
      'short-tail': '已释放：需要重读的内容很少',
      pressure: '已释放：上下文占用过高',
      'cache-lost': '已释放：缓存本已失效',
      requested: '已释放：模型要求立即释放',
      configured: '已释放：release.when 为 now',
      waiting: '继续等待：目前还不划算',
      protected: '已取消：届时已受保护',
      'below-minimum': '已取消：检查点节省太少',
      failed: '失败：结果保持原样',
    },
    waiting: (results, chars, requests) =>
      `${results} 个结果（${chars} 个字符）在等待：现在释放约需 ${requests} 次请求才能收回成本。`,
    emptyQueue: '没有等待释放的结果。',
  },
  usage: {
    title: '模型服务商报告的用量',
    hint: '服务商自己的计数，单位为 token。以上其余数字由插件按字符统计。',
    figures: ['请求数', '未缓存输入', '缓存输入', '输出', '缓存命中率'],
  },
}

export const WORDS = { en, zh }
