// Tiles and zones as a server tells of them, in virtual time against a mock server.
import { describe, expect, test, vi } from "vitest";
import { JUMP } from "../src/wire/input.js";
import { heightPng, rgbaPng, wallMesh } from "./files.js";
import {
  blob,
  client,
  fetched,
  homeTiles,
  LAND,
  pass,
  PINE,
  reload,
  SAMPLES,
  server,
  tell,
  tile,
  untilPending,
  useLand,
  wallAtM,
  zone,
} from "./mock-land.js";

useLand();

/** Kind 258, a quarter turn, pitched one step up and rolled one step down. */
const A_PINE = (258 << 16) | (16 << 10) | (17 << 5) | 15;

const box = (x: number) => ({ at: [x + 1, 0, 0], size: [2, 3, 4] });
const model = (file: string) => ({ file, at: [1, 0, 0], yaw: 0, scale: 2, solid: true });
const edits = (lists: object) => ({ edits: { at: [0, 0], ...lists } });

describe("tiles", () => {
  test("a tile has its heights, its blend and its objects, and its memory goes with it", async () => {
    const height = blob(heightPng(SAMPLES, (column, row) => 64 * column + 640 * row));
    const objects = blob(rgbaPng(SAMPLES, (index) => [0, A_PINE, 7 << 16][index] ?? 0));
    const blend = blob(rgbaPng(SAMPLES, () => 0xff80_0101));
    tell(tile(-2, 1, 0, { base: -128, height, blend, objects }));
    await untilPending();
    const { land } = client;
    const held = land.tile(0, -2, 1)!;
    expect(held).toMatchObject({ key: "0/-2/1", cornerM: [-64, 32], sideM: 32, spacingM: 4 });
    expect([land.heightM(-58, 36), land.heightM(0, 0)]).toEqual([9.5, undefined]);
    expect([...held.blend!.slice(0, 4)]).toEqual([255, 128, 1, 1]);
    const [{ x, z }] = held.objects();
    const angles = { yaw: Math.PI / 2, pitch: Math.PI / 32, roll: -Math.PI / 32 };
    expect(held.objects()).toEqual([{ kind: 258, x, y: land.heightM(x, z), z, ...angles }]);
    expect(client.ray({ x, y: 99, z }, { x, y: 0, z })?.at.y).toBeCloseTo(land.heightM(x, z)! + 9);
    expect(land.stats.bytesHeld).toBe(12 * SAMPLES ** 2);

    const onDrop = vi.fn();
    land.on("dropTile", onDrop);
    tell({ drop_tile: { level: 0, at: [-2, 1] } }, { from_a_later_version: 1 });
    expect(onDrop.mock.calls).toEqual([[held]]);
    expect([land.tiles.size, land.stats.bytesHeld, land.heightM(-58, 36)]).toEqual([
      0,
      0,
      undefined,
    ]);
  });

  test("a far tile has higher steps, and nothing stands on it", async () => {
    const [height, blend] = [heightPng(129, () => 16), rgbaPng(129, () => 255)].map(blob);
    tell(tile(0, 0, 0, { level: 1, base: 64, height, blend }));
    await untilPending();
    expect(client.land.tile(1, 0, 0)).toMatchObject({ sideM: 256, samples: 129, spacingM: 2 });
    expect(client.land.tile(1, 0, 0)?.heightsM[0]).toBe(3);
    expect(client.land.heightM(1, 1)).toBeUndefined();
  });

  test("edits apply before loading and after, and telling a tile again undoes them unfetched", async () => {
    const home = tile(0, 0, 2);
    tell(home, edits({ heights: [0, -64], blends: [1, 0xf102_0304], objects: [40, A_PINE] }));
    await untilPending();
    const held = client.land.tile(0, 0, 0)!;
    const { versions, heightsM } = held;
    tell(edits({ heights: [1, 640, 9999, 1] }));
    expect([...heightsM.slice(0, 3), ...held.blend!.slice(4, 8)]).toEqual([
      -1, 10, 2, 241, 2, 3, 4,
    ]);
    expect(held.objects()).toHaveLength(1);
    expect(held.versions.heights).toBeGreaterThan(versions.heights);
    expect(held.versions.blend).toBe(versions.blend);

    tell(home);
    await untilPending();
    expect([...heightsM.slice(0, 3), held.blend![4], held.objects()]).toEqual([2, 2, 2, 0, []]);
    expect(fetched()).toHaveLength(2);
  });

  test("a replaced tile stays until the heights and objects of its replacement are in", async () => {
    tell(tile(0, 0, 2));
    await untilPending();
    const objects = blob(rgbaPng(SAMPLES, () => 0));
    const arrive = server.delay(objects.hash);
    tell(tile(0, 0, 5, { objects }));
    await untilPending(2);
    expect(client.land.heightM(1, 1)).toBe(2);
    const blends: unknown[] = [];
    client.land.on("tile", ({ blend }) => blends.push(blend?.[3]));
    arrive();
    await untilPending();
    expect(client.land.heightM(1, 1)).toBe(5);
    expect(blends).toEqual([0, 2]);
  });

  test("a reload that declares a kind shows its objects", async () => {
    tell(tile(0, 0, 0, { objects: blob(rgbaPng(SAMPLES, (index) => (index ? 0 : 7 << 16))) }));
    await untilPending();
    const counts = [client.land.tile(0, 0, 0)?.objects().length];
    client.land.on("tile", (changed) => counts.push(changed.objects().length));
    reload({ land: { ...LAND, objects: { 7: PINE } } });
    expect(counts).toEqual([0, 1]);
  });
});

