// Types for public/: what the server and the page tell each other, and what Chainlit gives a card.

type Child = Node | string | false | 0 | null | undefined;

// Window messages.

interface Status {
  chat: string;
  begun: boolean;
  /** Null for the default one. */
  chosenTeam: string | null;
  state: "idle" | "in_line" | "working" | "waiting" | "held" | "recording" | "unfinished";
  activity: string;
  /** The person has taken it over. */
  hasBrowser: boolean;
  hasPage: boolean;
  planFirst: boolean;
  model: string | null;
  spend: string | null;
  canChooseModel: boolean;
  limits: { characters: number; files: number };
  held: HeldMessage | null;
}
type HeldMessage = Record<"id" | "text" | "origin", string> &
  Record<"hasPassword" | "hasCard" | "isPlan", boolean> & { files: string[] };

/** Each message's name, and its fields. */
interface Messages {
  // From the server.
  status: Status;
  refused: { text: string };
  "show-card": object;
  "chat-deleted": object;
  "chat-not-open": object;
  "team-gone": { chat: string };
  // To the server.
  answer: { question: string; text: string };
  "approve-plan": { question: string; steps: string[] };
  attaching: object;
  "choose-model": object;
  continue: object;
  decide: { approval: string; decision: string };
  "go-on": { question: string };
  "hand-back": object;
  held: { id: string; way: string; site: string; save: boolean };
  "list-chats": object;
  "model-cancelled": object;
  looking: { on: boolean };
  "model-saved": object;
  "plan-first": { on: boolean };
  region: { language: string; timeZone: string };
  "show-earlier": object;
  stop: object;
  "too-large": { characters: number; files: number };
  // Within the page.
  record: object;
  "mend-routine": ToMend;
  "save-routine": { chat: string; run: string };
  "model-changed": { model: string | null };
  "show-search": object;
  "take-over": object;
  watch: object;
}

// The live view's socket.

interface LiveState {
  page: "open" | "lost" | "none" | "unreachable";
  address: string;
  loading: boolean;
  tabs: LiveTab[];
  canGoBack?: boolean;
  holder?: string;
  takingOver?: boolean;
  dialog?: LiveDialog;
  picker?: LivePicker;
  chooser?: LiveChooser;
  recording?: LiveRecording;
}
type LiveChooser = { id: string; takesSeveral: boolean; mostBytes: number };
type LiveRecording = { steps: string[]; count: number };
type LiveTab = { id: string; title: string; current: boolean };
type LiveDialog = { id: string; kind: string; message: string; text: string };
type LiveOption = { value: string; label: string; group: string; disabled: boolean };
type LivePicker = Record<"id" | "kind" | "value" | "min" | "max" | "step", string> & {
  options: LiveOption[];
  corner: [number, number];
};
interface LiveHandlers {
  frame(jpeg: Blob): Promise<void>;
  lost(): void;
  state(state: LiveState): void;
  notice(message: { text: string }): void;
  recorded(message: { run: string }): void;
  copied(message: { text: string }): void;
}

// The dialogs.

/** A field's own settings, and any property of its control. With `rows` it is a text area. */
type TextOptions = Partial<Omit<HTMLInputElement, "list">> & { about?: string | Node; rows?: number; list?: string };
interface PagedDialog {
  root: HTMLDialogElement;
  /** Draws the list that the dialog opens on. */
  home(): Promise<void>;
  /** `page` is called to fill the dialog. */
  open(page: () => unknown): Promise<void>;
  /** `unsaved` tells whether leaving would lose something. */
  show(heading: string, content: Child[], buttons: Child[], unsaved?: () => boolean): void;
  say(words: string): void;
  /** One thing at a time, so that a double click saves one team or starts one run. What it throws is shown. */
  attempt(action: () => unknown): Promise<void>;
  close(): void;
}
interface SettingsPage extends Record<"name" | "title" | "about", string> {
  load(): Promise<{ show(dialog: PagedDialog): unknown }>;
}
type Account = Record<"id" | "name", string> &
  Record<"hasAccount" | "hasPassword" | "isAdmin", boolean> & { shortest: number };
interface Logins {
  logins: { origin: string; username: string; hasAuthenticator: boolean }[];
  certificates: Record<"host" | "fingerprint" | "issuer", string>[];
  sites: string[];
  open?: { site: string; origin: string };
  problem?: string;
}
type Memory = { id: number; text: string; at: string };
type SearchWays = Record<"fromSettings" | "providers", string[]> & {
  saved: { name: string; host: string } | null;
  mayChange: boolean;
  problem: string;
};
type SiteRule = { id: number; site: string; words: string; meaning: string; isOwn: boolean; at: string };

/** A team or a routine in its list. `shared` is missing where there are no accounts. */
type Listed = { name: string; title?: string; mistake?: string; shared?: boolean; whom?: string; by?: string };
type ListedTeam = Listed & { description?: string; own?: boolean; icon?: string; lost?: string };
/** `orders` are the ways to read a taught date that does not show whether its day or its month comes first. */
interface RoutineInput extends Record<"name" | "kind" | "example" | "written", string> {
  default: string | null;
  options: string[];
  orders: string[];
}
interface Routine extends Listed {
  summary: string;
  writes: boolean;
  decides: boolean;
  inputs: RoutineInput[];
  outputs: string[];
  steps: string[];
  sites?: string[];
  version?: string;
}
/** `optional` and `decide` are null where the step cannot have them. */
interface EditedStep extends Record<"writes" | "canPoint" | "canGoThere" | "needsQuestion", boolean> {
  words: string;
  picture: string | null;
  uses: string[];
  optional: boolean | null;
  decide: string | null;
}
type EditedRoutine = { name: string; version: string; hasPage: boolean; inputs: RoutineInput[]; steps: EditedStep[] };
/** With `step`, from 0, that step's page is open in the chat. */
type ToMend = { name: string; step?: number; why?: string };
interface Schedule extends Record<"chat" | "title" | "routine" | "task" | "times" | "when" | "state", string> {
  id: number;
  inputs: Record<string, string>;
  paused: boolean;
  writes?: { approved: boolean; what: string };
}
interface Window {
  /** The colours of public/theme.json. */
  theme?: Record<string, Record<string, string>>;
}

