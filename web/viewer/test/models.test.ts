// How assets are shared and let go, which clip plays, and how crowds and zones come and go.
import type { Assets, Client, Piece, Zone } from "@throng/client";
import { Vector3 } from "three";
import { expect, test, vi } from "vitest";
import { Budget } from "../src/scene/budget.js";
import { Crowd } from "../src/scene/crowd/crowd.js";
import { Animator, gaitOf, Repertoire } from "../src/scene/models/clips.js";
import type { Model } from "../src/scene/models/model.js";
import type { Models } from "../src/scene/models/models.js";
import { Plan } from "../src/scene/scenery/plan.js";
import { Scenery } from "../src/scene/scenery/scenery.js";
import { Shading } from "../src/scene/shading.js";
import { lampUniforms, lightLamps } from "../src/scene/zones/lamps.js";
import { Shelf } from "../src/world/shelf.js";
import { AVATAR, clientAmong } from "./client.js";

const LEVEL = { heightM: () => 0 };
const FOX = { path: "models/fox.glb" };
const CRATE: Piece = {
  shape: "box",
  kind: "solid",
  at: [0, 0, 0],
  size: [2, 2, 2],
  yaw: 0,
  surface: "wood",
};

test("an asset is made once for all its users, renewed on a change, and freed after the last", async () => {
  const { shelf, listed, log, pass } = shelfOfHashes();
  const [first, second] = [shelf.hold(FOX), shelf.hold(FOX)];
  await pass(1);
  listed.set(FOX.path, { hash: "new", bytes: 1 });
  await pass(1);
  first.release();
  await pass(60);
  expect(second.value).toBe("new");

  second.release();
  await pass(60);

  expect(log).toEqual(["made old", "made new", "freed old", "freed new"]);
});

test("an asset stays while a client rejoins, and one that the world lacks is reported once", async () => {
  const { shelf, listed, log, pass } = shelfOfHashes();
  const [fox, typo] = [shelf.hold(FOX), shelf.hold({ path: "models/fix.glb" })];
  await pass(1);
  await pass(1);
  listed.clear();
  await pass(1);

  expect([fox.value, typo.hasFailed]).toEqual(["old", true]);
  expect(log.sort()).toEqual(["made old", "models/fix.glb: the world has no such file"]);
});

test.each([
  ["standing", 0, "Survey"],
  ["standing", 2, "Armature|Walk"],
  ["standing", 6, "RunFast"],
  ["flying", 0, "RunFast"],
  ["swimming", 1, "Armature|Walk"],
  ["fallen", 0, undefined],
])("one that is %s at %d m/s plays %s", (stance, speedMPerS, name) => {
  const repertoire = repertoireOf("Drunk", "Survey", "Armature|Walk", "RunFast");

  expect(repertoire.of(gaitOf(stance, speedMPerS, "idle"))?.clip.name).toBe(name);
});

test("a clip fades in over the one before it, and a death holds its last frame", () => {
  const [repertoire, animator] = [repertoireOf("Idle", "Death"), new Animator(0)];
  animator.advance(repertoire, repertoire.of("idle"), 1, 0.5);

  animator.advance(repertoire, repertoire.named("DEATH"), 1, 0);
  animator.advance(repertoire, repertoire.named("DEATH"), 1, 0.1);
  expect(animator).toMatchObject({ frame: 101, fadingFrame: 5, fadingShare: 0.5 });

  animator.advance(repertoire, repertoire.named("DEATH"), 1, 5);
  expect(animator).toMatchObject({ frame: 110, fadingShare: 0 });
});

test("2,000 entities that come at once are admitted a few in each step of the budget", () => {
  const client = clientAmong(Array(2000).fill({ prefab: "Wall" }), { assets: noAssets() });
  const budget = oneStepBudget();
  const crowd = new Crowd(new Shading(false), {} as Models, budget);

  const counts = [0];
  while (crowd.actors.size < client.entities.size) {
    budget.spend();
    crowd.track(client, new Plan(LEVEL, []), 1 / 60);
    expect(crowd.actors.has(AVATAR)).toBe(true);
    counts.push(crowd.actors.size);
  }

  expect(Math.max(...counts.map((count, at) => count - (counts[at - 1] ?? 0)))).toBeLessThan(50);
});

