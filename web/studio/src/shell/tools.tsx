// Tools that several pages have: tabs that are kept in the address, and a filter on a key.
import { useRef } from "preact/hooks";
import { type Options, Segments } from "../widgets/controls.js";
import { setParams, useAddress } from "./address.js";
import { useShortcuts } from "./shortcuts.js";

/** It sets the parameter `view`, which is empty for the first. */
export function Views({ of }: { of: Options<string> }) {
  const { view = "" } = useAddress().params;
  return (
    <Segments label="View" value={view} options={of} onChange={(view) => setParams({ view })} />
  );
}

/** `page` is the title that its shortcut is listed under. */
export function FilterBox({ page, onInput }: { page: string; onInput(text: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts(page, [{ keys: "/", does: "Filter", run: () => input.current?.select() }]);
  return (
    <input
      ref={input}
      type="search"
      aria-label="Filter"
      placeholder="Filter   /"
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
    />
  );
}