type Need = {
  key: string;
  chat: string | null;
  title: string;
  reason: "approval" | "question" | "paused" | "browser" | "needs_user" | "limit" | "interrupted" | "failed" | "news";
  words: string;
  since: string | null;
  can_dismiss: boolean;
};
type Waiting = {
  needs: Need[];
  working: Record<string, string>;
  scheduled: string[];
  newest: string | null;
  lookedAt: string[];
};
/** `isComing` holds from when the box is given the file until it shows it. */
type DraftFile = { id: string | null; name: string; isComing?: boolean; isSent?: boolean };
type Draft = { chat: string | null; text: string; files: DraftFile[]; removed: string[]; isTouched: boolean };

/** A team, or a team inside one, while it is edited. */
interface Team {
  agents: Agent[];
  title?: string;
  icon?: string;
  order?: string;
  starters?: { label: string; message: string }[];
}
interface Agent {
  name: string;
  kind?: string;
  prompt?: string;
  /** The part of a surfer's prompt that comes before the person's own. */
  browsing?: string;
  memory?: boolean;
  model?: string;
  finishes?: boolean;
  keeps_variables?: boolean;
  read_only?: string[];
  tools?: string[];
  team?: Team;
  sees?: Agent[];
  last?: Map<Agent, number | null>;
  handoffs?: Agent[];
  runs_code_from?: Agent[];
}
/** What the server lets the editor choose from, and the saved team that is open. */
interface Offer {
  name: string;
  version: string | null;
  defaults: object;
  fields: Record<string, string[]>;
  prompts: Record<string, string>;
  tools: { name: string; description: string; read_only: boolean; lender: string }[];
  icons: string[];
  freeIcon: string;
  lost: string;
}

// The cards in public/elements.

/** Chainlit puts this in a card's scope. Each card casts it to its entry in `Cards`. */
declare const props: unknown;
declare function sendUserMessage(text: string): void;
declare var footwork: Pick<typeof import("../public/lib/dom.js"), "element"> &
  Pick<typeof import("../public/lib/messages.js"), "sendMessage"> &
  typeof import("../public/lib/requests.js");
declare var footworkPlanDrafts: Record<string, string>;
declare var footworkSignInDrafts: Map<string, SignInValues>;

type SignInValues = Record<"username" | "password" | "code" | "authenticator", string> &
  Record<"save" | "stay" | "usesKey", boolean>;
type FormStatus = { busy?: boolean; done?: boolean; saved?: boolean; error?: string };
type OwnBrowserState = Partial<
  Record<"stage" | "problem" | "opens", string> & Record<"isOffered" | "canShow", boolean>
> & { sites?: { name: string; isExpected: boolean }[] };
type Provider = Record<"id" | "label" | "default_address" | "default_model" | "key_page" | "advice", string> &
  Record<"needs_address" | "needs_key", boolean>;
type ModelGuide = Record<"introduction" | "choosing" | "cost", string> & Record<"has_model" | "can_choose", boolean>;
type SavedModel = Record<"provider" | "model" | "address", string> & { has_key: boolean };
type ShownValue = { label: string; sides: [string, string][]; remark: string; isHidden: boolean; hasLines: boolean };
type Source = Record<"text" | "url" | "picture" | "caption" | "read_at", string> & { found: boolean };
type SentChange = Record<"headline" | "url" | "outcome" | "reply", string> & {
  values: ShownValue[];
  isInDoubt: boolean;
};

interface Cards {
  NextTour: { next: Record<"label" | "request", string> | null; again: string | null };
  Approval: Record<"id" | "kind" | "headline" | "question" | "origin" | "action" | "outcome", string> &
    Record<"warning" | "reminder" | "allowance" | "harmless", string> & {
      values: ShownValue[];
      details: ShownValue[];
      code: string[];
      takesCorrections: boolean;
      teamSays?: { label: string; text: string };
    };
  Choices: { question: string; choices: string[] };
  GoOn: { question: string; label: string };
  Matching: Record<"inputs" | "header" | "cells", string[]> &
    Record<"columns" | "fixed", Record<string, string>> & { question: string };
  ModelForm: { problem?: string };
  Plan: { question: string; steps: string[] };
  Repair: { run: string; routine: string; changes: string[] };
  Rows: Record<"total" | "done" | "failed" | "unknown" | "skipped", number> & {
    words: string;
    timeLeft: string;
    problems: string[];
  };
  OwnBrowser: { chat: string; question: string; origin: string; turnedAway: boolean };
  RunActions: { chat: string; run: string; canBeRoutine: boolean; mend: ToMend | null };
  SignIn: {
    chat: string;
    question: string;
    kind: "sign_in" | "code" | "captcha";
    origin: string;
    has_no_form: boolean;
    was_refused: boolean;
  };
  Sources: { sources: Source[]; changes: SentChange[]; unseen_links: string[]; pictures: string; ticketQuery: string };
  Table: { name: string; header: string[]; rows: string[][]; total_rows: number; total_columns: number };
}

declare module "@/components/ui/button" {
  export const Button: import("react").FC<
    import("react").ComponentProps<"button"> & { variant?: "default" | "outline" | "ghost"; size?: "sm" }
  >;
}
declare module "sonner" {
  export const toast: Record<"error" | "success", (text: string) => void>;
}
