// A client module's own panel, which the desk treats as one of the viewer's.
import type { Panel, PanelOptions } from "@throng/client/viewer";
import { useLayoutEffect, useRef } from "preact/hooks";
import { make } from "../hud/page.js";
import type { Desk, PanelName } from "../panels/desk.js";
import type { Panel as Listing } from "../panels/list.js";

let made = 0;

/** `guarded` keeps a hook's errors from the viewer. */
export function addPanel(
  desk: Desk,
  { title, key, icon }: PanelOptions,
  guarded: (f: () => void) => () => void,
): { panel: Panel; toggle: () => void; remove: () => void } {
  const name: PanelName = `module-${made++}`;
  const element = make("div", "column");
  const hooks = new Set<{ onOpen: boolean; call: () => void }>();
  const hook = (onOpen: boolean) => (f: () => void) => {
    const added = { onOpen, call: guarded(f) };
    hooks.add(added);
    return () => void hooks.delete(added);
  };
  let badge = 0;
  const listing: Listing = {
    title,
    key,
    icon,
    ownsKey: true,
    Body: () => <Holder element={element} />,
    isOffered: () => true,
    waiting: () => badge,
    onToggle(isOpen) {
      if (!isOpen) listing.report = undefined;
      // The hooks wait for the redraw, so that they can measure and focus what is in the panel.
      desk.redraw();
      queueMicrotask(() => {
        for (const { onOpen, call } of [...hooks]) if (onOpen === isOpen) call();
      });
    },
  };
  const panel: Panel = {
    element,
    get isOpen() {
      return desk.main === name;
    },
    get title() {
      return listing.title;
    },
    set title(text) {
      if (text !== listing.title) desk.redraw();
      listing.title = text;
    },
    get badge() {
      return badge;
    },
    set badge(count) {
      if (count !== badge) desk.redraw();
      badge = count;
    },
    open: () => void (desk.panels.has(name) && desk.open(name)),
    close: () => desk.close(name),
    say(text, tone = "bad") {
      listing.report = { text, failed: tone === "bad" };
      desk.redraw();
    },
    onOpen: hook(true),
    onClose: hook(false),
  };
  desk.panels.set(name, listing);
  desk.redraw();
  return {
    panel,
    toggle: () => desk.toggle(name),
    remove() {
      hooks.clear();
      desk.close(name);
      desk.panels.delete(name);
      desk.redraw();
    },
  };
}

function Holder({ element }: { element: HTMLElement }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.append(element), [element]);
  return <div ref={holder} />;
}
