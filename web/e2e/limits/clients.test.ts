// The limits on what the Rust client takes, met by a bot whose server sends too much.
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { CONTROL, wrap } from "../../client/src/wire/stream.js";
import { MIB, run, serve, worldOf } from "./capped.js";
import { listen } from "./listening.js";

/** No version has it, so a client skips it. */
const UNKNOWN_KIND = 255;

interface Excess {
  /** Zeros in place of the terrain. */
  terrainBytes?: number;
  /** A message that the first WebSocket begins with. */
  controlBytes?: number;
}

/** Runs a bot through a relay that passes on all else. */
async function playThrough(url: string, { terrainBytes, controlBytes }: Excess) {
  const relay = createServer((request, response) => {
    if (terrainBytes && request.url!.startsWith("/terrain/")) {
      return void response.end(Buffer.alloc(terrainBytes));
    }
    void fetch(url + request.url)
      .then((answer) => answer.arrayBuffer())
      .then((bytes) => response.end(Buffer.from(bytes)));
  });
  let sockets = 0;
  new WebSocketServer({ server: relay }).on("connection", (bot) => {
    const server = new WebSocket(`${url.replace("http", "ws")}/play`);
    if (++sockets === 1 && controlBytes) {
      bot.send(wrap({ channel: CONTROL, bytes: Buffer.alloc(controlBytes, UNKNOWN_KIND) }));
    }
    bot.pause();
    server.on("open", () => bot.resume());
    for (const [from, to] of [
      [bot, server],
      [server, bot],
    ]) {
      from.on("message", (data) => to.send(data));
      from.on("error", () => to.terminate()).on("close", () => to.terminate());
    }
  });
  const flags = "--count 1 --seconds 0.1 --transport websocket";
  const ended = await run(worldOf({}), `bots http://${await listen(relay)} ${flags}`);
  return { ...ended, sockets };
}

test("the terrain has 64 MiB", async () => {
  const url = await serve({});
  const whole = await playThrough(url, { terrainBytes: 64 * MIB });
  expect(whole.said).toContain("the terrain is not in Throng's format");
  const refused = await playThrough(url, { terrainBytes: 64 * MIB + 1 });
  expect(refused.said).toMatch(/cannot reach the server: .*larger than request limit/);
  expect(refused.status).toBe(1);
});

test("a control message of over 1 MiB ends a connection, and the client makes another", async () => {
  const url = await serve({});
  expect(await playThrough(url, { controlBytes: MIB })).toMatchObject({ status: 0, sockets: 1 });
  expect(await playThrough(url, { controlBytes: MIB + 1 })).toMatchObject({
    status: 0,
    sockets: 2,
  });
});
