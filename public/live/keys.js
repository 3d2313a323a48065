// The person's keyboard. An unseen field takes the focus, because input methods and phones type only into fields.
import { element } from "../lib/dom.js";
import { send } from "./socket.js";

const NAMED = /^(Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F[1-9]|F10)$/;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const LONGEST_TEXT = 100_000;
// A phone reports Backspace only as a field that got shorter, so the field is never empty.
const FILLER = "\u200b".repeat(8);
const onMac = /Mac|iPhone|iPad/.test(navigator.platform);

/** @param {KeyboardEvent | MouseEvent} event */
export const modifiersOf = (event) => MODIFIERS.filter((name) => event.getModifierState(name));

export function keyboardField({ onLeave, notify }) {
  const field = element("textarea", { className: "keys", ariaLabel: "The page in the browser", spellcheck: false });
  for (const name of ["autocomplete", "autocapitalize", "autocorrect"]) field.setAttribute(name, "off");
  const held = new Map();
  let lastKey = "";
  let passedOn = "";

  function reset() {
    field.value = passedOn = FILLER;
  }

  function strike(key) {
    for (const down of [true, false]) send("key", { key, down });
  }

  /** @param {string} text */
  function write(type, text) {
    if (text.length > LONGEST_TEXT) notify("That is too much text to put into a page at once.");
    else if (text) send(type, { text: text.toWellFormed() });
  }

  /** Passes on how the field has changed, which also covers a phone's corrections of the word so far. */
  function passOnChange() {
    const [before, after] = [[...passedOn], [...field.value]];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let gone = same; gone < before.length; gone++) strike("Backspace");
    const added = after.slice(same).join("").replaceAll(FILLER[0], "");
    if (added === "\n") strike("Enter");
    else write("text", added);
    passedOn = field.value;
  }

  field.addEventListener("keydown", (event) => {
    // Chainlit has shortcuts of its own.
    event.stopPropagation();
    if (event.isComposing || event.keyCode === 229) return;
    const [previous, { key }] = [lastKey, event];
    lastKey = key;
    if (key === "Escape" && previous === "Escape" && !event.repeat) return onLeave();
    if (MODIFIERS.includes(key)) return send("key", { down: true, modifiers: modifiersOf(event) });
    const isCharacter = [...key].length === 1;
    const isComposed = isCharacter && (event.getModifierState("AltGraph") || (onMac && event.altKey));
    const isShortcut = (event.ctrlKey || event.metaKey) && !isComposed;
    // On a Cyrillic or Greek layout, a shortcut goes by the place of its key.
    const placed = isShortcut && isCharacter && key > "~" && /^Key(.)$/.exec(event.code)?.[1].toLowerCase();
    const name = placed || key;
    const letter = isShortcut ? name.toLowerCase() : "";
    if (letter === "v" || !(isCharacter || NAMED.test(key))) return;
    event.preventDefault();
    if (letter === "c" || letter === "x") return send(letter === "c" ? "copy" : "cut");
    const modifiers = isComposed ? [] : modifiersOf(event);
    send("key", { key: name, down: true, modifiers });
    // macOS reports no release for a key that was pressed with Command.
    if (event.metaKey) send("key", { key: name, down: false, modifiers });
    else held.set(event.code, name);
  });

  field.addEventListener("keyup", (event) => {
    event.stopPropagation();
    const key = held.get(event.code);
    if (held.delete(event.code) || MODIFIERS.includes(event.key)) {
      send("key", { key, down: false, modifiers: modifiersOf(event) });
    }
  });

  field.addEventListener("input", (event) => {
    // A phone composes every word, and its letters should show as they are typed. An input method's drafts should not.
    if (!event.isComposing || matchMedia("(pointer: coarse)").matches) passOnChange();
    if (!event.isComposing) reset();
  });
  field.addEventListener("compositionend", () => {
    passOnChange();
    reset();
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    event.stopPropagation();
    write("paste", event.clipboardData.getData("text/plain"));
  });
  field.addEventListener("focus", reset);
  field.addEventListener("blur", () => {
    held.clear();
    lastKey = "";
    reset();
    send("let_go");
  });
  // Two presses of Escape with a click between them are meant for the page.
  window.addEventListener("pointerdown", () => (lastKey = ""));
  return field;
}
