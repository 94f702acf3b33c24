// The Settings page, drawn with the host's own React. It runs in the browser as a plain script; what it shows
// comes from page.js, and always reaches the document as text.

/** @import { Page } from './page.js' */
/** @import { Section, Table } from '../stats/present.js' */
/** @import { Issue } from '../config/index.js' */
/** @typedef {(endpoint: string, payload: unknown) => Promise<any>} Call */
/** @typedef {Page['fields'][number]} Field */

Reflect.get(window, '__ModuleLoader__').load({
  id: 'dsh-pith',
  /** @param {(name: string) => any} importFromHost */
  factory(importFromHost) {
    const { createElement: h, useCallback, useEffect, useId, useState, useSyncExternalStore } = importFromHost('react')

    const TITLE = 'Pith'
    const REFRESH_MS = 3000
    /** Where the endpoints are: on DSH 0.1, then on 0.2. */
    const ROUTES = [
      ['/pith', ''],
      ['/api', 'pith/'],
    ]

    /** @param {any} rpc @returns {Call} */
    function connect(rpc) {
      /** @type {string[] | undefined} */
      let found
      /** @type {(route: string[], endpoint: string, payload: unknown) => Promise<any>} */
      const send = ([channel, prefix], endpoint, payload) => rpc.call(channel, prefix + endpoint, payload)
      const probe = (/** @type {string[]} */ route) => send(route, 'status', {}).then(() => route)
      return async (endpoint, payload) => {
        found ??= await probe(ROUTES[0]).catch(() => probe(ROUTES[1]))
        const result = await send(found, endpoint, payload)
        if (!result.ok) throw new Error(result.error.message)
        return result.value
      }
    }

    /** @type {(className: string, text: unknown, props?: object) => unknown} */
    const line = (className, text, props) => text && h('p', { className, ...props }, text)
    /** @type {(text: unknown, props?: object) => unknown} */
    const alert = (text, props) => line('pith-error', text, { role: 'alert', ...props })

    /** @param {number[]} shares */
    const bar = (shares) =>
      h(
        'div',
        { className: 'pith-bar', 'aria-hidden': true },
        ...shares.map((share) => h('div', { style: { width: `${share * 100}%` } })),
      )

    /** @param {Table} table */
    function table({ columns, rows }) {
      const hasChart = rows.some((row) => row.bar)
      /** @type {(tag: string, cells: string[], chart?: unknown) => unknown} */
      const row = (tag, [name, ...values], chart) =>
        h(
          'tr',
          null,
          h('th', null, name),
          hasChart && h(tag, { className: 'pith-chart' }, chart),
          ...values.map((value) => h(tag, null, value)),
        )
      const body = rows.map(({ cells, bar: shares }) => row('td', cells, shares && bar(shares)))
      return rows.length > 0 && h('table', null, h('thead', null, row('th', columns)), h('tbody', null, ...body))
    }

    /** @param {string[]} figure */
    const figure = ([label, value]) => h('div', null, h('dt', { className: 'pith-hint' }, label), h('dd', null, value))

    /** @param {Section} section */
    const card = (section) =>
      h(
        'section',
        { key: section.id, className: 'pith-card', 'data-section': section.id },
        h('h3', null, section.headline && h('strong', null, section.headline), section.title),
        section.bar && bar(section.bar),
        line('pith-hint', section.hint),
        section.figures && h('dl', { className: 'pith-figures' }, ...section.figures.map(figure)),
        section.table && table(section.table),
        ...(section.notes ?? []).map((note) => h('p', null, note)),
      )

    /** @param {{ field: Field, value: unknown, isInvalid: boolean, onChange(value: unknown): void }} props */
    function Setting({ field, value, isInvalid, onChange }) {
      const id = useId()
      const isSwitch = field.type === 'boolean'
      const props = {
        id,
        name: field.key,
        'aria-invalid': isInvalid,
        'aria-describedby': `${id}-about`,
        [isSwitch ? 'checked' : 'value']: value,
        onChange: (/** @type {any} */ { target }) => onChange(isSwitch ? target.checked : target.value),
      }
      const control = field.choices
        ? h('select', props, ...field.choices.map((choice) => h('option', null, choice)))
        : h('input', { ...props, ...(isSwitch ? { type: 'checkbox' } : { type: 'text', inputMode: 'numeric' }) })
      const about = { id: `${id}-about` }
      const text = isInvalid ? alert(field.invalid, about) : line('pith-hint', field.hint, about)
      return h(
        'div',
        { className: 'pith-field' },
        h('div', null, h('label', { htmlFor: id }, field.label), text),
        control,
      )
    }

    /** Only what was edited, so that the other keys go on following the profile. @param {Record<string, unknown>} edits */
    function patchOf(edits) {
      /** @type {Record<string, any>} */
      const patch = {}
      for (const [key, typed] of Object.entries(edits)) {
        const digits = /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.exec(String(typed))?.[1]
        const value = digits ? Number(digits.replaceAll(',', '')) : typed
        const [section, name] = key.split('.')
        patch[section] = name ? { ...patch[section], [name]: value } : value
      }
      return patch
    }

    /** @param {{ page: Page, call: Call, refresh(): Promise<void> }} props */
    function Form({ page: { words, fields }, call, refresh }) {
      const [edits, setEdits] = useState({})
      const [issues, setIssues] = useState()
      /** @param {Event} event */
      async function save(event) {
        event.preventDefault()
        const outcome = await call('config', patchOf(edits)).catch(({ message }) => ({
          issues: [{ path: [], message }],
        }))
        if (outcome.issues.length === 0) await refresh().then(() => setEdits({}))
        setIssues(outcome.issues)
      }
      /** @type {Issue[]} */
      const faults = issues ?? []
      const isEdited = Object.keys(edits).length > 0
      /** @param {Field} field */
      const setting = (field) =>
        h(Setting, {
          field,
          value: edits[field.key] ?? field.value,
          isInvalid: field.key in edits && faults.some(({ path }) => path.join('.') === field.key),
          onChange: (/** @type {unknown} */ value) => setEdits({ ...edits, [field.key]: value }),
        })
      return h(
        'form',
        { className: 'pith-card', onSubmit: save },
        h('h3', null, words.settings),
        line('pith-hint', words.settingsHint),
        ...fields.map(setting),
        // A fault that was already in pith.json has no field of its own.
        ...faults.filter(({ path }) => !(path.join('.') in edits)).map(({ message }) => alert(message)),
        h(
          'div',
          { className: 'pith-row' },
          h('p', { className: 'pith-hint', role: 'status' }, issues?.length === 0 && !isEdited && words.saved),
          h('button', { type: 'submit', disabled: !isEdited }, words.save),
        ),
      )
    }

    /** @param {{ call: Call, locale: string }} props */
    function Panel({ call, locale }) {
      const [{ page, error }, setState] = useState({})
      const [isCounting, setCounting] = useState(false)
      const refresh = useCallback(
        (rebuild = false) =>
          call('page', { locale, rebuild }).then(
            (page) => setState({ page }),
            ({ message }) => setState((/** @type {object} */ state) => ({ ...state, error: message })),
          ),
        [call, locale],
      )
      useEffect(() => {
        let isOpen = true
        const poll = async () => {
          if (isOpen && !document.hidden) await refresh()
          if (isOpen) setTimeout(poll, REFRESH_MS)
        }
        poll()
        return () => {
          isOpen = false
        }
      }, [refresh])
      if (!page) return h('p', { role: 'status' }, error ?? '…')
      const { words } = page
      const recount = () => {
        setCounting(true)
        refresh(true).then(() => setCounting(false))
      }
      return h(
        'div',
        { className: 'pith' },
        h('style', null, page.style),
        h(
          'div',
          { className: 'pith-row' },
          h('h2', null, TITLE),
          h('span', { className: 'pith-badge' }, page.badge),
          h(
            'button',
            { type: 'button', disabled: isCounting, onClick: recount },
            isCounting ? words.rebuilding : words.rebuild,
          ),
        ),
        line('pith-hint', words.intro),
        alert(error),
        page.notices.map((/** @type {string} */ notice) => line('pith-notice', notice, { key: notice })),
        page.sections.map(card),
        h(Form, { page, call, refresh }),
      )
    }

    return {
      inject: ['slots', 'connection', 'locale'],
      /** @param {any} ctx */
      apply(ctx) {
        const call = connect(ctx.connection.rpc)
        const onLocaleChange = (/** @type {() => void} */ listener) => ctx.locale.subscribe(listener)
        const component = () =>
          h(Panel, { call, locale: useSyncExternalStore(onLocaleChange, () => ctx.locale.getSnapshot().active) })
        ctx.slots.inject('settings.section', () =>
          ctx.slots.register({ name: 'settings.section', id: 'pith', order: 90, label: () => TITLE }, component),
        )
        ctx.inject(['betterSidebar'], (/** @type {any} */ scope) => {
          scope.effect(() => scope.betterSidebar.registerTab({ id: 'pith', title: TITLE, single: true, component }))
        })
      },
    }
  },
})
