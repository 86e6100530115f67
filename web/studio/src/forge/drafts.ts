// Edits that are not yet saved, laid over the entries in the world's files.
import type { Json } from "../api/values.js";
import type { Edit, Entry, Section, Written } from "../api/forge.js";

export interface Named {
  section: Section;
  name: string;
}

/** An entry as it would be once saved. A deleted one keeps what it had. */
export interface Draft extends Named {
  file: string | undefined;
  written: Written;
  state: "saved" | "changed" | "new" | "deleted";
}

/** `"Iron Ore"` reads as `iron_ore`. */
export function plainName(name: string): string {
  return name.trim().toLowerCase().replace(/[\s-]/g, "_");
}

/** As a finding names it, such as `recipe.axe`. */
export function keyOf({ section, name }: { section: string; name: string }): string {
  return `${section}.${plainName(name)}`;
}

export function find<T extends Named>(among: readonly T[], wanted: Named): T | undefined {
  const key = keyOf(wanted);
  return among.find((one) => keyOf(one) === key);
}

export function draftsOf(entries: readonly Entry[], edits: readonly Edit[]): Draft[] {
  const drafts = new Map<string, Draft>();
  for (const entry of entries) drafts.set(keyOf(entry), { ...entry, state: "saved" });
  for (const { section, name, file, was, written } of edits) {
    const key = keyOf({ section, name });
    const state = !written ? "deleted" : was ? "changed" : "new";
    const shown = written ?? was ?? {};
    drafts.set(key, { section, name, file: drafts.get(key)?.file ?? file, written: shown, state });
  }
  return [...drafts.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** An edit that leads back to what was loaded is dropped. */
export function withEdit(
  entries: readonly Entry[],
  edits: readonly Edit[],
  change: Omit<Edit, "was">,
): Edit[] {
  const old = find(edits, change);
  const was = old ? old.was : (find(entries, change)?.written ?? null);
  const others = edits.filter((edit) => edit !== old);
  return isSame(was, change.written) ? others : [...others, { ...old, ...change, was }];
}

/** Undefined takes the key out, so that its default holds. */
export function withKey(written: Written, key: string, value: Json | undefined): Written {
  const changed = { ...written, [key]: value ?? null };
  if (value === undefined) delete changed[key];
  return changed;
}

/** The edits whose entries someone else has changed since. */
export function conflictsOf(entries: readonly Entry[], edits: readonly Edit[]): Edit[] {
  return edits.filter((edit) => !isSame(edit.was, find(entries, edit)?.written ?? null));
}

/** Makes an edit again on what is there now. Keys that it did not touch keep their new values. */
export function rebased(edit: Edit, theirs: Written | null): Edit {
  const { was, written } = edit;
  if (!was || !written || !theirs) return { ...edit, was: theirs };
  const merged = changedKeys(was, written).reduce(
    (sum, key) => withKey(sum, key, written[key]),
    theirs,
  );
  return { ...edit, was: theirs, written: merged };
}

export function changedKeys(a: Written, b: Written): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => !isSame(a[key], b[key]));
}

/** The order of a table's keys does not count. */
export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  return Array.isArray(a) === Array.isArray(b) && !changedKeys(a as Written, b as Written).length;
}

/** A key that may be written as one name or as a list of them. */
export function namesIn(value: Json | undefined): string[] {
  return [value ?? []].flat().map(String);
}

export function tableIn(value: Json | undefined): Written {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
