// Reads a result's id as a model or a user may spell it.

/** Bare, as in an id line, or in a saved file's name. A near miss passes, to be answered as unknown. @param {unknown} value */
export function readId(value) {
  const spelled = String(value).trim().toLowerCase()
  if (/^(?:\*|all)$/.test(spelled)) return undefined
  const [, bare, inPath] =
    /^(?:id[ :=]*)?[["'`]?#?([0-9a-z]{4,64})[\]"'`]?$|(?:^|[\\/])([0-9a-f]{8,64})(?:-[0-9a-f]{8})?\.txt$/.exec(
      spelled,
    ) ?? []
  if (!bare && !inPath) throw new Error("id must be the 8 or more hex digits in one result's banner, id line or stub")
  return bare ?? inPath
}
