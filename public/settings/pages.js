// The pages of Settings that everybody has.

/** @type {SettingsPage[]} */
export const OWN_PAGES = [
  { name: "model", title: "Model", about: "The AI that does the thinking.", load: () => import("./model.js") },
  { name: "search", title: "Web search", about: "How Footwork looks things up.", load: () => import("./search.js") },
  {
    name: "logins",
    title: "Logins",
    about: "Saved passwords, and where you stay signed in.",
    load: () => import("./logins.js"),
  },
  { name: "memory", title: "Memory", about: "What you asked to have remembered.", load: () => import("./memory.js") },
  {
    name: "rules",
    title: "Site rules",
    about: "What Footwork may do without asking.",
    load: () => import("./site-rules.js"),
  },
  {
    name: "notifications",
    title: "Notifications",
    about: "Get an email or a message when you are needed.",
    load: () => import("./notifications.js"),
  },
  {
    name: "limits",
    title: "Limits",
    about: "How long a chore may go on, and what it may cost.",
    load: () => import("./limits.js"),
  },
  { name: "tokens", title: "Tokens", about: "Let other programs start chores.", load: () => import("./tokens.js") },
  {
    name: "storage",
    title: "Storage and backup",
    about: "What takes the room, and a copy to keep.",
    load: () => import("./storage.js"),
  },
];
