// Unsaved edits, and the crafting graph.
import { expect, test } from "vitest";
import type { Catalogue, Entry, Written } from "../src/api/forge.js";
import { chainOf, graphOf, layOut } from "../src/forge/chains.js";
import { conflictsOf, draftsOf, rebased, withEdit } from "../src/forge/drafts.js";

const AXE = { section: "item", name: "axe" } as const;

function loaded(written: Written): Entry[] {
  return [{ ...AXE, file: "items/main.toml", written }];
}

test("an edit that is typed back to what was loaded is no edit", () => {
  const entries = loaded({ stack: 1, bulk: 2 });
  const edits = withEdit(entries, [], { ...AXE, written: { stack: 5, bulk: 2 } });
  expect(draftsOf(entries, edits)).toMatchObject([{ state: "changed" }]);
  expect(withEdit(entries, edits, { ...AXE, written: { bulk: 2, stack: 1 } })).toEqual([]);
});

test("a new entry that is deleted leaves nothing to save", () => {
  const edits = withEdit([], [], { ...AXE, written: {} });
  expect(withEdit([], edits, { ...AXE, written: null })).toEqual([]);
});

test("typing on after someone else's change does not hide the conflict, and both can be kept", () => {
  const first = withEdit(loaded({ stack: 1, bulk: 2 }), [], { ...AXE, written: { stack: 5 } });
  const theirs = loaded({ stack: 1, bulk: 2, quality: 9 });
  const edits = withEdit(theirs, first, { ...AXE, written: { stack: 6 } });
  expect(conflictsOf(theirs, edits)).toHaveLength(1);
  const merged = rebased(edits[0], theirs[0].written);
  expect(merged.written).toEqual({ stack: 6, quality: 9 });
  expect(conflictsOf(theirs, [merged])).toEqual([]);
});

function catalogue(needs: Record<string, string>): Catalogue {
  const item = (...roles: string[]) => ({ label: "", icon: null, colour: null, roles });
  const plain = { count: 1, tool: null, station: null, seconds: 0 };
  const recipes = Object.entries(needs).map(([makes, role]) => [
    makes,
    { ...plain, makes, needs: { [role]: 1 } },
  ]);
  return {
    items: { flint: item("flint", "edge"), axe: item("axe"), log: item("log") },
    recipes: Object.fromEntries(recipes),
  };
}

test("an item's chain runs from its materials through their role, layer by layer", () => {
  const places = layOut(chainOf(graphOf(catalogue({ axe: "edge" })), "item.axe"));
  const columns = [...places].map(([node, [column]]) => [node, column]);
  expect(Object.fromEntries(columns)).toEqual({
    "item.flint": 0,
    "role.edge": 1,
    "recipe.axe": 2,
    "item.axe": 3,
  });
});

test("a loop of recipes is laid out with no two in one place", () => {
  const places = [...layOut(graphOf(catalogue({ axe: "log", log: "axe" }))).values()];
  expect(new Set(places.map(String)).size).toBe(6);
  expect(places.flat().every((place) => place >= 0)).toBe(true);
});
