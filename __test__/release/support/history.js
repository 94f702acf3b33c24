// A history written event by event, with no host: for the decisions, which are pure.
import { settingsAt } from '../../../js/config/file.js'
import { digest } from '../../../js/engine/index.js'
import { History } from '../../../js/history/index.js'
import { planRelease } from '../../../js/release/queue.js'

export function startHistory(config) {
  const history = new History()
  const settings = settingsAt('/', config)
  const names = new Map()
  let seq = 0
  const apply = (event) => history.apply({ seq: seq++, ...event })

  /** One request, and the result of its one call. `sources` are the names of the results that it points to. */
  function add(name, tool, args, { chars = 8000, text = name.padEnd(chars, '.'), sources, ...facts } = {}) {
    apply({ type: 'response', tokens: 20, completed: true })
    apply({ type: 'call', callId: name, tool, argumentsJson: JSON.stringify(args) })
    const ids = sources?.map((source) => names.get(source).id)
    if (ids) history.record({ type: 'result', delivered: digest(text).slice(0, 16), sources: ids })
    apply({ type: 'result', callId: name, text, tokens: text.length / 4, textOnly: true, status: '', ...facts })
    names.set(name, history.entries.at(-1))
    return names.get(name)
  }
  const namesOf = (items = []) => items.map(({ entry }) => [...names].find(([, named]) => named === entry)[0])

  return {
    history,
    settings,
    apply,
    add,
    namesOf,
    read: (name, path, more, facts) => add(name, 'read', { file_path: path, ...more }, facts),
    run: (name, command, facts) => add(name, 'bash', { command, description: name }, facts),
    edit: (path) => add('edit', 'edit', { file_path: path }, { chars: 20 }),
    /** Answers that call no tool, and so each end a turn. */
    wait(requests) {
      for (let i = 0; i < requests; i++) apply({ type: 'response', tokens: 20, completed: true })
    },
    /** The names of the results that go before the next request. */
    going: (known) => namesOf(planRelease(history, settings, known).batch?.items),
  }
}
