// Which effects an event or an action sets off, and where.
import type { Client, WorldEvent, Fields } from "@throng/client";
import { expect, test } from "vitest";
import type { Connection } from "../src/connection.js";
import { type Cue, Cues } from "../src/effects/cues.js";
import { action, AVATAR, clientAmong } from "./client.js";

const OTHER = 2n;
const FIRE = action("Fire", { aimed: true, rangeM: 50, shows: "Fired" });
const FIRED: WorldEvent = {
  name: "Fired",
  fields: [],
  effects: [
    { kind: "beam", at: "at" },
    { kind: "text", at: "at", text: "damage" },
  ],
};
const HIT = { at: { x: 1, y: 2, z: 3 }, damage: 7 };

test("a shot's beam shows at once and only once, and its text waits for the server", () => {
  const { cues, played, emit } = listen();

  cues.foresee(FIRE, {}, { yaw: 0, pitch: 0 });
  expect(played).toMatchObject([{ effect: { kind: "beam" }, to: { atM: { z: 50 } } }]);
  emit(HIT, AVATAR);

  expect(played.slice(1)).toMatchObject([{ effect: { kind: "text" }, text: "7" }]);
});

test("another player's shot is shown even just after one's own", () => {
  const { cues, played, emit } = listen();
  cues.foresee(FIRE, {}, { yaw: 0, pitch: 0 });

  emit(HIT, OTHER);

  expect(played[1]).toMatchObject({ from: { entity: OTHER }, to: { atM: HIT.at } });
});

test("an own shot that no key sent is shown when the server tells of it", () => {
  const { played, emit } = listen();

  emit(HIT, AVATAR);

  expect(played.map(({ effect }) => effect.kind)).toEqual(["beam", "text"]);
});

function listen() {
  let hear: (name: string, fields: Fields, source: bigint) => void;
  const on = (_: string, f: typeof hear) => (hear = f);
  const client = clientAmong([{ prefab: "Avatar" }], { ray: () => undefined });
  Object.assign(client, { on, world: { ...client.world, events: new Map([["Fired", FIRED]]) } });
  const cues = new Cues({
    client,
    eachClient: (f: (each: Client) => void) => f(client),
  } as Connection);
  const played: Cue[] = [];
  cues.onCue.push((cue) => played.push(cue));
  return { cues, played, emit: (fields: Fields, source: bigint) => hear("Fired", fields, source) };
}
