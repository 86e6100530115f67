// The limits that a stalled process, script or disk meets.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { launch, run, serve, serveFolder, worldOf } from "../capped.js";
import { callStudio, join, metricOf } from "../visitor.js";
import { expectLog, expectToServe, IDLE, SELDOM, stopwatch } from "./waiting.js";

/** Makes a named pipe, so that whoever opens the path waits. Gives a function that ends the wait. */
function stall(path: string): () => void {
  mkdirSync(dirname(path), { recursive: true });
  execFileSync("mkfifo", [path]);
  const release = () => {
    if (!existsSync(path)) return;
    const bothEnds = openSync(path, "r+");
    rmSync(path);
    closeSync(bothEnds);
  };
  onTestFinished(release);
  return release;
}

test("a lone sim that is over 1 s behind skips those ticks, which count as late", async () => {
  const [rate, stoppedS] = [20, 5];
  const elapsedS = stopwatch();
  const { url, child } = await launch(worldOf({ "world.toml": `[world]\ntick_rate = ${rate}` }));
  await expectToServe(url);
  child.kill("SIGSTOP");
  await sleep(1000 * stoppedS);
  child.kill("SIGCONT");

  const skipped = rate * (stoppedS - 1);
  await expect.poll(() => metricOf(url, "ticks_late_total"), SELDOM).toBeGreaterThan(skipped);
  await expectToServe(url);
  expect(await metricOf(url, "ticks_total")).toBeLessThan(rate * elapsedS() - skipped);
});

/** A comparison is one unit of work however long its texts are, so only the clock can stop these. */
const comparing = (bytes: number) => `local world = require("@throng")
  local a, b = string.rep("a", ${bytes}) .. "a", string.rep("a", ${bytes}) .. "b"
  local function compare()
    for _ = 1, 150000 do if b < a then error("out of order") end end
  end`;

test("a call has 1 s, however little work it counts", async () => {
  const serveWith = (bytes: number) =>
    serve({
      ...IDLE,
      "scripts/a.luau": `${comparing(bytes)}
        world.prefab("Avatar", { body = "avatar" }):on(world.action("Try", {}), compare)`,
    });
  expect(await (await join(await serveWith(1))).act("Try")).toMatchObject({ ok: true });

  const url = await serveWith(2 ** 22);
  const [player, elapsedS] = [await join(url), stopwatch()];
  expect(await player.act("Try")).toMatchObject({ reason: "fault" });
  expect(elapsedS()).toBeGreaterThanOrEqual(1);
  await expectLog(url, "runs too long");
  await expectToServe(url);
});

test("loading a file has 5 s, however little work it counts", async () => {
  const check = (bytes: number) =>
    run(worldOf({ "scripts/a.luau": `${comparing(bytes)} compare()` }), "check");
  expect(await check(1)).toMatchObject({ status: 0 });
  const elapsedS = stopwatch();
  expect(await check(2 ** 24)).toMatchObject({
    status: 1,
    said: expect.stringContaining("runs too long"),
  });
  expect(elapsedS()).toBeGreaterThanOrEqual(5);
});

test("events are dropped once 1,024 ticks of them wait for the disk", async () => {
  const folder = worldOf({
    "world.toml": "[world]\ntick_rate = 120\nside_m = 50",
    "scripts/a.luau": `local world = require("@throng")
      local Mote, Next = world.prefab("Mote"), world.message("Next", {})
      Mote:on(world.Spawned, function(self) self:send(Next) end)
      Mote:on(Next, function(self) world.record("ticked") self:send(Next) end)
      Mote:place()`,
  });
  const url = await serveFolder(folder);
  // This has the newest events written first.
  const saved = async () =>
    JSON.parse((await callStudio(url, "telemetry/facets", {})).text).events[0]?.[1] ?? 0;
  await expect.poll(saved, SELDOM).toBeGreaterThan(0);

  // The newest file is written again under a hidden name, and then renamed.
  const archive = `${folder}/.throng/telemetry`;
  const newest = readdirSync(archive).find((name) => /^\d.*\.parquet$/.test(name));
  const ticksBefore = await metricOf(url, "ticks_total");
  const release = stall(`${archive}/.${newest}`);
  const savedLate = saved();
  await expect.poll(() => metricOf(url, "telemetry_dropped_total"), SELDOM).toBeGreaterThan(0);
  expect(await metricOf(url, "ticks_total")).toBeGreaterThanOrEqual(ticksBefore + 1024);
  await expectToServe(url);

  release();
  await savedLate;
  await expect.poll(saved, SELDOM).toBeGreaterThan(ticksBefore + 1024);
});

test("a list of recordings leaves out a node that takes over 4 s", async () => {
  const folder = worldOf(IDLE);
  const url = await serveFolder(folder);
  const name = await (await join(url)).reportMoment("");
  const recordings = async () =>
    JSON.parse((await callStudio(url, "recordings", {})).text).recordings;

  const [release, elapsedS] = [stall(`${folder}/.throng/recordings/a.replay`), stopwatch()];
  expect(await recordings()).toEqual([]);
  expect(elapsedS()).toBeGreaterThanOrEqual(4);
  release();
  expect(await recordings()).toMatchObject([{ name }]);
});

test("a node has 90 s to read its events", async () => {
  const folder = worldOf(IDLE);
  const url = await serveFolder(folder);
  const facets = () => callStudio(url, "telemetry/facets", {});

  const [release, elapsedS] = [stall(`${folder}/.throng/telemetry/a.parquet`), stopwatch()];
  expect(await facets()).toEqual({
    status: 503,
    text: expect.stringContaining("could not read its events"),
  });
  expect(elapsedS()).toBeGreaterThanOrEqual(90);
  await expectToServe(url);
  release();
  expect((await facets()).status).toBe(200);
}, 180_000);
