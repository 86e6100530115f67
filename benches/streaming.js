// Measures streaming in Chromium, with the viewer that the binary serves. Run `npm ci` in `web` first.
//
//   node benches/streaming.js [tile] [region] [visit] [model] [journey]
/* global throng, window, Worker, WebGL2RenderingContext */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import {
  chromiumCpuMs,
  importFromWeb,
  launchChromium,
  scriptPerFrameMs,
  slowLink,
} from "./chromium.js";
import { inProject, THRONG } from "./server.js";

const PLAIN = "web/e2e/plain";
const CROWD = 2000;
const ROUNDS = 5;
const JOURNEY = { legs: 10, legM: 2000, mPerS: 120 };

const BENCHES = { tile, region, visit, model, journey };
const browser = await launchChromium();
const cleanUps = [];
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES)) {
    const figures = { bench: name, ...(await BENCHES[name]()), load: loadavg()[0] };
    console.log(JSON.stringify(figures, (_, it) => (it?.toFixed ? Number(it.toFixed(2)) : it)));
    await cleanUp();
  }
} finally {
  await cleanUp();
  await browser.close();
}

/** From a 128 × 128 tile's three PNGs, through the worker, to the viewer's mesh and its objects. */
async function tile() {
  const { url } = await serve(PLAIN, [
    "terrain.tile_m=500",
    "terrain.tile_samples=128",
    "terrain.load_m=1000",
  ]);
  const player = await play(url, "off", () => {
    const post = Worker.prototype.postMessage;
    window.orders = [];
    Worker.prototype.postMessage = function (request) {
      if (request.order?.form.samples === 128) window.orders.push(request.order);
      post.call(this, request);
    };
  });
  const [orders, info] = await player.evaluate(() => [window.orders, throng.land.info]);
  await player.close();
  const page = await newPage();
  const files = await bundle(`
    export { load } from "/client/src/content/loader.ts";
    export { HeldTile } from "/client/src/land/tile.ts";
    export { Tiles } from "/client/src/space/tiles.ts";
    export { makePatch } from "/viewer/src/scene/land/endless/quilt.ts";`);
  await page.context().route("**/bench/**", (route) => {
    const file = files.get(route.request().url().split("/bench/")[1]);
    return route.fulfill(file ? { contentType: "text/javascript", body: file } : { body: "" });
  });
  await page.goto(`${url}/bench/`);
  const local = await page.evaluate((orders) => {
    const toLocal = async (url) => URL.createObjectURL(await (await fetch(url)).blob());
    return Promise.all(orders.map(async (order) => ({ ...order, url: await toLocal(order.url) })));
  }, orders);
  await sleep(2000);
  const beforeMs = await chromiumCpuMs(browser);
  const [first, ...rest] = await page.evaluate(timeTiles, [local, info]);
  return {
    tiles: 1 + rest.length,
    ...spread("ms", rest),
    ms_first_with_worker_start: first,
    cpu_ms_mean_in_all_processes: ((await chromiumCpuMs(browser)) - beforeMs) / (1 + rest.length),
  };
}

async function timeTiles([orders, info]) {
  const { load, HeldTile, Tiles, makePatch } = await import("./entry.js");
  const ground = new Tiles({ ...info, objects: new Map([[1, {}]]) });
  const sheets = ["heights", "objects", "blend"].map((as) =>
    orders.filter(({ form }) => form.as === as),
  );
  const timesMs = [];
  while (sheets.every((sheet) => sheet.length > 0)) {
    const startMs = performance.now();
    const loads = sheets.map((sheet) => load(sheet.pop(), new AbortController().signal));
    const [heights, objects, blend] = await Promise.all(loads);
    const tile = new HeldTile({ level: 0, at: [0, 0] }, true, ground);
    tile.loadHeights(heights.value);
    tile.loadObjects(objects.value);
    tile.loadBlend(blend.value);
    tile.objects();
    Array.from(makePatch(tile));
    timesMs.push(performance.now() - startMs);
    await new Promise((done) => setTimeout(done, 50));
  }
  return timesMs;
}

