// The pages of Settings that only an admin has.

/** @type {SettingsPage[]} */
export const ADMIN_PAGES = [
  {
    name: "accounts",
    title: "Accounts",
    about: "Invite colleagues, and decide who is an admin.",
    load: () => import("./accounts.js"),
  },
  {
    name: "spend",
    title: "Budgets and spend",
    about: "What the AI has cost each month, and how much it may.",
    load: () => import("./spend.js"),
  },
  {
    name: "hosts",
    title: "Private hosts",
    about: "Sites on your own network that colleagues may use.",
    load: () => import("./hosts.js"),
  },
  {
    name: "approvals",
    title: "Approvals",
    about: "Who allowed what, when and where.",
    load: () => import("./approvals.js"),
  },
  {
    name: "health",
    title: "Health",
    about: "Check that every part of Footwork works.",
    load: () => import("./health.js"),
  },
];
