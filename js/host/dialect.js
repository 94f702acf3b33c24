// Tells js/repeats/ which files DSH's tools read and write. It touches no host, so stored sessions can use it too.
import { READ_FOOTER_CHARS, READ_PAGE_LINES, READ_TOOL, subjectOf } from '../history/calls.js'
import { resolvePath } from '../repeats/paths.js'
import { accessOfCommand } from '../repeats/shell.js'
import { readOutput } from './output.js'
import { PROGRAM_TOOL, SHELL_TOOLS } from './tools.js'

/** @import { Access, Dialect, Write } from '../repeats/types.js' */

/** A page ends at 50 KiB, whatever its limit in lines. */
const FULL_PAGE_CHARS = 45_000
const READ_FOOTER = /\n\((End of file|Output capped|Showing lines)[^\n]*\)\n<\/content>$/

/** A write for each hunk of an `apply_patch` text. @type {(patch: string, directory: string) => Write[]} */
function writesOfPatch(patch, directory) {
  return patch.split(/^(?=\*\*\* \w+ File: )/m).flatMap((section) => {
    const [, verb, name] = /^\*\*\* (Add|Update) File: (.+)/.exec(section) ?? []
    return (name ? section.split(/^@@.*/m) : []).flatMap((hunk) => {
      /** @type {(signs: RegExp) => string} */
      const side = (signs) => [...hunk.matchAll(signs)].map(([, line]) => `${line}\n`).join('')
      const [text, replaced] = [side(/^[+ ](.*)/gm), verb === 'Add' ? undefined : side(/^[- ](.*)/gm)]
      return text || replaced ? { path: resolvePath(directory, name), text, replaced } : []
    })
  })
}

/** @type {(tool: string, args: Record<string, any>, cwd: string) => Partial<Access>} */
function filesOf(tool, args, cwd) {
  /** @param {unknown} value */
  const textOf = (value) => (typeof value === 'string' ? value : '')
  if (SHELL_TOOLS.includes(tool)) return accessOfCommand(textOf(args.command), resolvePath(cwd, textOf(args.workdir)))
  if ((tool === 'apply_patch' || tool === 'edit') && args.patch)
    return { writes: writesOfPatch(textOf(args.patch), cwd) }
  const path = () => resolvePath(cwd, textOf(args.file_path ?? args.path))
  switch (tool === 'str_replace_editor' ? `${tool} ${args.command}` : tool) {
    case READ_TOOL:
      return {
        reads: [path()],
        window: { style: 'read', first: Number(args.offset) || 1, limit: Number(args.limit) || READ_PAGE_LINES },
      }
    case 'str_replace_editor view':
      return { reads: [path()], window: { style: 'view', limit: 0 } }
    case 'write':
    case 'str_replace_editor create':
      return { writes: [{ path: path(), text: textOf(args.content ?? args.file_text) }] }
    case 'edit':
    case 'str_replace_editor str_replace':
    case 'str_replace_editor insert': {
      const [text, replaced] = [args.new_string ?? args.new_str, args.old_string ?? args.old_str].map(textOf)
      return { writes: [{ path: path(), text, replaced }] }
    }
    default:
      return {}
  }
}

/** @type {(header: { cwd?: string }) => Dialect} */
export function dialectFor(header) {
  const cwd = resolvePath('', header.cwd ?? '.')
  return {
    readOutput,
    accessOf(tool, args) {
      if (tool === PROGRAM_TOOL || tool.startsWith('context_')) return undefined
      return { subject: subjectOf(args), reads: [], writes: [], ...filesOf(tool, args, cwd) }
    },
    reachesEnd(text) {
      const footer = READ_FOOTER.exec(text.slice(-READ_FOOTER_CHARS))
      if (footer) return footer[1] === 'End of file'
      return text.length > FULL_PAGE_CHARS ? false : undefined
    },
  }
}
