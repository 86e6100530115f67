// What each key is listed as, which button of a pad it gets, and which prompt wins it.
import type { Client } from "@throng/client";
import { expect, test, vi } from "vitest";
import { bindingsOf } from "../src/controls/bindings.js";
import { bestOffer } from "../src/controls/offers.js";
import { layOut } from "../src/controls/pad/layout.js";
import { neighbour } from "../src/controls/pad/neighbour.js";
import { type AddedPrompt, Prompts } from "../src/controls/prompts.js";
import { stickOf } from "../src/controls/stick.js";
import { action, clientAmong, type Placed } from "./client.js";

const CHOP = action("Chop", { key: "E", prompt: "Chop", targets: ["Stump"] });

test("a key with several prompts is listed once, as use", () => {
  const bindings = bindingsOf([
    { key: "E", does: "Chop", isPrompt: true },
    { key: "F", does: "Drive", isPrompt: true },
    { key: "e", does: "Talk", isPrompt: true },
    { key: "F", does: "Alight" },
    { key: "K" },
  ]);

  expect(bindings).toMatchObject([
    { key: "E", does: "use", doesAnywhere: "" },
    { key: "F", does: "drive / alight", doesAnywhere: "alight" },
  ]);
});

test("E and the mouse keep their usual buttons, and other keys share out the rest in order", () => {
  const keys = [..."G1234567", "Mouse1", "E", "8"];

  const buttons = layOut(bindingsOf(keys.map((key) => ({ key, does: "it" }))), false);

  const codes = ["KeyE", "Mouse1", "KeyG", "Digit1", "Digit3", "Digit7", "Digit8"];
  expect(codes.map((code) => buttons.get(code))).toEqual([
    "X",
    "RT",
    "Y",
    "RB",
    "LT",
    "←",
    undefined,
  ]);
});

test("a stick is still near its middle, and no faster into a corner", () => {
  expect(stickOf(0.1, -0.1, 0.2)).toEqual({ x: 0, y: 0 });
  expect(stickOf(0.6, 0, 0.2).x).toBeCloseTo(0.5);
  expect(stickOf(1, 1, 0.2).x).toBeCloseTo(Math.SQRT1_2);
});

test("the focus goes along a row, and down to the next row even if that is out of line", () => {
  const box = (left: number, top: number) => ({ left, top, right: left + 40, bottom: top + 20 });
  const others = [box(0, 60), box(200, 30), box(300, 0)];

  expect(neighbour(box(0, 0), others, { x: 0, y: 1 })).toBe(1);
  expect(neighbour(box(220, 0), others, { x: 1, y: 0 })).toBe(2);
  expect(neighbour(box(0, 0), others, { x: -1, y: 0 })).toBe(-1);
});

test.each([
  [1, "Read"],
  [2.5, "Chop"],
])("with a stump at 2 m, a module's board at %d m makes the prompt %s", (x, text) => {
  const client = choppingAmong([
    { prefab: "Stump", z: 2 },
    { prefab: "Board", x },
  ]);
  const prompts = promptsOf({});

  expect(prompts.within(client)).toMatchObject([{ key: "E", text }]);
  expect(prompts.rivalOf(client, "KeyE", bestOffer(client, [CHOP])) !== undefined).toBe(x < 2);
});

test("a module's prompt passes over an entity for which it has no text", () => {
  const client = choppingAmong([
    { prefab: "Board", x: 1 },
    { prefab: "Board", x: 2 },
  ]);
  const use = vi.fn();
  const prompts = promptsOf({ textOf: ({ id }) => (id === 3n ? "Read" : undefined), use });

  prompts.rivalOf(client, "KeyE", undefined)?.use();

  expect(use).toHaveBeenCalledExactlyOnceWith(client.entities.get(3n));
});

function choppingAmong(others: Placed[]): Client {
  const client = clientAmong(others);
  Object.assign(client.world ?? {}, { actions: new Map([[CHOP.name, CHOP]]) });
  return client;
}

function promptsOf(changes: Partial<AddedPrompt>): Prompts {
  const prompts = new Prompts();
  prompts.add({
    key: "E",
    targets: ["Board"],
    rangeM: 3,
    textOf: () => "Read",
    use() {},
    ...changes,
  });
  return prompts;
}
