// Whose saved output a session may read: its own, and that of the sessions it was forked from.

/** Calls that come with no agent, as in plain Cordis, share one session. */
const NO_SESSION = 'none'

/** @param {any} session */
export const sessionIdOf = (session) => /** @type {string} */ (session?.header.id ?? NO_SESSION)

/** A plain subagent has a parent too, but starts empty. 0.1 marks a fork with `seedLength`, 0.2 with `isSeeded`. */
const forkedFrom = (/** @type {any} */ header) =>
  header?.isSeeded || header?.seedLength > 0 ? header.parentSession : undefined

/**
 * @param {any} ctx
 * @param {(where: string, error: unknown) => void} onFault
 * @returns {(session: any) => Promise<string[]>} the session's id, then its ancestors', nearest first
 */
export function createLineage(ctx, onFault) {
  /** @type {WeakMap<object, string[]>} */
  const known = new WeakMap()

  /** 0.1 lists headers, 0.2 snapshots that hold them. @returns {Promise<any[]>} */
  const storedHeaders = async () =>
    ((await ctx.get('sessionPersistence')?.list()) ?? []).map((/** @type {any} */ entry) => entry.header ?? entry)

  return async (session) => {
    const ids = [sessionIdOf(session)]
    if (!session || known.has(session)) return known.get(session) ?? ids
    try {
      /** @type {any[] | undefined} */
      let stored
      for (let parent = forkedFrom(session.header); parent && !ids.includes(parent); ) {
        ids.push(parent)
        const live = ctx.get('sessions')?.get(parent)?.header
        if (!live) stored ??= await storedHeaders()
        parent = forkedFrom(live ?? stored?.find(({ id }) => id === parent))
      }
      known.set(session, ids)
    } catch (error) {
      onFault('lineage', error)
    }
    return ids
  }
}
