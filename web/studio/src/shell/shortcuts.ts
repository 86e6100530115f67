// Keyboard shortcuts, which hold while their component is shown and are listed in the help sheet.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Store } from "../widgets/store.js";

const SEQUENCE_MS = 1500;

export interface Shortcut {
  /** Such as `f`, `Escape`, `Ctrl+Shift+z` (⌘ counts as Ctrl), or `g m` for one after the other. */
  keys: string;
  does: string;
  /** Left out, the page handles the keys itself, and they are only listed. */
  run?: () => void;
  /** It also works while a field has the focus. */
  whileTyping?: boolean;
}

export interface Group {
  title: string;
  shortcuts: Shortcut[];
}

export const groups = new Store<Group[]>([]);
let begun = { key: "", atMs: 0 };

export function useShortcuts(title: string, shortcuts: Shortcut[]): void {
  const group = useRef({ title, shortcuts }).current;
  group.shortcuts = shortcuts;
  useLayoutEffect(() => {
    groups.set([group, ...groups.value]);
    return () => groups.set(groups.value.filter((other) => other !== group));
  }, []);
}

/** Whether a key belongs to a field or a dialog, and so not to the page. */
export function isTyping({ target }: KeyboardEvent): boolean {
  const fields = "input:not([type=checkbox], [type=range]), textarea, select, dialog";
  return target instanceof Element && target.closest(fields) !== null;
}

function handleKey(event: KeyboardEvent): void {
  if (event.altKey || ["Shift", "Control", "Meta"].includes(event.key)) return;
  if (document.querySelector("dialog[open]")) return;
  const key = nameOf(event);
  if (key === "Space" && (event.target as Element).matches?.("button, input, summary")) return;
  const usable = groups.value
    .flatMap((group) => group.shortcuts)
    .filter(({ run, whileTyping }) => run && (whileTyping || !isTyping(event)));
  const sequence = event.timeStamp - begun.atMs < SEQUENCE_MS ? `${begun.key} ${key}` : key;
  const match =
    usable.find(({ keys }) => keys === sequence) ?? usable.find(({ keys }) => keys === key);
  begun = { key: match || isTyping(event) ? "" : key, atMs: event.timeStamp };
  if (!match) return;
  event.preventDefault();
  event.stopPropagation();
  match.run?.();
}

function nameOf({ key = "", ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // Shift is part of how a sign such as `?` is typed.
  const shift = shiftKey && /^[a-z]/i.test(key) ? "Shift+" : "";
  const name = key === " " ? "Space" : key.length === 1 ? key.toLowerCase() : key;
  return (ctrlKey || metaKey ? "Ctrl+" : "") + shift + name;
}

addEventListener("keydown", handleKey, { capture: true });