test("a fixture is looked at seldom, but follows a move within a fifth of a second", () => {
  const [wall, pose] = [2n, vi.fn(() => ({ x: 0, y: 0, z: 0, yaw: 0 }))];
  const client = clientAmong([{ prefab: "Wall" }], { assets: noAssets(), pose });
  const crowd = new Crowd(new Shading(false), {} as Models, oneStepBudget());
  const play = (frames: number) => {
    while (frames-- > 0) crowd.track(client, new Plan(LEVEL, []), 1 / 60);
  };
  play(60);
  expect(pose.mock.calls.flat().filter((id) => id === wall).length).toBeLessThan(10);

  pose.mockReturnValue({ x: 5, y: 0, z: 0, yaw: 0 });
  play(12);

  expect(crowd.actors.get(wall)?.originM.x).toBe(5);
});

test("a zone's stand-in shows until its models have loaded, and they are let go with it", () => {
  const castle = { value: undefined as Model | undefined, holds: 0, needAt() {} };
  const hold = () => (
    (castle.holds += 1),
    Object.assign(castle, { release: () => castle.holds-- })
  );
  const [zones, budget] = [new Map<string, Zone>(), oneStepBudget()];
  const scenery = new Scenery(LEVEL, { hold } as unknown as Models, budget);
  const client = { land: { zones }, assets: noAssets() } as unknown as Client;
  const settle = () => {
    let steps = 0;
    for (scenery.update(client, new Vector3()); budget.waiting > 0; steps++) budget.spend();
    return steps;
  };
  zones.set("keep", zoneOf({ isFar: true, pieces: [CRATE] }));
  settle();
  expect(scenery.plan.floorM(0, 2, 0)).toBe(0);

  const models = [{ file: "models/castle.glb", at: CRATE.at, yaw: 0, scale: 1, solid: true }];
  zones.set("keep", zoneOf({ pieces: Array(2000).fill(CRATE), models }));
  expect(settle()).toBeGreaterThan(100);
  expect(scenery.solids).toHaveLength(0);

  castle.value = { needAt() {} } as unknown as Model;
  settle();
  expect([scenery.solids.length, scenery.plan.floorM(0, 2, 0)]).toEqual([2000, 2]);

  zones.clear();
  settle();
  expect([scenery.solids.length, scenery.plan.floorM(0, 2, 0), castle.holds]).toEqual([0, 0, 0]);
});

test("of many lights, the nearest sixteen shine, placed from the eye", () => {
  const uniforms = lampUniforms();
  const lights = Array.from({ length: 20 }, (_, at) => 5 + ((at * 7) % 20) * 5).map(
    (x) => ({ at: [1e7 + x, 0, 0], colour: "#ffffff", rangeM: 5, intensity: 1 }) as const,
  );

  lightLamps(uniforms, [lights], new Vector3(1e7, 0, 0));

  const xs = [...uniforms.lampPlaces.value].filter((_, at) => at % 4 === 0);
  expect(xs).toEqual(Array.from({ length: 16 }, (_, at) => 5 + at * 5));
});

/** Each of its values is the hash that it was made from. */
function shelfOfHashes() {
  const [listed, log] = [new Map([[FOX.path, { hash: "old", bytes: 1 }]]), [] as string[]];
  const acquire = (path: string) => ({ load: async () => listed.get(path), release() {} });
  const assets = { listed, acquire, on: () => () => {} } as unknown as Assets;
  const shelf = new Shelf<{ path: string }, string>({
    make: async ({ hash }) => (log.push(`made ${hash}`), hash),
    discard: (hash) => log.push(`freed ${hash}`),
    report: (path, reason) => log.push(`${path}: ${reason}`),
  });
  const pass = (seconds: number) => {
    shelf.update(assets, seconds);
    return new Promise((done) => setTimeout(done));
  };
  return { shelf, listed, log, pass };
}

/** Each clip lasts a second, and its eleven frames start at a hundred times its index. */
function repertoireOf(...names: string[]): Repertoire {
  return new Repertoire(
    names.map((name, at) => ({ name, seconds: 1, firstFrame: at * 100, lastFrame: at * 100 + 10 })),
  );
}

function oneStepBudget(): Budget {
  let nowMs = 0;
  return new Budget(() => (nowMs += 10));
}

function noAssets(): Assets {
  return { listed: new Map() } as Partial<Assets> as Assets;
}

function zoneOf(options: Partial<Zone>): Zone {
  const lists = { pieces: [], models: [], lights: [], sounds: [], floors: [] };
  return { name: "keep", boundsM: [-1, -1, 1, 1], isFar: false, ...lists, ...options };
}
