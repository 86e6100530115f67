// Sends the protocol's samples to a server, and holds its answers to the others.
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startServer } from "../client/test/server.js";
import { blocksIn } from "./pages.js";

const [PACKET, CONTROL] = [0, 1];
const [HELLO, THRIFT, WELCOME, WORLD] = [0, 5, 0, 6];
const VERSION = 1;

const [hello, world, welcome, thrift, ...others] = blocksIn("json").map(({ text }) => text);

test("the hello is welcomed as shown, and the thrift is heeded", async () => {
  expect(others, "samples that this test does not know").toEqual([]);
  const server = await startServer();
  onTestFinished(() => server.stop());
  const socket = new WebSocket(`${server.url.replace("http", "ws")}/play`);
  onTestFinished(() => socket.close());
  const send = (head: number[], json: string) =>
    socket.send(Buffer.concat([Buffer.from([CONTROL, ...head]), Buffer.from(json)]));

  const controls = new Map<number, string>();
  const ticks: number[] = [];
  socket.on("message", (bytes: Buffer) => {
    if (bytes[0] === PACKET) ticks.push(bytes.readUInt16LE(3));
    else controls.set(bytes[1], bytes.subarray(2).toString());
  });
  socket.on("open", () => send([HELLO, VERSION], hello));
  await expect.poll(() => controls.has(WELCOME), { timeout: 30_000 }).toBe(true);

  const [told, shown] = [controls.get(WORLD)!, world].map((json) => JSON.parse(json));
  expect(Object.keys(told).sort()).toEqual(Object.keys(shown).sort());
  expect(Object.keys(told.schema)).toEqual(Object.keys(shown.schema));
  expect(told.motor).toEqual(shown.motor);
  expect(told).toMatchObject({
    name: shown.name,
    tick_rate: shown.tick_rate,
    viewer: shown.viewer,
  });
  expect(JSON.parse(controls.get(WELCOME)!)).toEqual({
    ...JSON.parse(welcome),
    tick: expect.any(Number),
    avatar: expect.stringMatching(/^\d+$/),
    token: expect.any(String),
    login: expect.any(String),
  });

  send([THRIFT], thrift);
  const { every_ticks } = JSON.parse(thrift);
  await expect
    .poll(() => ticks.slice(-4).map((tick) => tick % every_ticks), { timeout: 30_000 })
    .toEqual([0, 0, 0, 0]);
});