/** The most script in a frame while a zone of 2,000 static entities comes into view, stays and goes. */
async function region() {
  const crates = Array.from({ length: CROWD }, (_, index) => {
    const at = [(index % 50) * 1.5 - 37, Math.floor(index / 50) * 1.5 + 4];
    return `[[entity]]\nprefab = "Crate"\nat = [${at}]\n`;
  });
  const zone = ["origin = [128, 128]\nloaded = false\n", ...crates].join("\n");
  const { url } = await serve(PLAIN, [], { "zones/crowd.toml": zone });
  const figures = {};
  for (const [name, draw] of Object.entries({ sdk: "off", viewer: "on" })) {
    const page = await play(url, draw);
    await sleep(draw === "on" ? 15_000 : 1000);
    const turn = (on) => async () => {
      await page.evaluate((on) => throng.act("Crowd", { on }), on);
      await until(page, (count) => throng.entities.size === count, on ? CROWD + 1 : 1);
      await sleep(1000);
    };
    const phases = {
      empty: () => sleep(2000),
      activate: turn(true),
      full: () => sleep(2000),
      drop: turn(false),
    };
    const mostMs = (figures[`${name}_most_ms_by_round`] = {});
    for (let round = 0; round < ROUNDS; round++) {
      for (const [phase, action] of Object.entries(phases)) {
        (mostMs[phase] ??= []).push(Math.max(...(await scriptPerFrameMs(browser, page, action))));
      }
    }
    await page.close();
  }
  return figures;
}

/** All that crosses a 10 Mbit/s link before a player can walk in Homestead, and on a second visit. */
async function visit() {
  const link = await slowLink((await serve("examples/homestead")).url, 10e6);
  const page = await newPage();
  let playableBytes;
  await page.exposeFunction("notePlayable", () => (playableBytes = link.bytes));
  await page.addInitScript(() => {
    const timer = setInterval(() => {
      if (!window.throng?.land?.isReady) return;
      clearInterval(timer);
      window.playableMs = performance.now();
      window.notePlayable();
    }, 5);
  });
  const figures = {};
  for (const name of ["first", "second"]) {
    link.bytes = 0;
    await page.goto(`${link.url}/?transport=websocket`);
    await untilLoaded(page);
    await sleep(10_000);
    await untilLoaded(page);
    const [ms, stats] = await page.evaluate(() => [window.playableMs, throng.land.stats]);
    figures[name] = {
      playable_bytes: playableBytes,
      playable_ms: ms,
      content_bytes_in_all: stats.bytesDownloaded,
    };
  }
  return figures;
}

/** From saving a model to the first call that draws its new triangles. */
async function model() {
  const zone = 'origin = [128, 128]\n[[model]]\nfile = "models/fan.gltf"\nat = [0, 6]\n';
  const world = await serve(PLAIN, [], { "zones/yard.toml": zone, "models/fan.gltf": fan(1000) });
  const page = await play(world.url, "on", () => {
    window.firstDrawnAt = {};
    const counts = {
      drawArrays: 2,
      drawArraysInstanced: 2,
      drawElements: 1,
      drawElementsInstanced: 1,
    };
    for (const [name, at] of Object.entries(counts)) {
      const draw = WebGL2RenderingContext.prototype[name];
      WebGL2RenderingContext.prototype[name] = function (...values) {
        window.firstDrawnAt[values[at] / 3] ??= Date.now();
        draw.apply(this, values);
      };
    }
  });
  const drawnAt = (triangles) => until(page, (count) => window.firstDrawnAt[count], triangles);
  await drawnAt(1000);
  await sleep(10_000);
  await page.evaluate(() =>
    throng.assets.on("change", async (path) => {
      const hold = throng.assets.acquire(path);
      await hold.load();
      hold.release();
      window.loadedAt = Date.now();
    }),
  );
  const [loadedMs, drawnMs] = [[], []];
  for (let triangles = 1001; triangles <= 1010; triangles++) {
    const savedAt = Date.now();
    world.save("models/fan.gltf", fan(triangles));
    drawnMs.push((await drawnAt(triangles)) - savedAt);
    loadedMs.push((await page.evaluate(() => window.loadedAt)) - savedAt);
    await sleep(1000);
  }
  return { ...spread("loaded_ms", loadedMs), ...spread("drawn_ms", drawnMs) };
}

