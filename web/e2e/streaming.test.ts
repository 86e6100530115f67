// What a browser fetches of a streamed world, what it keeps, and what it waits for.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import ts from "typescript";
import { expect, test } from "vitest";
import { heightPng, rgbaPng, triangleGltf } from "../client/test/files.js";
import {
  apartM,
  avatarOf,
  eventually,
  newTab,
  poseIn,
  untilPlaying,
  useChromium,
  visit,
  walk,
} from "./browser.js";
import { WorldFolder } from "./folders.js";

const CONTENT = "**/content/*";
const PLAYABLE_BYTES = 2_000_000;
const SAMPLES = 129;
const MODELS = ["models/one.gltf", "models/two.gltf"];
/** Fewer far tiles are quicker to make. */
const NEAR = ["--set", "terrain.horizon_m=600"];

useChromium();

/** Routing turns the browser's HTTP cache off, so the list fills with all that the SDK's lacks. */
async function watchContent(tab: Page): Promise<string[]> {
  const hashes: string[] = [];
  await tab.context().route(CONTENT, (route) => {
    hashes.push(route.request().url().slice(-32));
    return route.continue();
  });
  return hashes;
}

async function untilLoaded(tab: Page): Promise<void> {
  await untilPlaying(tab);
  const isLoaded = () => window.throng.land.isReady && window.throng.land.pending().length === 0;
  await eventually(() => tab.evaluate(isLoaded)).toBe(true);
}

/** Holds them for good, and gives the hashes of their bytes. */
function loadModels(tab: Page) {
  return tab.evaluate(async (paths) => {
    const loads = paths.map((path) => window.throng.assets.acquire(path).load());
    return (await Promise.all(loads)).map((asset) => asset?.hash);
  }, MODELS);
}

test("a tile's bytes are exact where alpha is low, also with no worker and no storage", async () => {
  const world = WorldFolder.copyOf("plain");
  const middle = 64 * SAMPLES + 64;
  const files = {
    "tile.toml": "base_m = 40\n",
    "height.png": heightPng(SAMPLES, () => 257),
    "blend.png": rgbaPng(SAMPLES, (index) => 0xc864_3200 + (index % 2)),
    "objects.png": rgbaPng(SAMPLES, (index) => (index === middle ? 0x0001_4200 : 0)),
  };
  for (const [name, file] of Object.entries(files)) world.save(`land/tiles/0_0/${name}`, file);
  const url = await world.serve(NEAR);
  for (const isBare of [false, true]) {
    const tab = await newTab();
    if (isBare) {
      await tab.addInitScript("window.Worker = undefined; indexedDB.open = () => null");
    }
    await visit(tab, url);
    await untilLoaded(tab);
    const tile = await tab.evaluate((at) => {
      const tile = window.throng.land.tile(0, 0, 0)!;
      const blend = [...tile.blend!.slice(4 * at, 4 * at + 8)];
      return { heightM: tile.heightsM[at], blend, objects: tile.objects() };
    }, middle);
    expect(tile).toMatchObject({
      heightM: 40 + 257 / 64,
      blend: [200, 100, 50, 0, 200, 100, 50, 1],
      objects: [{ kind: 1, yaw: Math.PI / 2, pitch: 0, roll: -Math.PI / 2 }],
    });
    expect(tab.workers()).toHaveLength(isBare ? 0 : 1);
    await tab.close();
  }
});

test("a first visit to Homestead is playable with 2 MB, the viewer included", async () => {
  const url = await WorldFolder.copyOf("../../examples/homestead").serve();
  const tab = await newTab();
  let bytes = 0;
  await tab.context().route(/\/(content|assets|client)\//, async (route) => {
    const response = await route.fetch().catch(() => undefined);
    bytes += Number(response?.headers()["content-length"]);
    if (bytes <= PLAYABLE_BYTES) await route.fulfill({ response });
  });
  await visit(tab, url);
  await untilPlaying(tab);
  const toldBytes = await tab.evaluate(() => window.throng.stats.bytesReceived);
  bytes += toldBytes;
  await eventually(() => tab.evaluate(() => window.throng.land.isReady)).toBe(true);
  // A newcomer arrives on a random bearing, and on some there is no more room than this ahead.
  await walk(tab, "KeyW", 1);
  await tab.context().unrouteAll({ behavior: "ignoreErrors" });
});

