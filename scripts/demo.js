// `npm run demo`: runs one failing build in the real DSH, without and with the plugin, and prints what the model got.
// The model is a script on loopback, so no key is needed.
import { writeBuild } from '../__test__/support/build-log.js'
import { bash, call, drive, HOSTS, MAIN_HOST as host, scratch, toolResults } from '../__test__/support/host.js'
import { idIn } from '../__test__/support/results.js'
import { prepare } from './prepare.js'

const SHOWN_LINES = 40

prepare({ hosts: [host] })
const { engine } = await import('../js/index.js')
const cwd = scratch()
const build = writeBuild(cwd)

function show(title, text) {
  const lines = text.split('\n')
  const hidden = lines.length - SHOWN_LINES
  if (hidden > 0)
    lines.splice(SHOWN_LINES / 2, hidden, `      (the demo skips ${hidden} lines that the model received)`)
  console.log(`\n=== ${title} ===\n${lines.join('\n')}`)
}

const verdict = (text) =>
  `${text.length.toLocaleString('en-US')} characters, ${text.includes(build.error) ? 'with' : 'WITHOUT'} the error`

const recallMiddle = (request) => call('context_recall', { id: idIn(toolResults(request)[0]), lines: '2000-2002' })

const [stock] = (await drive({ host, cwd, plugin: false, script: [bash(build.command)] })).results
const [trimmed, recalled] = (await drive({ host, cwd, script: [bash(build.command), recallMiddle] })).results

show(`What the model sees in stock DSH ${HOSTS[host].release}`, stock)
show(`What it sees with dsh-pith, on the ${engine} engine`, trimmed)
show('It calls context_recall for lines 2000-2002', recalled)
console.log(`\nThe build printed ${verdict(build.stdout + build.stderr)} on line 60.`)
console.log(`Stock DSH sent    ${verdict(stock)}.\ndsh-pith sent     ${verdict(trimmed)}.`)
