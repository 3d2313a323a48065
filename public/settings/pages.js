// The pages of Settings that everybody has.

/** @type {SettingsPage[]} */
export const OWN_PAGES = [];
