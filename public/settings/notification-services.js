// What each service asks of the person, and where they find it. `kind` names the form in target_forms.py.
import { flag, text } from "../dialogs/fields.js";
import { folded, link, MASKED, paragraph } from "./parts.js";

const PLAIN = { spellcheck: false, autocapitalize: "none" };
const NEEDED = { ...PLAIN, required: true };

const byAddress = (name, about, label = "Webhook address") => ({
  name,
  kind: "webhook",
  fields: (target) => [text(target, "address", label, { about, ...NEEDED })],
});

const emailFields = (target) => [
  text(target, "mailbox", "Your email address", { about: "Footwork sends from this mailbox.", ...NEEDED }),
  text(target, "password", "App password", {
    about:
      "Most providers refuse your usual password here. Look for “app password” in the mailbox's security settings. " +
      "It is kept encrypted, and the AI model never sees it.",
    ...MASKED,
  }),
  text(target, "server", "Mail server", {
    about:
      "Leave it empty for Gmail, Yahoo, Fastmail, GMX or Zoho. Otherwise it is the “outgoing” or “SMTP” server on " +
      "your provider's help page, such as smtp.example.com or smtp.example.com:465.",
    ...PLAIN,
  }),
  folded(
    "More choices",
    text(target, "to", "Send to", { about: "If it is to go to another address.", ...PLAIN }),
    text(target, "username", "User name", { about: "If it is not the email address.", ...PLAIN }),
    flag(target, "unencrypted", "The mail server has no encryption", "For one in your office that needs no password."),
  ),
];

const telegramFields = (target) => [
  text(target, "token", "Bot's token", {
    about: "In Telegram, send /newbot to @BotFather, which answers with a token. Then send your new bot any message.",
    ...MASKED,
    required: true,
  }),
  text(target, "chat", "Chat ID", { about: "Your own is the number that @userinfobot tells you.", ...NEEDED }),
];

const appriseFields = (target) => [
  text(target, "address", "Apprise URL", NEEDED),
  paragraph(link("How each service's URL is written", "https://appriseit.com/services/")),
];

export const SERVICES = {
  email: { name: "Email", kind: "email", fields: emailFields },
  slack: byAddress(
    "Slack",
    "At api.slack.com/apps, make an app, turn on Incoming Webhooks, add one for a channel, and copy its address.",
  ),
  teams: byAddress(
    "Microsoft Teams",
    "In a channel's menu, choose Workflows, pick the one that sends webhook alerts to a channel, and copy its address.",
  ),
  discord: byAddress(
    "Discord",
    "In a channel's settings, choose Integrations, then Webhooks. Make one, and copy its URL.",
  ),
  google: byAddress("Google Chat", "In a space's menu, choose Apps & integrations, add a webhook, and copy its link."),
  telegram: { name: "Telegram", kind: "telegram", fields: telegramFields },
  ntfy: byAddress(
    "ntfy, an app for your phone",
    "In the app, subscribe to a topic with a name that nobody could guess. Enter https://ntfy.sh/ and that name.",
    "Topic's address",
  ),
  webhook: byAddress(
    "Webhook",
    "For a program or a service such as Zapier. It is sent a title and a message, as JSON.",
  ),
  other: { name: "Another service", kind: "apprise", fields: appriseFields },
};
