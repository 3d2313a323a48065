// Types for the script that runs in every browsed page.

type Style = CSSStyleDeclaration;
type Box = { left: number; top: number; right: number; bottom: number };
type Point = [x: number, y: number];
// biome-ignore lint/suspicious/noExplicitAny: a page may call an intercepted method with anything.
type Around<T> = (proceed: (...args: unknown[]) => any, args: any[], self: T) => unknown;
type ElementTest = (each: AnyElement) => unknown;

/** The action that Python last began. */
interface Action {
  number: number;
  inChat: number;
  underWay: boolean;
  progressAt: number;
  rested: boolean;
  approvedSockets: string[];
}

/** When the page last moved, and during which action it was last changed, given or rid of content, or pressed. */
type Stir = Record<"at" | "frames" | "inputAt" | "mutatedIn" | "rebuiltIn" | "pressedIn", number>;

/** A timer, request or socket message, and the action that it goes back to. */
interface Job {
  action: number;
  inChat: number;
  chainBegan: number;
  trail: string[];
  loops: boolean;
  until?: number;
  isRequest?: boolean;
  isSent?: boolean;
  dueAt?: number;
}

/** A document as it was to be printed. `sheets` holds styles. */
type Copied = string | CopiedElement;
type CopiedRoot = { children: Copied[]; sheets: string[] };
type CopiedDocument = CopiedRoot & { base: string; has_doctype: boolean };
interface CopiedElement extends Partial<CopiedRoot> {
  tag: string;
  space: string;
  attributes: Record<string, string>;
  value?: string;
  is_chosen?: boolean;
  pixels?: string;
  shadow?: CopiedRoot;
  document?: CopiedDocument;
}
type SavePickerOptions = { suggestedName?: string; types?: { accept?: Record<string, string | string[]> }[] };

/** One thing that `walk` met. */
interface Entry {
  kind:
    | ("text" | "control" | "picture" | "frame" | "dialog")
    | ("space" | "break" | "cell" | "row" | "row_end" | "area" | "end");
  element?: AnyElement;
  box?: Box;
  text?: string;
  role?: string;
  owner?: Entry;
  heading?: number;
  label?: AnyElement;
  notice?: AnyElement;
  isCode?: boolean;
  isTight?: boolean;
  inSentence?: boolean;
  isOffScreen?: boolean;
  /** In a dialog, menu or form that is listed whole. */
  isInPart?: boolean;
  isBehind?: boolean;
  listRow?: AnyElement;
}
type Entries = Entry[] & { hasOverlay?: boolean; isCut?: boolean };

/** What an element's ancestors mean for it, during a walk. */
interface Inherited {
  clip: Box;
  positionedClip: Box;
  /** How far a part that is listed whole reaches. */
  extent?: Box;
  listRow?: AnyElement;
  cursor: string;
  selectors: string[];
  owner?: Entry;
  heading?: number;
  label?: AnyElement;
  notice?: AnyElement;
  delegates?: boolean;
  isCode?: boolean;
  inControl?: boolean;
  inRow?: boolean;
  inRowCell?: boolean;
  inCell?: boolean;
  inSideArea?: boolean;
}

/** A control, as Python is told of it. */
interface Control {
  role: string;
  name: string;
  kind?: string;
  ref?: string;
  secret?: boolean;
  flags?: string[];
  filled?: boolean;
  purpose?: string;
  value?: string;
  error?: string;
  options?: string[];
  more_options?: number;
  hint?: string;
  context?: string;
  box?: number[];
  focused?: boolean;
  covered?: boolean;
  is_behind?: boolean;
  is_off_screen?: boolean;
  is_cut?: boolean;
  is_region?: boolean;
  is_reported?: boolean;
  needs_place?: boolean;
}

/** What a ref stands for. */
interface Target {
  element: WeakRef<AnyElement>;
  role: string;
  meaning: ReturnType<typeof meaningOf>;
  likeness: ReturnType<typeof likenessOf>;
  tag: string;
  id: string;
  name: string;
  context?: string;
  /** The text of its row when the context was given. */
  rowText?: string;
  hasTwins?: boolean;
  reportedState?: string;
}

/** The text of a field or of a code editor. Offsets count one for each line end. */
interface TextModel {
  label?: string;
  text(): string;
  isReadOnly: boolean;
  focus(): void;
  selection(): number[];
  replace(start: number, end: number, added: string): void;
  /** The field that the editor stands in for. */
  namesake?: AnyElement;
}

/** What a field should hold, and the words that stood beside it before it was filled in. */
type Asked = { text: string; isExact?: boolean; beside?: string; page?: string };

/** A stretch of an editor's Markdown. One that is the document's own text has a node. */
interface RichPiece {
  /** On the space that stands for an empty cell. */
  cell?: Element;
  text: string;
  node?: Text;
  offset?: number;
  marks?: string[][];
  /** The outermost block that it is in. */
  block?: Node;
  isMarkup?: boolean;
  isSpace?: boolean;
  mayCollapse?: boolean;
}

interface RichLine {
  prefix: string;
  indent: string;
  pieces: RichPiece[];
  block: Node;
  isApart: boolean;
  isCode: boolean;
}

/** A field near an action, for the approval's card. */
interface FormField {
  names: string[];
  label: string;
  value: string;
  shown: string;
  hidden: boolean;
  secret: boolean;
  toggles: boolean;
  is_personal: boolean;
  searches?: boolean;
  options?: Record<string, string>;
  row?: string;
  key?: string;
}

/** The control that an action is aimed at, for deciding what to ask. */
interface AimedControl {
  links: unknown[][];
  role?: string;
  wording?: string;
  link?: string;
  buttons?: string[];
  shows?: boolean;
  fields?: FormField[];
  form?: object;
  row?: string;
  amounts?: string[];
  page_text?: string;
  in_search?: boolean;
}

interface Window {
  jQuery?: {
    _data?(node: Node, key: "events"): Record<string, { selector?: string }[]>;
    data(node: Node, key: "uiSlider"): { options: { min: number; max: number; value: number; values?: number[] } };
    data(node: Node, key: "uiSliderHandleIndex"): number;
  };
  monaco?: { editor?: { getEditors?(): { getDomNode(): Element }[] } };
  /** Bindings that Python adds. */
  __footworkMaySend(message: object): Promise<boolean>;
  __footworkTypedPassword?(password: string): void;
  __footworkHandOver?(json: string): Promise<void>;
}
interface CSSStyleDeclaration {
  webkitTextSecurity?: string;
}
// Every effect in a document is a KeyframeEffect.
interface AnimationEffect {
  target: Element | null;
  getKeyframes(): ComputedKeyframe[];
}
