// The limits of the Studio's routes, of the log and of reports, on a real server.
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { files, lines, text, times } from "./bounds.js";
import { MIB, run, serve, serveFolder, worldOf } from "./capped.js";
import { png } from "./png.js";
import { callStudio, join, logOf, PATIENCE } from "./visitor.js";

const ENDLESS = { "world.toml": "[terrain]\nendless = true\ntile_samples = 33" };
const PRELUDE = 'local world = require("@throng")\n';
const zeros = (bytes: number) => new Blob([new Uint8Array(bytes)]);

test.for([
  { route: "me", mib: 8 },
  { route: "items/icons/a.png", mib: 1 },
  { route: "land/objects/a", mib: 32 },
])("a body for $route has $mib MiB", async ({ route, mib }) => {
  const url = await serve(ENDLESS);
  // Zeros get as far as the route, which may then find that they are not what it reads.
  expect([200, 400, 422]).toContain((await callStudio(url, route, zeros(mib * MIB))).status);
  expect(await callStudio(url, route, zeros(mib * MIB + 1))).toEqual({
    status: 413,
    text: expect.stringContaining(`at most ${mib} MiB`),
  });
});

test("a recording of over 256 MiB is neither taken nor given", async () => {
  const url = await serve({ ".throng/recordings/a.replay": 256 * MIB + 1 }, { memoryMib: 768 });
  expect((await callStudio(url, "recordings/add/b.replay", zeros(256 * MIB + 1))).status).toBe(413);
  const { text } = await callStudio(url, "recordings/download", { node: 0, name: "a.replay" });
  expect(text).toContain("over the limit of 256 MiB");
});

test("a stroke reaches 36 tiles", async () => {
  const url = await serve(ENDLESS);
  const stroke = (tiles: number) => {
    const heights = times(tiles, (index) => [32 * index + 16, 16, 1]).flat();
    return callStudio(url, "land/stroke", { verb: "raised", heights, blends: [], objects: [] });
  };
  expect((await stroke(37)).text).toContain("at most 36 tiles");
  expect((await stroke(36)).status).toBe(200);
});

test("a save in the forge has 2,000 entries", async () => {
  const url = await serve({});
  const save = (count: number) => {
    const edits = times(count, (index) => ({
      section: "item",
      name: `i${index}`,
      was: null,
      written: {},
    }));
    return callStudio(url, "items/save", { edits });
  };
  expect((await save(2001)).text).toContain("at most 2000 entries");
  expect((await save(2000)).status).toBe(200);
});

test("a tick prints 9 lines of 2,000 characters, and the log keeps 4,000 bytes of one", async () => {
  const url = await serve({
    "scripts/a.luau": `${PRELUDE}local Mote = world.prefab("Mote")
      Mote:on(world.Spawned, function()
        print(string.rep("€", 2000))
        for _ = 2, 12 do print(string.rep("a", 2001)) end
      end)
      Mote:place()`,
  });
  await expect
    .poll(() => logOf(url), PATIENCE)
    .toContainEqual(expect.stringContaining("printing is left out"));
  const log = await logOf(url);
  expect(log.flatMap((line) => line.match(/a{100,}/) ?? [])).toEqual(times(8, () => text(2000)));
  const bytes = Buffer.byteLength(log.find((line) => line.includes("€"))!);
  // It is cut between characters, which here take three bytes.
  expect([3998, 3999, 4000]).toContain(bytes);
});

test("the log keeps its last 2,000 lines", async () => {
  const url = await serve({
    "world.toml": "[world]\ntick_rate = 120",
    "scripts/a.luau": `${PRELUDE}local Mote = world.prefab("Mote")
      local Next = world.message("Next", { first = world.field.int(0, 9999) })
      Mote:on(world.Spawned, function(self) self:send(Next) end)
      Mote:on(Next, function(self, it)
        for index = it.first, it.first + 8 do print("line " .. index) end
        if it.first < 2000 then self:send(Next, { first = it.first + 9 }) end
      end)
      Mote:place()`,
  });
  await expect
    .poll(async () => (await logOf(url)).join(), { ...PATIENCE, interval: 250 })
    .toContain("line 2015");
  const log = await logOf(url);
  expect(log).toHaveLength(2000);
  expect(log.join()).not.toContain("line 0");
});

test("200 different failures are logged", async () => {
  const url = await serve({
    "scripts/a.luau": `${PRELUDE}local Mote, all = world.prefab("Mote"), {}
      for index = 1, 202 do
        all[index] = world.message("M" .. index, {})
        Mote:on(all[index], function() if index <= 201 then error("broken") else print("all sent") end end)
      end
      Mote:on(world.Spawned, function(self) for _, message in all do self:send(message) end end)
      Mote:place()`,
  });
  await expect
    .poll(async () => (await logOf(url)).some((line) => line.endsWith("all sent")), PATIENCE)
    .toBe(true);
  expect((await logOf(url)).filter((line) => line.includes("broken"))).toHaveLength(200);
});

test("a terrain of over 2,049 samples a side is resampled", async () => {
  const logWith = async (side: number) =>
    (
      await logOf(
        await serve({ "world.toml": '[terrain]\nheightmap = "a.png"', "a.png": png(side, 64) }),
      )
    ).join();
  expect(await logWith(2049)).not.toContain("resampled");
  expect(await logWith(2050)).toContain("resampled");
});

test("a 51st report deletes the oldest", async () => {
  const old = (index: number) => `report-10000000000${10 + index}-sim0.replay`;
  const folder = worldOf(files(50, (index) => [`.throng/recordings/${old(index)}`, ""]));
  const url = await serveFolder(folder);
  const name = await (await join(url)).reportMoment("");
  const kept = readdirSync(`${folder}/.throng/recordings`).sort();
  expect(kept).toEqual([...times(50, old).slice(1), name]);
});

test("of two reports at once, one is refused", async () => {
  const url = await serve({});
  const players = [await join(url), await join(url)];
  const answers = await Promise.all(players.map((player) => player.reportMoment("").catch(String)));
  expect(answers.sort()).toEqual([
    expect.stringContaining("has just been saved"),
    expect.stringMatching(/^report-/),
  ]);
});

test("a change deletes those that are over a year old", async () => {
  const change = (days: number) => {
    const atUs = 1000 * (Date.now() - days * 86_400_000);
    return { record: ["changes", atUs, 0, -atUs, JSON.stringify({ what: `${days} days ago` })] };
  };
  const rows = [
    { throng_backup: { format: 1 } },
    change(366),
    change(364),
    { end: { records: 2 } },
  ];
  const folder = worldOf({ "a.backup": gzipSync(lines(4, (i) => JSON.stringify(rows[i]))) });
  expect(await run(folder, "restore a.backup")).toMatchObject({ status: 0 });
  const url = await serveFolder(folder);
  const changes = async () => JSON.parse((await callStudio(url, "changes", {})).text).changes;
  expect(await changes()).toEqual([{ what: "364 days ago" }, { what: "366 days ago" }]);
  await callStudio(url, "announce", { text: "hello" });
  expect(await changes()).toMatchObject([{ what: "announced: hello" }, { what: "364 days ago" }]);
});
