// The Settings page, drawn with the host's own React. It runs in the browser as a plain script; what it shows
// comes worded from the endpoints, and always reaches the document as text. It is one file because DSH's loader
// takes a second only from 0.2 on.

/** @import { Page } from './page.js' */
/** @import { Field } from './fields.js' */
/** @import { Recent } from './recent.js' */
/** @import { Section, Table } from '../stats/present.js' */
/** @typedef {(endpoint: string, payload?: object) => Promise<any>} Call */
/** @typedef {{ call: Call, locale: string, labels: Page['labels'] }} Shared */
/** @typedef {Recent['results'][number]} Result */
/** @typedef {{ text: string, base: string }} Draft what is typed in a box, and what it held before */

Reflect.get(window, '__ModuleLoader__').load({
  id: 'dsh-pith',
  /** @param {(name: string) => any} importFromHost */
  factory(importFromHost) {
    const React = importFromHost('react')
    const { createElement: h, useCallback, useEffect, useId, useLayoutEffect, useRef, useState } = React

    const TITLE = 'Pith'
    const REFRESH_MS = 3000
    const TYPING_MS = 200
    const FIRST_ROWS = 6
    const MORE_ROWS = 25
    /** The only words that cannot come from the host. */
    const UNREACHABLE = {
      en: 'DSH is not answering. Check that it is still running; this page keeps trying.',
      zh: 'DSH 没有响应。请确认它仍在运行；本页会继续重试。',
    }

    // Talking to the host.

    /** @param {any} connection @param {() => string} localeNow @returns {Call} */
    function connect(connection, localeNow) {
      // The release that gave the connection its `generation` also moved plugins' routes behind the login.
      const [channel, prefix] = connection.generation ? ['/api', 'pith/'] : ['/pith', '']
      return async (endpoint, payload = {}) => {
        const result = await connection.rpc
          .call(channel, prefix + endpoint, payload)
          .catch((/** @type {Error} */ error) => {
            throw new Error(`${UNREACHABLE[localeNow().startsWith('zh') ? 'zh' : 'en']} (${error.message})`)
          })
        if (!result.ok) throw new Error(result.error.message)
        return result.value
      }
    }

    /** An endpoint's latest answer, and a way to ask it. An answer that comes after a later one is dropped. @param {Call} call @param {string} endpoint */
    function useAnswer(call, endpoint) {
      const [state, setState] = useState({})
      const turns = useRef({ asked: 0, shown: 0 }).current
      const ask = useCallback(
        async (/** @type {object} */ payload) => {
          const turn = ++turns.asked
          const outcome = await call(endpoint, payload).then(
            (value) => ({ value, error: undefined }),
            ({ message }) => ({ error: message }),
          )
          if (turn < turns.shown) return
          turns.shown = turn
          setState((/** @type {object} */ before) => ({ ...before, ...outcome }))
          return outcome
        },
        [call, endpoint, turns],
      )
      return { ...state, ask }
    }

    /** @param {Call} call @param {string} endpoint @param {object} payload */
    function usePolled(call, endpoint, payload) {
      const answer = useAnswer(call, endpoint)
      useEffect(() => {
        let isOpen = true
        const poll = async () => {
          const outcome = isOpen && !document.hidden && (await answer.ask(payload))
          if (isOpen) setTimeout(poll, outcome?.value?.isLoading ? 0 : REFRESH_MS)
        }
        poll()
        return () => {
          isOpen = false
        }
      }, [answer.ask, JSON.stringify(payload)])
      return answer
    }

    // Small parts.

    /** @type {(className: string, text: unknown, props?: object) => unknown} */
    const line = (className, text, props) => text && h('p', { className, ...props }, text)
    /** @type {(text: unknown, props?: object) => unknown} */
    const alert = (text, props) => line('pith-error', text, { role: 'alert', ...props })
    /** @type {(...children: unknown[]) => unknown} */
    const row = (...children) => h('div', { className: 'pith-row' }, ...children)
    /** A disabled button would lose the focus. @type {(text: unknown, onClick: unknown, props?: object) => unknown} */
    const button = (text, onClick, props) =>
      h('button', { type: 'button', 'aria-disabled': !onClick, onClick: onClick || undefined, ...props }, text)
    /** @type {(id: string, ...children: unknown[]) => unknown} */
    const card = (id, ...children) => h('section', { key: id, className: 'pith-card', 'data-section': id }, ...children)
    /** @type {(time: number, locale: string) => string} */
    const when = (time, locale) =>
      new Date(time).toLocaleString(locale, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' })

    // Statistics.

    /** @param {number[]} shares */
    const bar = (shares) =>
      h(
        'div',
        { className: 'pith-bar', 'aria-hidden': true },
        ...shares.map((share) => h('div', { style: { width: `${share * 100}%` } })),
      )

    /** @param {Table} table */
    function table({ columns, rows }) {
      const hasBars = rows.some((each) => each.bar)
      /** @type {(tag: string, cells: string[], chart?: unknown) => unknown} */
      const tableRow = (tag, [name, ...values], chart) =>
        h(
          'tr',
          null,
          h('th', null, name),
          hasBars && h('td', { className: 'pith-bars' }, chart),
          ...values.map((value) => h(tag, null, value)),
        )
      const body = rows.map(({ cells, bar: shares }) => tableRow('td', cells, shares && bar(shares)))
      return rows.length > 0 && h('table', null, h('thead', null, tableRow('th', columns)), h('tbody', null, ...body))
    }

    /** @param {string[]} figure */
    const figure = ([label, value]) => h('div', null, h('dt', { className: 'pith-hint' }, label), h('dd', null, value))

    /** @param {Section} section */
    const sectionCard = (section) =>
      card(
        section.id,
        line('pith-hint', section.scope),
        h('h3', null, section.headline && h('strong', null, section.headline), section.title),
        line('pith-hint', section.hint),
        section.figures && h('dl', { className: 'pith-figures' }, ...section.figures.map(figure)),
        section.table && table(section.table),
        ...(section.notes ?? []).map((note) => h('p', null, note)),
      )

    /** @type {(recent: Recent, choose: (session: string) => void, shared: Shared) => unknown} */
    function chartCard({ chart, sessions }, choose, { labels, locale }) {
      const onChange = (/** @type {any} */ { target }) => choose(target.value)
      const options = sessions.map(({ id, title, activeAt }) =>
        h('option', { key: id, value: id }, `${title} · ${when(activeAt, locale)}`),
      )
      return card(
        'chart',
        row(
          h('h3', null, labels.chart),
          h('select', { 'aria-label': labels.session, value: chart.session, onChange }, options),
        ),
        line('pith-hint', chart.top),
        h(
          'svg',
          { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': chart.caption },
          ...chart.lines.map(({ name, path }) => h('polyline', { className: `pith-${name}`, points: path.join(' ') })),
        ),
        row(...chart.ends.map((end) => line('pith-hint', end))),
        h(
          'div',
          { className: 'pith-figures' },
          ...chart.lines.map(({ name, label, latest }) => line(`pith-key pith-${name}`, `${label} · ${latest}`)),
        ),
        h('p', null, chart.caption),
      )
    }

    // Changed results, and the viewer.

    /** @type {(result: Result, locale: string) => unknown[]} */
    const resultLines = (result, locale) => [
      h('code', { title: result.subject }, h('b', null, result.tool), ' ', result.subject),
      h(
        'span',
        null,
        `${result.sizes} · ${result.family}`,
        ...result.flags.map((flag) => h('span', { className: 'pith-badge' }, flag)),
      ),
      h(
        'span',
        { className: 'pith-hint' },
        [when(result.time, locale), result.sessionTitle, result.treatment].filter(Boolean).join(' · '),
      ),
    ]

    /** @type {(text: string, pattern?: string) => unknown[]} */
    const highlighted = (text, pattern) =>
      pattern
        ? text.split(new RegExp(`(${pattern})`, 'iu')).map((part, key) => (key % 2 ? h('mark', { key }, part) : part))
        : [text]

    /** @param {Shared & { target: object, hidden: [number, number][], onPattern(pattern?: string): void }} props */
    function Original({ call, labels, target, hidden, onPattern }) {
      const { value: shown, error, ask } = useAnswer(call, 'original')
      const search = useAnswer(call, 'search')
      const [text, setText] = useState('')
      const [hit, setHit] = useState(0)
      const pane = useRef()
      const found = text ? search.value : undefined
      const places = found?.places ?? []
      const go = (/** @type {object} */ place) => ask({ ...target, ...place })
      /** @param {number} index */
      function goToHit(index) {
        const wrapped = (index + places.length) % places.length
        setHit(wrapped)
        go({ near: places[wrapped] })
      }

      useEffect(() => void go({}), [])
      useEffect(() => {
        const timer = text && setTimeout(() => search.ask({ ...target, text }), TYPING_MS)
        return () => clearTimeout(timer)
      }, [text])
      useEffect(() => {
        onPattern(found?.pattern)
        if (places.length > 0) goToHit(0)
      }, [found])
      useLayoutEffect(() => {
        pane.current?.scrollTo(0, 0)
        const focused = pane.current?.querySelector('[aria-current=true]')
        const sought = focused?.querySelector('mark') ?? focused
        sought?.scrollIntoView({ block: 'center' })
      }, [shown])

      const heading = h('h3', null, labels.original)
      if (!shown?.lines) return h('section', null, heading, alert(error) ?? line('pith-notice', shown?.missing))

      const lastLine = shown.firstLine + shown.lines.length - 1
      const gaps = hidden.filter(([first, last]) => last >= shown.firstLine && first <= lastLine)
      const nextGap = hidden.find(([first]) => first > (shown.focusLine ?? shown.firstLine)) ?? hidden[0]
      /** @type {(content: string, index: number) => unknown} */
      function numbered(content, index) {
        const at = shown.firstLine + index
        const isHidden = gaps.some(([first, last]) => first <= at && at <= last)
        const marks = { className: isHidden ? 'pith-hidden' : undefined, 'aria-current': at === shown.focusLine }
        return h('div', { key: at, 'data-line': at, ...marks }, h('span', null, highlighted(content, found?.pattern)))
      }
      const stepHit = (/** @type {number} */ step) => places.length > 0 && (() => goToHit(hit + step))
      /** @param {any} event */
      function onSearchKey(event) {
        if (event.key === 'Enter' && !event.nativeEvent.isComposing && places.length > 0)
          goToHit(hit + (event.shiftKey ? -1 : 1))
      }
      /** @param {any} event */
      function onLineKey({ key, target: box }) {
        const line = wholeNumberIn(box.value)
        if (key === 'Enter' && line) go({ line })
      }
      const count = places.length > 0 ? `${hit + 1} / ${places.length}${found.hasMore ? '+' : ''}` : labels.noMatch
      const [hasEarlier, hasLater] = [shown.start > 0, shown.end < shown.size]
      /** @type {(label: string, props: object) => unknown} */
      const box = (label, props) => h('input', { type: 'text', 'aria-label': label, placeholder: label, ...props })
      return h(
        'section',
        null,
        row(
          heading,
          nextGap && line('pith-key pith-hidden', labels.hidden),
          nextGap && button(labels.nextGap, () => go({ line: nextGap[0] })),
        ),
        h('div', { className: 'pith-text pith-lines', ref: pane, tabIndex: 0 }, shown.lines.map(numbered)),
        alert(error ?? search.error),
        row(
          box(labels.search, {
            value: text,
            onChange: (/** @type {any} */ event) => setText(event.target.value),
            onKeyDown: onSearchKey,
          }),
          h('span', { className: 'pith-hint', role: 'status' }, found && count),
          button('↑', stepHit(-1), { 'aria-label': labels.previousMatch }),
          button('↓', stepHit(1), { 'aria-label': labels.nextMatch }),
          box(labels.goToLine, { className: 'pith-short', inputMode: 'numeric', onKeyDown: onLineKey }),
        ),
        row(
          line('pith-hint', shown.extent),
          (hasEarlier || hasLater) &&
            row(
              button(labels.firstPage, hasEarlier && (() => go({}))),
              button(labels.previousPage, hasEarlier && (() => go({ before: shown.start }))),
              button(labels.nextPage, hasLater && (() => go({ from: shown.end }))),
              button(labels.lastPage, hasLater && (() => go({ near: shown.size }))),
            ),
        ),
      )
    }

    /** A dialog of its own, since Settings is too narrow for two texts. @param {Shared & { result: Result, onClose(): void }} props */
    function Viewer({ result, onClose, ...shared }) {
      const { call, labels, locale } = shared
      const target = { session: result.session, id: result.id, seq: result.seq, locale }
      const { value, error, ask } = useAnswer(call, 'result')
      const [pattern, onPattern] = useState()
      const dialog = useRef()
      useEffect(() => {
        dialog.current.showModal()
        ask(target)
      }, [])
      // Else Escape would also close Settings, and Tab would be caught by it.
      const onKeyDown = (/** @type {Event} */ event) => event.stopPropagation()
      return h(
        'dialog',
        { className: 'pith-viewer', ref: dialog, onClose, onKeyDown, 'aria-label': `${result.tool} ${result.id}` },
        row(
          h('div', { className: 'pith-result' }, ...resultLines(result, locale)),
          h('code', { className: 'pith-hint' }, `#${result.id}`),
          button(labels.close, () => dialog.current.close()),
        ),
        alert(error),
        line('pith-notice', value?.missing ?? value?.note),
        value?.hidden &&
          h(
            'div',
            { className: 'pith-panes' },
            h(
              'section',
              null,
              h('h3', null, labels.seen),
              h('pre', { className: 'pith-text', tabIndex: 0 }, highlighted(value.seen, pattern)),
            ),
            h(Original, { ...shared, target, hidden: value.hidden, onPattern }),
          ),
      )
    }

    /** @param {Shared} shared */
    function Sessions(shared) {
      const { call, labels, locale } = shared
      const [session, choose] = useState()
      const [rows, setRows] = useState(FIRST_ROWS)
      const [opened, open] = useState()
      const { value: recent, error } = usePolled(call, 'recent', { locale, session })
      /** @param {Result} result */
      const item = (result) =>
        h(
          'li',
          { key: `${result.session} ${result.seq}` },
          h(
            'button',
            { type: 'button', className: 'pith-result', onClick: () => open(result) },
            ...resultLines(result, locale),
          ),
        )
      const hint = recent?.results.length ? labels.recentHint : labels.noneChanged
      return h(
        React.Fragment,
        null,
        recent?.chart && chartCard(recent, choose, shared),
        card(
          'recent',
          h('h3', null, labels.recent),
          line('pith-hint', error ?? (recent && !recent.isLoading ? hint : labels.loading)),
          h('ul', null, recent?.results.slice(0, rows).map(item)),
          recent?.results.length > rows && button(labels.more, () => setRows(rows + MORE_ROWS)),
        ),
        opened && h(Viewer, { ...shared, result: opened, onClose: () => open(undefined) }),
      )
    }

    // Settings.

    /** Also in full-width digits, and with its thousands parted. @param {string} text */
    function wholeNumberIn(text) {
      const plain = text.normalize('NFKC').trim()
      return /^(\d{1,15}|\d{1,3}([, ]\d{3}){1,4})$/.test(plain) ? Number(plain.replace(/\D/g, '')) : undefined
    }

    /** Null removes a key. @param {[string, unknown][]} changes by dotted key */
    function patchOf(changes) {
      /** @type {Record<string, any>} */
      const patch = {}
      for (const [key, value] of changes) {
        const [section, name] = key.split('.')
        patch[section] = name ? { ...patch[section], [name]: value } : value
      }
      return patch
    }

    /** What is typed outlives the page, so that closing Settings loses nothing. @type {Record<string, Draft>} */
    let drafts = {}
    /** Writes go one at a time, in the order in which they were made. @type {Promise<unknown>} */
    let lastWrite = Promise.resolve()

    /** @param {{ field: Field, value: unknown, isInvalid: boolean, reset: unknown, onChange(value: any): void, onBlur(): void }} props */
    function Setting({ field, value, isInvalid, reset, onChange, onBlur }) {
      const id = useId()
      const isSwitch = field.type === 'boolean'
      const props = {
        ...{ id, name: field.key, onBlur, 'aria-invalid': isInvalid, 'aria-describedby': `${id}-about` },
        [isSwitch ? 'checked' : 'value']: value,
        onChange: (/** @type {any} */ { target }) => onChange(isSwitch ? target.checked : target.value),
      }
      const box = { type: 'text', inputMode: 'numeric', autoComplete: 'off', placeholder: field.placeholder }
      const control = field.choices
        ? h('select', props, ...field.choices.map(([choice, name]) => h('option', { value: choice }, name)))
        : h('input', { ...props, ...(isSwitch ? { type: 'checkbox' } : box) })
      return h(
        'div',
        { className: 'pith-field' },
        h('label', { htmlFor: id }, field.label),
        control,
        h(
          'div',
          { id: `${id}-about` },
          line('pith-hint', field.hint),
          isInvalid ? line('pith-error', field.invalid) : line('pith-notice', field.warning),
        ),
        (field.isSet || field.type === 'count') && h('p', { className: 'pith-hint' }, field.fallback, reset),
      )
    }

    /** @param {Shared & { fields: Field[], refresh(): Promise<void> }} props */
    function Form({ call, labels, fields, refresh }) {
      const [, redraw] = React.useReducer((/** @type {number} */ count) => count + 1, 0)
      /** Switches and choices that are being written. */
      const [chosen, setChosen] = useState({})
      const [refused, setRefused] = useState([])
      /** Of the last write: the keys that it saved, or why it failed. */
      const [outcome, setOutcome] = useState({})
      const form = useRef()

      /** @type {(key: string, draft?: Draft) => void} */
      function setDraft(key, draft) {
        const { [key]: _, ...others } = drafts
        drafts = draft ? { ...others, [key]: draft } : others
        redraw()
      }
      const isEdited = (/** @type {Field} */ { key }) => key in drafts && drafts[key].text !== drafts[key].base
      const controlOf = (/** @type {string} */ key) => form.current?.elements.namedItem(key)
      /** A box that was put back, or saved, follows the file again once it is left. @param {Field} field */
      const settle = (field) => isEdited(field) || setDraft(field.key)

      /** @param {[string, unknown][]} changes */
      async function write(changes) {
        const writing = lastWrite.then(() => call('config', patchOf(changes)))
        lastWrite = writing.catch(() => {})
        const { issues } = await writing.catch((error) => ({ issues: [error] }))
        await refresh()
        const faults = issues.map((/** @type {Error} */ { message }) => message)
        setOutcome(faults.length > 0 ? { fault: faults.join(' ') } : { saved: changes.map(([key]) => key) })
        return faults.length === 0
      }

      /** @type {(key: string, value: unknown) => Promise<void>} */
      async function choose(key, value) {
        const choice = { value }
        setChosen((/** @type {object} */ all) => ({ ...all, [key]: choice }))
        await write([[key, value]])
        setChosen((/** @type {any} */ all) => (all[key] === choice ? { ...all, [key]: undefined } : all))
      }

      /** @param {Event} event */
      async function save(event) {
        event.preventDefault()
        const typed = fields.filter(isEdited).map((field) => {
          const { text } = drafts[field.key]
          return { field, text, value: text.trim() ? wholeNumberIn(text) : null }
        })
        const invalid = typed.filter(({ field, value }) => value !== null && !(Number(value) >= field.least))
        setRefused(invalid.map(({ field }) => field.key))
        if (invalid.length > 0) return controlOf(invalid[0].field.key).focus()
        if (typed.length === 0 || !(await write(typed.map(({ field, value }) => [field.key, value])))) return
        for (const { field, text } of typed) {
          // What was typed during the save stays, as a change to what was saved.
          if (field.key in drafts) setDraft(field.key, { ...drafts[field.key], base: text })
          if (controlOf(field.key) !== document.activeElement) settle(field)
        }
      }

      /** @param {Field} field */
      function setting(field) {
        const { key } = field
        const accept = () => setRefused(refused.filter((/** @type {string} */ other) => other !== key))
        /** @param {string} text */
        function type(text) {
          setDraft(key, { base: drafts[key]?.base ?? String(field.value), text })
          setOutcome({})
          accept()
        }
        function reset() {
          setDraft(key)
          accept()
          controlOf(key).focus()
          write([[key, null]])
        }
        return h(Setting, {
          field,
          value: drafts[key]?.text ?? chosen[key]?.value ?? field.value,
          isInvalid: refused.includes(key),
          reset: field.isSet && button(labels.reset, reset, { 'aria-label': `${labels.reset}: ${field.label}` }),
          onChange: field.type === 'count' ? type : (/** @type {unknown} */ value) => choose(key, value),
          onBlur: () => settle(field),
        })
      }

      const hasEdits = fields.some(isEdited)
      const fault = fields.find(({ key }) => refused.includes(key))?.invalid ?? outcome.fault
      const warning = fields.find(({ key, warning }) => warning && outcome.saved?.includes(key))?.warning ?? ''
      const state = hasEdits ? labels.unsaved : outcome.saved && `${labels.saved} ${warning}`
      return h(
        'form',
        { className: 'pith-card', onSubmit: save, ref: form },
        h('h3', null, labels.settings),
        line('pith-hint', labels.settingsHint),
        ...fields.map(setting),
        h(
          'div',
          { className: 'pith-row pith-save' },
          fault ? alert(fault, { key: 'fault' }) : h('p', { role: 'status' }, state),
          h('button', { type: 'submit', 'aria-disabled': !hasEdits }, labels.save),
        ),
      )
    }

    // The page.

    /** @param {{ call: Call, locale: string }} props */
    function Panel({ call, locale }) {
      const { value, error, ask } = usePolled(call, 'page', { locale })
      const [isCounting, setCounting] = useState(false)
      if (!value) return h('p', { role: 'status' }, error ?? '…')
      /** @type {Page} */
      const { labels, sections, ...page } = value
      const shared = { call, labels, locale }
      async function recount() {
        setCounting(true)
        await ask({ locale, rebuild: true })
        setCounting(false)
      }
      const cards = (/** @type {(section: Section) => unknown} */ test) => sections.filter(test).map(sectionCard)
      return h(
        'div',
        { className: 'pith' },
        h('style', null, page.style),
        row(
          h('h2', null, TITLE),
          h('span', { className: 'pith-badge' }, page.badge),
          h('span', { className: 'pith-badge', 'data-on': page.isOn }, page.isOn ? labels.on : labels.off),
        ),
        line('pith-hint', labels.intro),
        alert(error, { className: 'pith-banner' }),
        page.notices.map(({ id, text }) => line('pith-banner', text, { key: id, 'data-notice': id })),
        h(
          'div',
          { className: 'pith-headlines' },
          cards(({ headline, id }) => headline || id === 'empty'),
        ),
        sections[0].id !== 'empty' && h(Sessions, shared),
        cards(({ table, isDetail }) => table && !isDetail),
        h(Form, { ...shared, fields: page.fields, refresh: () => ask({ locale }) }),
        h(
          'details',
          null,
          h('summary', null, labels.details),
          cards(({ isDetail }) => isDetail),
          button(isCounting ? labels.rebuilding : labels.rebuild, !isCounting && recount),
        ),
      )
    }

    return {
      inject: ['slots', 'connection', 'locale'],
      /** @param {any} ctx */
      apply(ctx) {
        const localeNow = () => ctx.locale.getSnapshot().active
        const call = connect(ctx.connection, localeNow)
        const onLocaleChange = (/** @type {() => void} */ listener) => ctx.locale.subscribe(listener)
        const component = () => h(Panel, { call, locale: React.useSyncExternalStore(onLocaleChange, localeNow) })
        ctx.slots.inject('settings.section', () =>
          ctx.slots.register({ name: 'settings.section', id: 'pith', order: 90, label: () => TITLE }, component),
        )
        ctx.inject(['betterSidebar'], (/** @type {any} */ scope) => {
          scope.effect(() => scope.betterSidebar.registerTab({ id: 'pith', title: TITLE, single: true, component }))
        })
        // For `/pith`. A host that was restarted has forgotten it, so it is told on each connection.
        const link = ctx.connection.generation ?? ctx.connection.hostDescription
        const tellLanguage = () => link.getSnapshot() && call('language', { locale: localeNow() }).catch(() => {})
        for (const source of [link, ctx.locale]) ctx.effect(() => source.subscribe(tellLanguage))
        tellLanguage()
      },
    }
  },
})
