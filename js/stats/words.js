// The wording of the statistics, in the host's two languages.

/** @typedef {typeof en} Words */
/** @typedef {(...values: string[]) => string} Sentence */

/** @type {Sentence} */
const counted = (count, noun) => `${count} ${noun}${count === '1' ? '' : 's'}`

const en = {
  empty: {
    title: 'No tool results yet',
    text: 'Once the model has used a tool, this shows how much was kept out of its context, what that did to the cost, and each result that was changed.',
  },
  /** @type {Sentence} */
  unreadable: (count) => `Session logs that could not be read: ${count}. Their last saved figures are used, if any.`,
  scopes: {
    /** @type {Sentence} */
    all: (sessions, requests) => `All sessions (${sessions}), ${counted(requests, 'request')}`,
    /** @type {Sentence} */
    one: (_, requests) => `This session, ${counted(requests, 'request')}`,
  },
  tokens: {
    title: 'tokens kept out of context',
    /** @type {Sentence} */
    hint: (share, stock) => `${share} of the ${stock} that stock DSH would have sent, net of Pith’s own overhead.`,
    loss: 'So far Pith’s overhead outweighs what it has saved.',
  },
  cost: {
    title: 'estimated change in cost',
    /** @type {Sentence} */
    hint: (miss, output) =>
      `Against stock DSH, with an uncached token priced at ${miss} cached ones and output at ${output}. Not a bill.`,
  },
  items: {
    title: 'Savings and overhead',
    hint: 'Text counts in every request that carries it, at four characters a token. A request that only Pith caused counts whole.',
    columns: ['', 'Tokens saved', 'Cost'],
    names: {
      trimmed: 'Results trimmed as they arrived',
      released: 'Old results released',
      schemas: 'Pith’s tool descriptions',
      idLines: 'Id lines, which name large results',
      banners: 'Banners, which say where originals are',
      reminders: 'Reminders to release',
      recalls: 'Recalls of trimmed or released text',
      releaseCalls: 'The model’s calls to release',
      brokenCache: 'Prompt cache broken by releases',
      compaction: 'DSH’s compaction put off',
    },
  },
  families: {
    title: 'By kind of saving',
    hint: 'In characters, each result counted once, less recalls.',
    columns: ['Kind', 'Results', 'Saved', 'Recalled'],
    names: {
      test: 'Tests',
      git: 'Git',
      packageManager: 'Packages',
      build: 'Builds',
      lint: 'Lint',
      log: 'Logs',
      grouped: 'Repeated prefixes',
      repeat: 'Text already in context',
      reread: 'Files read again',
      numbers: 'Line numbers',
      json: 'JSON summaries',
      cut: 'Other long output',
      clean: 'Escape codes',
      auto: 'Released automatically',
      none: 'Id line only',
    },
    /** @type {Sentence} */
    oftenRecalled: (family) => `${family}: often recalled. Consider a higher threshold, or switching this off.`,
  },
  tools: { title: 'By tool', columns: ['Tool', 'Changed', 'Released', 'Characters saved'] },
  buckets: {
    title: 'By size',
    hint: 'An id line, such as [#a1b2c3d4], starts a large result so that the model can name it. It pays where the model releases enough of them.',
    columns: ['Size', 'Seen', 'With id line', 'Released', 'Rate', 'Break-even', 'Verdict'],
    verdicts: { pays: 'pays', costs: 'costs', unknown: 'unclear' },
    /** @type {Sentence} */
    recommendation: (chars) => `Recommended: id lines from ${chars} characters (archive.minChars).`,
    noRecommendation: 'No recommendation yet: id lines have not been shown to pay at any size.',
  },
  releases: {
    title: 'Releases',
    hint: 'To release a result is to replace it in the context with a short stub. The model can still recall it.',
    figures: [
      'Released by the model',
      'Released automatically',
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
    hint: 'Its own counts, in tokens. The other figures are Pith’s estimates.',
    figures: ['Requests', 'Uncached input', 'Cached input', 'Output', 'Cache hit rate'],
  },
}

/** @type {Words} */
const zh = {
  empty: {
    title: '还没有工具结果',
    text: '模型调用工具后，这里会显示有多少内容没有进入上下文、对费用的影响，以及每个被改动的结果。',
  },
  unreadable: (count) => `有 ${count} 个会话日志无法读取，沿用其上次保存的数字（如有）。`,
  scopes: {
    all: (sessions, requests) => `全部 ${sessions} 个会话，共 ${requests} 次请求`,
    one: (_, requests) => `本会话，共 ${requests} 次请求`,
  },
  tokens: {
    title: '个 token 未进入上下文',
    hint: (share, stock) => `原版 DSH 会发送 ${stock} 个，净省 ${share}（已扣除 Pith 自身的开销）。`,
    loss: '到目前为止，Pith 的开销大于它的节省。',
  },
  cost: {
    title: '估算的费用变化',
    hint: (miss, output) => `相对原版 DSH。未缓存的 token 按缓存价的 ${miss} 倍计，输出按 ${output} 倍计，并非账单。`,
  },
  items: {
    title: '节省与开销',
    hint: '文本每随请求发送一次就计一次，四个字符按一个 token 估算。因 Pith 而多出的请求整个计入开销。',
    columns: ['', '节省的 token', '费用'],
    names: {
      trimmed: '结果返回时精简',
      released: '释放旧结果',
      schemas: 'Pith 的工具说明',
      idLines: '编号行（标识较大的结果）',
      banners: '提示行（说明原文位置）',
      reminders: '释放提醒',
      recalls: '取回被精简或释放的内容',
      releaseCalls: '模型发起的释放调用',
      brokenCache: '释放导致的提示缓存失效',
      compaction: '推迟 DSH 的上下文压缩',
    },
  },
  families: {
    title: '按节省方式',
    hint: '单位为字符，每个结果只计一次，已扣除取回部分。',
    columns: ['方式', '结果数', '节省', '取回率'],
    names: {
      test: '测试',
      git: 'Git',
      packageManager: '包管理',
      build: '构建',
      lint: '代码检查',
      log: '日志',
      grouped: '重复的前缀',
      repeat: '上下文中已有的文本',
      reread: '重读的文件',
      numbers: '行号',
      json: 'JSON 摘要',
      cut: '其他长输出',
      clean: '转义码',
      auto: '自动释放',
      none: '仅加编号行',
    },
    oftenRecalled: (family) => `${family}：经常被取回。可以调高阈值，或关闭这一项。`,
  },
  tools: { title: '按工具', columns: ['工具', '已处理', '已释放', '节省的字符'] },
  buckets: {
    title: '按长度',
    hint: '编号行（如 [#a1b2c3d4]）位于较大结果的开头，供模型指明该结果。模型释放得足够多时才划算。',
    columns: ['字符数', '出现', '带编号行', '已释放', '释放率', '持平点', '结论'],
    verdicts: { pays: '划算', costs: '不划算', unknown: '样本不足' },
    recommendation: (chars) => `建议：从 ${chars} 个字符起加编号行（archive.minChars）。`,
    noRecommendation: '暂无建议：还没有哪个长度区间显示编号行划算。',
  },
  releases: {
    title: '释放',
    hint: '释放是指把上下文中的结果换成简短的占位说明，模型仍可取回。',
    figures: ['由模型释放', '自动释放', '检查点 提交 / 有效 / 释放', '提醒 发出 / 响应', '释放后被取回', '失败'],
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
    hint: '服务商自己的计数，单位为 token。其余数字都是 Pith 的估算。',
    figures: ['请求数', '未缓存输入', '缓存输入', '输出', '缓存命中率'],
  },
}

export const WORDS = { en, zh }

/** @param {unknown} locale such as `en` or `zh_CN.UTF-8` */
export const languageOf = (locale) => (/^zh/i.test(String(locale)) ? 'zh' : 'en')
