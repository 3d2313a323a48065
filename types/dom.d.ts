// What a selector or an event gives, for all of the scripts.

/** An element of any kind. The script asks for `type` or `href` without testing the kind first, so each may be missing. */
type AnyElement = Element &
  Partial<
    Omit<HTMLElement, keyof Element> &
      Omit<HTMLInputElement, keyof HTMLElement | "size" | "width" | "height"> &
      Pick<HTMLSelectElement, "options" | "selectedOptions" | "selectedIndex" | "size"> &
      Pick<HTMLOptionElement, "label" | "selected"> &
      Pick<HTMLAreaElement, "href" | "coords"> &
      Pick<HTMLImageElement, "currentSrc"> &
      Pick<HTMLMediaElement, "controls"> &
      Pick<HTMLDetailsElement, "open"> &
      Pick<HTMLTableRowElement, "cells"> &
      Pick<HTMLTableCellElement, "colSpan" | "rowSpan"> &
      Pick<HTMLSlotElement, "assignedNodes"> &
      Pick<SVGElement, "ownerSVGElement"> & { control: AnyElement }
  >;

interface ParentNode {
  querySelector(selectors: string): AnyElement | null;
  querySelectorAll(selectors: string): NodeListOf<AnyElement>;
}
interface Element {
  closest(selectors: string): AnyElement | null;
}
interface Document {
  getElementById(id: string): (HTMLElement & AnyElement) | null;
}
interface Node {
  getRootNode(): Document | ShadowRoot;
}
interface InputEvent {
  readonly target: AnyElement;
  composedPath(): AnyElement[];
}
interface KeyboardEvent {
  readonly target: AnyElement;
}
interface PointerEvent {
  readonly target: AnyElement;
}