describe("zones", () => {
  test("pieces and models block rays, and a shared collider loads once and goes last", async () => {
    const collider = blob(wallMesh(2));
    reload({ assets: { "a.glb": { ...blob("a"), collider } } });
    const models = [model("a.glb"), model("missing.glb")];
    tell(zone("fort", { pieces: [box(3)], models }), zone("gate", { models }));
    await untilPending();
    expect(client.land.zones.get("fort")).toMatchObject({ isFar: false, models, lights: [] });
    expect(wallAtM()).toBe(3);
    tell({ drop_zone: "fort" });
    expect(wallAtM()).toBe(5);
    tell({ drop_zone: "gate" });
    expect([wallAtM(), client.land.stats.bytesHeld]).toEqual([undefined, 0]);
    expect(fetched().filter((hash) => hash === collider.hash)).toHaveLength(1);
  });

  test("a changed model's old collider stays in use until the new one has loaded", async () => {
    reload({ assets: { "a.glb": { ...blob("a"), collider: blob(wallMesh(2)) } } });
    tell(...homeTiles(), zone("fort", { models: [model("a.glb")] }));
    await untilPending();
    const collider = blob(wallMesh(4));
    const arrive = server.delay(collider.hash);
    reload({ assets: { "a.glb": { ...blob("b"), collider } } });
    await untilPending(1);
    expect([wallAtM(), client.land.isReady]).toEqual([5, true]);
    arrive();
    await untilPending();
    expect(wallAtM()).toBe(9);
  });

  test("a stand-in is only drawn, until its zone takes its place", async () => {
    const pieces = Array.from({ length: 120 }, (_, index) => box(3 + index));
    tell(zone("fort", { pieces }, { is_far: true }));
    await untilPending();
    expect(client.land.zones.get("fort")?.pieces).toMatchObject(pieces);
    expect(wallAtM()).toBeUndefined();
    tell(zone("fort", { pieces }));
    await untilPending();
    expect(wallAtM()).toBe(3);
  });
});

test("the avatar sends idle inputs until it has its ground, its zone and that zone's walls", async () => {
  const state = () => [client.land.isReady, server.peer.packets.at(-1)?.buttons];
  client.setControls({ jump: true });
  const collider = blob(wallMesh(2));
  reload({ assets: { "a.glb": { ...blob("a"), collider } } });
  const tiles = homeTiles();
  const arrivals = [tiles[3].tile.height, collider].map(({ hash }) => server.delay(hash));
  tell(...tiles);
  await untilPending(5);
  expect(state()).toEqual([false, 0]);
  tell(zone("fort", { models: [model("a.glb")] }));
  arrivals[0]();
  await untilPending(5);
  expect([client.land.tiles.size, ...state()]).toEqual([4, false, 0]);
  arrivals[1]();
  await untilPending();
  expect(state()).toEqual([true, JUMP]);
});

test.each([
  ["a welcome", () => server.peer.drop()],
  ["a failover", () => tell({ afresh: true })],
])("after %s, what is not told again goes at the end of the telling", async (_, interrupt) => {
  const [kept, fort] = [tile(0, 0), zone("fort", { pieces: [box(3)] })];
  tell(kept, tile(1, 0), fort, zone("camp", {}), { regions: [] });
  await untilPending();
  const fetches = fetched().length;
  interrupt();
  await pass(1000);
  tell(kept, fort);
  const { land } = client;
  const held = () => [...land.tiles.keys(), ...land.zones.keys()].sort();
  expect(held()).toEqual(["0/0/0", "0/1/0", "camp", "fort"]);
  tell({ regions: [{ name: "vale", at: [1, 2], radius_m: 9, zones: ["fort"], is_loaded: true }] });
  await untilPending();
  expect(held()).toEqual(["0/0/0", "fort"]);
  expect(land.regions).toMatchObject([{ name: "vale", radiusM: 9, isLoaded: true }]);
  expect([fetched().length, wallAtM()]).toEqual([fetches, 3]);
});

/** Returns a function that takes some time, during which no timer runs. */
function slowClock(): (ms: number) => void {
  let workMs = 0;
  const nowMs = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => nowMs() + workMs);
  return (ms) => (workMs += ms);
}

test("packets behind a crowd wait for a later frame, but never for long", async () => {
  const work = slowClock();
  client.on("enter", () => work(0.1));
  for (let packet = 0; packet < 16; packet++) {
    const ids = Array.from({ length: 50 }, (_, index) => 1 + 50 * packet + index);
    server.peer.sendCrowd("enter", ids);
  }
  expect(client.entities.size).toBe(51);
  await pass(150);
  expect(client.entities.size).toBe(801);
});

test("2,000 entities that come and go at once are told of in order, a little in each frame", async () => {
  const work = slowClock();
  const told: string[] = [];
  const framesMs = new Map<number, number>();
  for (const event of ["enter", "exit"] as const) {
    client.on(event, ({ id }) => {
      told.push(`${event} ${id}`);
      work(0.02);
      const frame = Math.floor(performance.now() / 16);
      framesMs.set(frame, (framesMs.get(frame) ?? 0) + 0.02);
    });
  }
  const ids = Array.from({ length: 2000 }, (_, index) => index + 1);
  server.peer.sendCrowd("enter", ids);
  await pass(1500);
  server.peer.sendCrowd("exit", ids);
  await pass(1500);
  expect(told).toEqual(["enter", "exit"].flatMap((event) => ids.map((id) => `${event} ${id}`)));
  expect(Math.max(...framesMs.values())).toBeLessThan(2.1);
});
