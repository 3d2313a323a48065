// The pages of Settings that only an admin has.

/** @type {SettingsPage[]} */
export const ADMIN_PAGES = [];
