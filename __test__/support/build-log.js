// The output of a long build that fails early: made up, so that its size and its one error are known.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const WORDING = {
  en: {
    step: (n) => `[${n}/4000] Building C object src/CMakeFiles/app.dir/unit_${n}.c.o`,
    error: "src/parser.c:88:14: error: 'depth' undeclared (first use in this function)",
    noise: (n) => `ccache: remote storage lookup ${n} took ${(n * 7) % 90} ms`,
  },
  zh: {
    step: (n) => `[${n}/4000] 正在构建目标文件 源码/模块_${n}.c.o，请稍候`,
    error: 'src/parser.c:88:14: 错误：‘depth’未声明(在此函数内第一次使用)',
    noise: (n) => `缓存：第 ${n} 次远程查询用时 ${(n * 7) % 90} 毫秒`,
  },
}

/** The error is line 60 of `lines`. 3,200 steps are over 200 KB. */
export function buildLog({ language = 'en', steps = 3200 } = {}) {
  const { step, error, noise } = WORDING[language]
  const lines = Array.from({ length: steps }, (_, index) => (index === 59 ? error : step(index + 1)))
  const stderr = Array.from({ length: Math.floor(steps / 5) }, (_, index) => `${noise(index)}\n`).join('')
  return { lines, error, stdout: `${lines.join('\n')}\n`, stderr }
}

/** Writes a script into `directory` that prints the log and exits 2. Returns the log, with the `command` to run. */
export function writeBuild(directory, options = {}) {
  const log = buildLog(options)
  const name = `build-${options.language ?? 'en'}.cjs`
  const prints = ['stdout', 'stderr'].map((stream) => `process.${stream}.write(${JSON.stringify(log[stream])})\n`)
  writeFileSync(join(directory, name), `${prints.join('')}process.exitCode = 2\n`)
  return { ...log, command: `node ${name}` }
}