test("a second visit fetches nothing, and then only a damaged copy or a changed model", async () => {
  const world = WorldFolder.copyOf("plain");
  MODELS.forEach((path, index) => world.save(path, triangleGltf(1 + index)));
  const url = await world.serve(NEAR);
  const tab = await newTab();
  const fetched = await watchContent(tab);
  const revisit = async () => {
    fetched.length = 0;
    await visit(tab, url);
    await untilLoaded(tab);
    return loadModels(tab);
  };
  const [one, two] = await revisit();
  expect(fetched).toEqual(expect.arrayContaining([one, two]));
  await eventually(() => tab.evaluate(storedCount)).toBe(fetched.length);

  await revisit();
  expect(fetched).toEqual([]);
  expect(await tab.evaluate(() => window.throng.land.stats.bytesDownloaded)).toBe(0);

  await tab.evaluate(damage, two!);
  await revisit();
  expect(fetched.splice(0)).toEqual([two]);

  world.save(MODELS[0], triangleGltf(3));
  await eventually(() => loadModels(tab)).not.toContain(one);
  const [changed] = await loadModels(tab);
  await untilLoaded(tab);
  expect(fetched).toEqual([changed]);
});

async function storedCount(): Promise<number> {
  const opening = indexedDB.open("throng-content");
  await new Promise((done) => (opening.onsuccess = done));
  const counting = opening.result.transaction("blobs").objectStore("blobs").count();
  return new Promise((done) => (counting.onsuccess = () => done(counting.result)));
}

async function damage(hash: string): Promise<void> {
  const opening = indexedDB.open("throng-content");
  await new Promise((done) => (opening.onsuccess = done));
  const writing = opening.result.transaction("blobs", "readwrite");
  writing.objectStore("blobs").put(Uint8Array.of(1, 2, 3), hash);
  await new Promise((done) => (writing.oncomplete = done));
}

test("a teleported avatar waits for the ground, and the land that it left is dropped", async () => {
  const url = await WorldFolder.copyOf("plain").serve(NEAR);
  const tab = await newTab();
  await visit(tab, url);
  await untilLoaded(tab);
  const avatar = await avatarOf(tab);
  let openGate = () => {};
  const gate = new Promise<void>((resolve) => (openGate = resolve));
  await tab.context().route(CONTENT, (route) => gate.then(() => route.continue()));
  const to = { x: 50_000, z: 30_000 };
  const gapM = async () => apartM(to, await poseIn(tab, avatar));
  await tab.evaluate((to) => window.throng.act("Warp", to), to);
  await eventually(gapM).toBeLessThan(0.01);

  await tab.keyboard.down("KeyW");
  const confirmations = () => tab.evaluate(() => window.throng.stats.confirmations);
  const before = await confirmations();
  await eventually(confirmations).toBeGreaterThan(before + 15);
  expect(await gapM()).toBeLessThan(0.01);
  expect(await tab.evaluate(() => window.throng.land.isReady)).toBe(false);

  openGate();
  await eventually(gapM).toBeGreaterThan(3);
  const { x, y, z } = (await poseIn(tab, avatar))!;
  expect(await tab.evaluate(([x, z]) => window.throng.land.heightM(x, z), [x, z])).toBeCloseTo(
    y,
    1,
  );
  await eventually(() => tab.evaluate(() => window.throng.land.heightM(128, 128))).toBeUndefined();
});

test("a full cache drops what was used longest ago, in this visit or an earlier one", async () => {
  const source = readFileSync(new URL("../client/src/content/cache.ts", import.meta.url), "utf8");
  const script = ts.transpile(source, { target: ts.ScriptTarget.ES2022 }).replaceAll("export ", "");
  const tab = await newTab();
  await tab.route("**", (route) => route.fulfill({ body: "" }));
  await tab.goto("http://world.test/");
  const kept = await tab.evaluate(`(async () => {
    ${script}
    const later = () => new Promise((done) => setTimeout(done, 3));
    const first = await openCache(300);
    for (const hash of "abc") await later(first.put(hash, new Uint8Array(100)));
    await later(await first.get("a"));
    first.put("d", new Uint8Array(100));
    first.put("e", new Uint8Array(301));
    await new Promise((done) => setTimeout(done, GATHERING_MS));
    const second = await openCache(200);
    return Promise.all([..."abcde"].map(async (hash) => (await second.get(hash)) && hash));
  })()`);
  expect(kept).toEqual(["a", undefined, undefined, "d", undefined]);
});
