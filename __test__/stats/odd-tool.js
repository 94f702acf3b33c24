// A host plugin with one tool whose name is markup, as an MCP server could supply.
export const ODD_NAME = '<img src=x onerror=alert(1)>'
export const ODD_OUTPUT = 'a line from the odd tool\n'.repeat(100)

export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({
    name: ODD_NAME,
    description: 'Prints some lines.',
    parameters: { type: 'object' },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    execute: async () => ODD_OUTPUT,
  })
}
