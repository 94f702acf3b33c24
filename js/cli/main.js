#!/usr/bin/env node
// The `dsh-pith` command: loads the one module that the first argument names.

const COMMANDS = {
  trim: ['[FILE] [--command CMD]', 'Trim a file, or standard input'],
  run: ['-- CMD...', 'Run a command, print its trimmed output, and pass its exit code on'],
  show: ['ID [--lines A-B]', 'Print a saved original'],
  clean: ['[--dry-run]', 'Delete the saved originals'],
  stats: ['[--json] [--rebuild]', 'Show what the plugin has kept out of context'],
  replay: ['[FOLDER] [--json]', 'Show what it would have saved in your stored DSH sessions'],
  rules: ['check FILE...', 'Check a rule file against its examples'],
  doctor: ['', 'Check the engine, the settings, the store and the DSH version'],
}

const USAGE = `Usage: dsh-pith COMMAND\n\n${Object.entries(COMMANDS)
  .map(([name, [args, about]]) => `  ${`${name} ${args}`.padEnd(30)}${about}`)
  .join('\n')}`

/** @param {string[]} argv */
async function dispatch([name = '--help', ...args]) {
  if (name === '--version') {
    const { createRequire } = await import('node:module')
    console.log(createRequire(import.meta.url)('../../package.json').version)
    return 0
  }
  if ([name, args[0]].some((arg) => arg === '--help' || arg === '-h')) {
    console.log(USAGE)
    return 0
  }
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`there is no command "${name}"\n\n${USAGE}`)
  return (await import(`./${name}.js`)).main(args)
}

// A reader that has seen enough, such as `head`, is not a failure.
process.stdout.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  process.exitCode = await dispatch(process.argv.slice(2))
} catch (error) {
  console.error(`dsh-pith: ${/** @type {Error} */ (error).message}`)
  process.exitCode = 2
}
