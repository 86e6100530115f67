// What is fetched and when, and how assets are held, in virtual time against a mock server.
import { expect, test, vi } from "vitest";
import { toUtf8 } from "../src/wire/bits.js";
import {
  blob,
  client,
  fetched,
  pass,
  reload,
  server,
  tell,
  tile,
  untilPending,
  useLand,
  zone,
} from "./mock-land.js";

useLand();

const LARGE = new Uint8Array(300_000);

test("ground comes first, nearest and ahead before the rest, and then all else by kind", async () => {
  const assets = { "a.png": blob("image"), "a.glb": blob("model"), "a.ogg": blob(LARGE) };
  reload({ assets });
  for (const path of ["a.ogg", "a.png", "a.glb"]) client.assets.acquire(path);
  const hills = zone("hills", {}, { is_far: true });
  const [behind, ahead, home] = [tile(-3, 0), tile(3, 0), tile(0, 0)];
  tell(hills, behind, ahead, home);
  expect(client.land.pending()[1]).toMatchObject({ kind: "ground", name: "0/3/0" });
  await untilPending();
  const tiles = [home.tile, ahead.tile, behind.tile];
  const order = [
    ...tiles.map(({ height }) => height),
    ...tiles.map(({ blend }) => blend),
    ...[hills.zone.blob, assets["a.glb"], assets["a.png"], assets["a.ogg"]],
  ];
  expect(fetched()).toEqual(order.map(({ hash }) => hash));
  expect(client.land.stats.bytesDownloaded).toBe(order.reduce((sum, it) => sum + it.bytes, 0));
});

test("something large is fetched only once what needs it is near", async () => {
  reload({ assets: { "a.ogg": blob(LARGE) } });
  const hold = client.assets.acquire("a.ogg", 200);
  await pass(1000);
  expect(fetched()).toEqual([]);
  hold.distanceM = 100;
  await pass(100);
  expect((await hold.load())?.bytes.length).toBe(LARGE.length);
});

test("a missing or damaged blob is asked for again, ever less often, until it is right", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const file = blob("model");
  reload({ assets: { "a.glb": file }, content_url: "http://cdn.test/content/" });
  server.content.delete(file.hash);
  const onLoad = vi.fn();
  void client.assets.acquire("a.glb").load().then(onLoad);
  await pass(1000);
  server.content.set(file.hash, toUtf8("mode1"));
  await pass(20_000);
  expect(onLoad).not.toHaveBeenCalled();
  expect(fetched().length).toBeLessThan(12);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/a\.glb.*cdn\.test.*do not match/)]]);
  blob("model");
  await pass(13_000);
  expect(onLoad.mock.calls).toEqual([[{ hash: file.hash, bytes: toUtf8("model") }]]);
});

test("an asset loads once for all its holds, and goes with the last", async () => {
  reload({ assets: { "a.glb": blob("model") } });
  const holds = [client.assets.acquire("a.glb"), client.assets.acquire("a.glb")];
  await pass(100);
  expect(await holds[0].load()).toBe(await holds[1].load());
  holds[0].release();
  holds[0].release();
  expect([fetched().length, client.land.stats.bytesHeld]).toEqual([1, 5]);
  holds[1].release();
  expect(client.land.stats.bytesHeld).toBe(0);
});

test("a reload names the assets that changed, and only those are fetched", async () => {
  const kept = blob("kept");
  reload({ assets: { "a.glb": blob("old"), "b.glb": kept, "c.glb": blob("gone") } });
  const holds = ["a.glb", "b.glb", "c.glb"].map((path) => client.assets.acquire(path));
  await pass(100);
  const changed: string[] = [];
  client.assets.on("change", (path) => changed.push(path));
  const fresh = blob("new");
  reload({ assets: { "a.glb": fresh, "b.glb": kept } });
  const loads = Promise.all(holds.map((hold) => hold.load()));
  await pass(100);
  expect((await loads).map((asset) => asset?.hash)).toEqual([fresh.hash, kept.hash, undefined]);
  expect([changed, fetched().slice(3)]).toEqual([["a.glb", "c.glb"], [fresh.hash]]);
});

test("a tile that is dropped as it loads never shows, and frees the way for the rest", async () => {
  const slow = tile(0, 0);
  const arrive = server.delay(slow.tile.height.hash);
  tell(slow, tile(1, 0));
  await untilPending(3);
  tell({ drop_tile: { level: 0, at: [0, 0] } });
  await untilPending();
  arrive();
  await pass(100);
  expect([...client.land.tiles.keys()]).toEqual(["0/1/0"]);
});

test("closing answers those who wait, and fetches no more", async () => {
  reload({ assets: { "a.glb": blob("model") } });
  server.content.clear();
  const load = client.assets.acquire("a.glb").load();
  await pass(50);
  client.close();
  await pass(20_000);
  expect([await load, fetched().length]).toEqual([undefined, 1]);
});
