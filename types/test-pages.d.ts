// What the scripts in tests/ and benchmarks/ find in their pages.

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
