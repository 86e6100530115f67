// The limits that take great numbers or sizes to reach.
import { once } from "node:events";
import { expect, test } from "vitest";
import { lobbyOf } from "../../../client/src/lobby.js";
import { CONTROL, PACKET } from "../../../client/src/wire/stream.js";
import { Bare, EMPTY_PACKET, hello } from "../bare.js";
import { files, lines, testBounds, times } from "../bounds.js";
import { MIB, run, serve, serveFolder, worldOf } from "../capped.js";
import { png } from "../png.js";
import { bearing, call, callStudio, join, metricOf } from "../visitor.js";
import { every, expectLog, expectToServe, IDLE, SELDOM } from "./waiting.js";

const PRELUDE = 'local world = require("@throng")\n';

test("when more than `players.max` are dropped, the oldest session ends", async () => {
  const url = await serve({ "world.toml": "[players]\nmax = 2\nlinger_s = 0" });
  const visitOnce = async (token?: string) => {
    const player = await Bare.open(url);
    player.send(CONTROL, hello(JSON.stringify({ token })));
    const { welcome } = await player.next(["welcome"]);
    player.socket.terminate();
    return welcome.token;
  };
  const tokens = [await visitOnce(), await visitOnce(), await visitOnce()];
  // Sessions are looked over once in each second of ticks.
  const ticks = () => metricOf(url, "ticks_total");
  await expect.poll(() => metricOf(url, "clients"), SELDOM).toBe(0);
  await expect.poll(ticks, SELDOM).toBeGreaterThan((await ticks()) + 25);

  expect([await visitOnce(tokens[1]), await visitOnce(tokens[2])]).toEqual(tokens.slice(1));
  expect(await visitOnce(tokens[0])).not.toBe(tokens[0]);
});

test("a client may leave 1 MiB unread", async () => {
  /** A player reads nothing while it is told so many events of 1,000 bytes, and then reads on. */
  const tell = async (count: number) => {
    const url = await serve({
      "scripts/a.luau": `${PRELUDE}local Avatar = world.prefab("Avatar", { body = "avatar" })
        local Told = world.event("Told", { text = world.field.text(990) })
        local Tell = world.message("Tell", { left = world.field.int(0, 99999) })
        Avatar:on(world.Spawned, function(self) self:send(Tell, { left = ${count} }, 1) end)
        Avatar:on(Tell, function(self, tell)
          if tell.left == 0 then return print("all told") end
          for _ = 1, 100 do self:tell(Told, { text = string.rep("a", 990) }) end
          self:send(Tell, { left = tell.left - 100 })
        end)`,
    });
    const player = await Bare.open(url);
    expect(await player.greet()).toBe("welcome");
    player.socket.pause();
    every(1, () => player.send(PACKET, EMPTY_PACKET));
    await expectLog(url, "all told");
    const clients = await metricOf(url, "clients");

    let events = 0;
    const all = new Promise((done) => {
      player.socket.on("message", (data: Buffer) => {
        if (data.includes("a".repeat(990)) && ++events === count) done(undefined);
      });
    });
    player.socket.resume();
    await Promise.race([all, once(player.socket, "close")]);
    await expectToServe(url);
    return { clients, events };
  };
  expect(await tell(1000)).toEqual({ clients: 1, events: 1000 });
  // The system's own buffers hold some more.
  const flooded = await tell(4000);
  expect(flooded.clients).toBe(0);
  expect(flooded.events).toBeLessThan(4000);
});

test("an export has 5,000 records of a kind", async () => {
  const url = await serve({
    "items/a.toml": "[item.gem]\nstack = 9999",
    "scripts/a.luau": `${PRELUDE}local Avatar = world.prefab("Avatar", { body = "avatar", inventory = { slots = 1 } })
      local Make = world.action("Make", { count = world.field.int(0, 500) }, { per_second = 60 })
      Avatar:on(Make, function(self, make)
        for _ = 1, make.count do self:transact({ create = { gem = 1 } }) end
      end)`,
  });
  const registered = await call(`${url}/api/register`, { name: "Ada", password: "password" });
  const { login } = JSON.parse(registered.text);
  const ada = await join(url, { login });
  const exportAfter = async (counts: number[]) => {
    for (const count of counts)
      expect(await ada.act("Make", { count })).toMatchObject({ ok: true });
    const { text } = await call(`${url}/api/accounts/me/export`, undefined, bearing(login));
    const { ledger, cut_short } = JSON.parse(text);
    return { records: ledger.length, cut_short };
  };
  expect(await exportAfter(times(10, () => 500))).toEqual({ records: 5000 });
  expect(await exportAfter([1])).toEqual({ records: 5000, cut_short: { ledger: 5000 } });
});

