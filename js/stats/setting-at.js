// Looks a setting up by its dotted key, for the places that list settings from the table of keys.

/** @param {unknown} settings whole or in part @param {string} key @returns {unknown} */
export const settingAt = (settings, key) =>
  key.split('.').reduce((/** @type {any} */ section, name) => section?.[name], settings)