/** The page's objects and array buffers, after collecting garbage, along a fast run with drawing on. */
async function journey() {
  const { legs, legM, mPerS } = JOURNEY;
  const { url } = await serve(PLAIN, [`motor.sprint_m_per_s=${mPerS}`]);
  const page = await play(url, "on");
  const devTools = await page.context().newCDPSession(page);
  await page.evaluate(() => {
    window.ticks = { ready: 0, waiting: 0 };
    setInterval(() => {
      window.ticks[throng.land.isReady ? "ready" : "waiting"]++;
      throng.setControls({ forward: 1, sprint: true });
    }, 50);
  });
  const [heapMb, buffersMb] = [[], []];
  for (let leg = 1; leg <= legs; leg++) {
    await until(page, (m) => Math.hypot(throng.eye().x, throng.eye().z) > m, leg * legM);
    await devTools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await devTools.send("Runtime.getHeapUsage");
    heapMb.push(usedSize / 1e6);
    buffersMb.push(backingStorageSize / 1e6);
  }
  const ticks = await page.evaluate(() => window.ticks);
  return {
    km: (legs * legM) / 1000,
    m_per_s: mPerS,
    heap_mb: heapMb,
    buffers_mb: buffersMb,
    ticks,
  };
}

/** Serves a copy of a folder, with more files in it. */
async function serve(source, settings = [], files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "throng-"));
  cpSync(inProject(source), folder, { recursive: true, filter: (it) => !it.endsWith(".throng") });
  const save = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const file of Object.entries(files)) save(...file);
  const words = ["run", folder, "--listen", "127.0.0.1:0", "--log", "error"];
  words.push(...settings.flatMap((setting) => ["--set", setting]));
  const server = spawn(process.env.THRONG_BIN ?? THRONG, words, {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  cleanUps.push(async () => {
    server.kill("SIGINT");
    await ended;
    rmSync(folder, { recursive: true });
  });
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  return { url, save };
}

/** It is small, as a machine with no GPU draws in software. */
async function newPage() {
  const context = await browser.newContext({ viewport: { width: 240, height: 150 } });
  cleanUps.push(() => context.close());
  return context.newPage();
}

async function play(url, draw, prepare) {
  const page = await newPage();
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${url}/?draw=${draw}`);
  await untilLoaded(page);
  return page;
}

function untilLoaded(page) {
  return until(page, () => window.throng?.land?.isReady && throng.land.pending().length === 0);
}

async function until(page, read, argument) {
  for (let tries = 0; tries < 1200; tries++) {
    const value = await page.evaluate(read, argument);
    if (value) return value;
    await sleep(100);
  }
  throw new Error(`this never came true: ${read}`);
}

async function cleanUp() {
  for (const step of cleanUps.splice(0).reverse()) await step();
}

/** Gives the files by name. Paths in `source` are from `web`. */
async function bundle(source) {
  const { build, defaultClientConditions } = await importFromWeb("vite");
  const { output } = await build({
    root: inProject("web"),
    base: "./",
    logLevel: "error",
    resolve: { conditions: ["throng-source", ...defaultClientConditions] },
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === "entry" ? id : null),
        load: (id) => (id === "entry" ? source : null),
      },
    ],
    build: {
      write: false,
      rolldownOptions: {
        input: "entry",
        preserveEntrySignatures: "strict",
        output: { entryFileNames: "entry.js" },
      },
    },
  });
  return new Map(output.map((file) => [file.fileName, file.code ?? file.source]));
}

/** The glTF file of a half disc that is made of some number of triangles. */
function fan(triangles) {
  const rim = (index) => [Math.cos, Math.sin].map((of) => 2 * of((Math.PI * index) / triangles));
  const corners = Array.from({ length: triangles }, (_, at) => [
    0,
    0,
    0,
    ...rim(at),
    0,
    ...rim(at + 1),
    0,
  ]);
  const bytes = Buffer.from(Float32Array.from(corners.flat()).buffer);
  const extent = { min: [-2, 0, 0], max: [2, 2, 0] };
  const uri = `data:application/octet-stream;base64,${bytes.toString("base64")}`;
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3 * triangles, type: "VEC3", ...extent },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ uri, byteLength: bytes.length }],
  });
}

function spread(name, values) {
  const sorted = values.toSorted((a, b) => a - b);
  return { [`${name}_p50`]: sorted[sorted.length >> 1], [`${name}_max`]: sorted.at(-1) };
}
