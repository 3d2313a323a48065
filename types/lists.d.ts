// Types for the page script's reading of tables and lists.

/** A table, a grid, or a container of like items. */
interface RowList {
  root: AnyElement;
  /** What its items are like. A table has none. */
  pattern?: { outside: string; inside: string; tags: string };
  /** Its items are lines of cards. */
  hasLines?: boolean;
  isHeaded?: boolean;
  /** The same on each of its pages. */
  shape: string;
  size: number;
  weight: number;
  score?: number;
  /** The columns' headings, by their keys. */
  names?: Map<string | number, string>;
  /** Where each piece of a card was first seen in it. */
  slots?: Map<string | number, string>;
  wordsByCell?: WeakMap<Element, { raw: string; words: string }>;
  /** The named pieces of its cells are columns. */
  splitsCells?: boolean;
  /** Of the column whose heading is a tick box for all rows. */
  pickingKey?: number;
}

/** One row. Its place is counted from the start of its pane. */
interface RowRecord {
  /** As ARIA gives it, or 0. */
  number: number;
  top: number;
  left: number;
  height: number;
  cells: Map<string | number, string>;
  /** It is one cell across the table. */
  spans?: boolean;
  hasWideCell?: boolean;
  /** That cell is only a button, such as for more rows. */
  isButton?: boolean;
  /** Only while it is drawn. */
  parts?: { key: string | number; element: AnyElement }[];
}

/** As `Pager` in row_lists.py. */
interface Pager {
  next?: AnyElement;
  back?: AnyElement;
  doubted?: AnyElement;
  isOwed?: boolean;
  isPaged?: boolean;
  position: number;
  total: number;
  leeway: number;
}

/** One scroll through a list. */
interface Sweep {
  list: RowList;
  pane: AnyElement;
  /** The pane that scrolls sideways, if columns come and go. */
  widePane: AnyElement;
  /** Where it is scrolled to, to see all of a row. */
  stops: number[];
  headedStops: Set<number>;
  /** Where each column begins in it. */
  lefts: Map<string | number, number>;
  home: { top: number; left: number };
  steps: AsyncGenerator;
  records: RowRecord[];
  byNumber: Map<number, RowRecord>;
  /** The columns in which a cell has stayed blank. */
  sparseKeys: Set<string | number>;
  lowest?: RowRecord;
  expected: number;
  /** How long blank rows are waited for. */
  patience: number;
  isVirtual: boolean;
  loadsMore: boolean;
  isNumbered?: boolean;
  hasOvershot?: boolean;
  hasGaps?: boolean;
  isDone?: boolean;
  problem?: string;
}
