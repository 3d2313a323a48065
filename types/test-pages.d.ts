// What the scripts in tests/ and benchmarks/ find in their pages.

// The widgets are installed only when their tests run, so their own types are not at hand.
declare module "@shoelace-style/*";
declare module "*.css";
declare module "@codemirror/*";
declare module "ace-builds*";
declare module "autonumeric";
declare module "codemirror*";
declare module "draft-js";
declare module "imask";
declare module "inputmask";
declare module "monaco-editor/*";
declare module "prosemirror-*";
declare module "@mui/material";
declare module "@radix-ui/*";
declare module "jquery";
declare module "quasar";
declare module "select2";
declare module "sortablejs";
declare module "vue";
declare module "tinymce*";
declare module "ag-grid-community";
declare module "datatables.net-dt";
declare module "flatpickr";
declare module "quill";
declare module "react-dom/client";
declare module "react-select";
declare module "react-window";
declare module "tabulator-tables";

interface Window {
  form: unknown;
  order: unknown;
  grid: unknown;
  held(name?: string): string;
  picker: unknown;
  quill: unknown;
  chosen: Record<string, string[]>;
  benchmarkTargets: Map<Element, string[]>[];
}

// MiniWoB's own.
declare const core: {
  EP_TIMER: number;
  countdownTimer(): void;
  startEpisodeReal(): void;
  endEpisode(...given: unknown[]): void;
};
declare const WOB_RAW_REWARD_GLOBAL: number;
declare const WOB_REWARD_REASON: string | null;
interface Math {
  seedrandom(seed: string): void;
}

// The DevTools console's.
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;