test("a lobby lists 100 instances", async () => {
  const url = await serve(
    {
      "world.toml": `${IDLE["world.toml"]}\nmax_instances = 101\n[players]\nmax_load = 1`,
      "scripts/a.luau": `${PRELUDE}world.lobby("Room", {})
        world.prefab("Avatar", { body = "avatar" }):on(world.Spawned, function(self)
          self:perform("lobby.open", { lobby = "Room" })
        end)`,
    },
    // Each sim's stack counts, used or not.
    { memoryMib: 4096, cpuS: 60 },
  );
  const watcher = await join(url);
  for (let count = 2; count <= 101; count++) {
    const player = await Bare.open(url);
    expect(await player.greet()).toBe("welcome");
    every(2, () => player.send(PACKET, EMPTY_PACKET));
  }
  // The open world has a sim too.
  const sims = async () => JSON.parse((await call(`${url}/status`)).text).sims.length;
  await expect.poll(sims, SELDOM).toBe(102);
  const listed = async () => {
    await expect.poll(() => lobbyOf(watcher).list(), SELDOM).toMatchObject({ ok: true });
    return watcher.views.lobby?.instances.length;
  };
  await expect.poll(listed, SELDOM).toBe(100);
  // That view may have been made before the last one opened, so two more are asked for.
  expect([await listed(), await listed(), await sims()]).toEqual([100, 100, 102]);
});

test("the tables and an export have the newest 1,000,000 events", async () => {
  const count = 1_000_001;
  const firstS = Math.floor(Date.now() / 1000) - count;
  const folder = worldOf({
    ...IDLE,
    "a.csv": `time,event,x,z\n${lines(count, (i) => `${firstS + i},death,0,0`)}`,
  });
  expect(await run(folder, "telemetry import a.csv")).toMatchObject({ status: 0 });
  const url = await serveFolder(folder, { memoryMib: 1024 });
  const ask = async (route: string, filter: object) =>
    (await callStudio(url, `telemetry/${route}`, { filter })).text;
  const secondMs = 1000 * (firstS + 1);

  expect(JSON.parse(await ask("tables", { from_ms: secondMs })).is_partial).toBe(false);
  expect(JSON.parse(await ask("tables", {})).is_partial).toBe(true);
  const rows = (await ask("export", {})).trimEnd().split("\n").slice(1);
  expect(rows.length).toBe(1_000_000);
  expect(rows[0]).toContain(new Date(secondMs).toISOString());
});

test("a world has 2,000,000 entities", async () => {
  const folder = worldOf({
    ...IDLE,
    "scripts/a.luau": `${PRELUDE}local Mote, Maker = world.prefab("Mote", { visible = "nobody" }), world.prefab("Maker")
      Maker:on(world.message("Fill", { count = world.field.int(0, 1000) }), function(_, fill)
        for _ = 1, fill.count do Mote:spawn() end
      end)
      Maker:on(world.message("OneMore", {}), function() Mote:spawn() end)`,
    "tests/a.luau": `require("@throng/test").case("it fills the world", function(stage)
      local maker = stage:spawn("Maker", require("@throng").vec(0, 0, 0))
      for left = 1999999, 1, -1000 do stage:send(maker, "Fill", { count = math.min(left, 1000) }) end
      stage:advance(10)
      stage:send(maker, "OneMore")
      stage:advance(1)
    end)`,
  });
  const { status, said } = await run(folder, "test", { memoryMib: 4096, cpuS: 60 });
  expect(said).toMatch(/the world has 2000000 entities already.*in Maker:on\(OneMore\)/s);
  expect(said).not.toContain("on(Fill)");
  expect(status).toBe(1);
});

/** Two of the largest images, and for each pixel more an image of one. */
function mapWithImages(bytes: number) {
  const sides = [8192, 8192, ...times((bytes - 512 * MIB) / 4, () => 1)];
  const tileset = (i: number) =>
    `<tileset firstgid="${i + 1}" tilewidth="1" tileheight="1"><tile id="0"><image source="${i}.png"/></tile></tileset>`;
  const object = (i: number) => `<object gid="${i + 1}" x="0" y="1" width="1" height="1"/>`;
  return {
    ...files(sides.length, (i) => [`maps/${i}.png`, png(sides[i], sides[i])]),
    "maps/a.tmx": `<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
      ${lines(sides.length, tileset)}<objectgroup>${lines(sides.length, object)}</objectgroup></map>`,
    "zones/a.toml": '[[map]]\nat = [0, 0]\nfile = "maps/a.tmx"',
  };
}

testBounds("check", [
  [
    "bytes of a Tiled map's images",
    512 * MIB,
    mapWithImages,
    "images need more than 512 MB",
    { past: 512 * MIB + 4, memoryMib: 1536 },
  ],
]);
