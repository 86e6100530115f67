// What the journal's changes are called, who gets which sign, and where a beacon is held.
import type { Client, Journal, Objective, Quest } from "@throng/client";
import { Vector3 } from "three";
import { expect, test } from "vitest";
import { signsOf } from "../src/quests/goals.js";
import { withinWindow } from "../src/quests/markers.js";
import { newsOf } from "../src/quests/news.js";

const HUNT: Objective = {
  step: "hunt",
  text: "Hunt",
  done: 0,
  count: 3,
  items: {},
  marker: null,
  talk: null,
  speakers: [],
};

test.each<[Partial<Quest>, string[]]>([
  [{}, []],
  [{ stage: "lost", objectives: [] }, ["Quest failed: Pelts"]],
  [{ objectives: [{ ...HUNT, done: 2 }] }, ["Hunt: 2 / 3"]],
  [{ objectives: [{ ...HUNT, step: "tell", text: "Tell" }] }, ["New objective: Tell"]],
  [{ log: ["They fled."] }, ["They fled."]],
  [{ objectives: [] }, ["Quest updated: Pelts"]],
])("a quest that changes by %j is announced as %j", (changes, news) => {
  expect(newsOf(journalWith({}), journalWith(changes))).toEqual(news);
});

test("one who can be answered now shows that, and one who waits for items still offers", () => {
  const objectives = [
    { ...HUNT, speakers: ["Elder"] },
    { ...HUNT, speakers: ["Smith"], items: { ore: 1 } },
    { ...HUNT, speakers: ["Baker"], items: { flour: 1 } },
  ];
  const journal: Journal = { ...journalWith({ objectives }), offers: ["Elder", "Smith"] };

  const signs = signsOf({ views: { journal } } as Client);

  expect(Object.fromEntries(signs)).toEqual({ Elder: "due", Smith: "offer", Baker: "awaited" });
});

test("a beacon stays on its place, or at the edge on the side to turn to", () => {
  const held = (x: number, aheadM: number) => withinWindow(new Vector3(x, 300, aheadM), 800, 600);

  expect(held(500, 10)).toEqual({ x: 500, y: 300, angle: undefined });
  expect(held(5000, 10)).toEqual({ x: 764, y: 300, angle: 0 });
  expect(held(500, -10)).toMatchObject({ x: 300, y: 516 });
});

function journalWith(changes: Partial<Quest>): Journal {
  const quest = { name: "pelts", title: "Pelts", summary: "", log: [], objectives: [HUNT] };
  return { quests: [{ ...quest, stage: "active", ...changes }], offers: [] };
}
