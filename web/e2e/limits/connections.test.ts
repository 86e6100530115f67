// The limits on connections, met over WebSockets to a real server.
import { once } from "node:events";
import { createConnection } from "node:net";
import { expect, test } from "vitest";
import { encodeFeedback, encodeGoodbye, encodeReceipt } from "../../client/src/wire/control.js";
import { type Channel, CONTROL, PACKET } from "../../client/src/wire/stream.js";
import { Bare, EMPTY_PACKET, hello } from "./bare.js";
import { text, times } from "./bounds.js";
import { serve } from "./capped.js";
import { callStudio, PATIENCE } from "./visitor.js";

/** Why a player's connection ends, if it sends these and then a goodbye. */
async function reasonAfter(url: string, channel: Channel, messages: Uint8Array[]): Promise<string> {
  const player = await Bare.open(url);
  expect(await player.greet()).toBe("welcome");
  for (const message of messages) player.send(channel, message);
  player.send(CONTROL, encodeGoodbye());
  return (await player.closed).reason;
}

test("newcomers to a full world wait, and past the queue they are turned away", async () => {
  const url = await serve({ "world.toml": "[players]\nmax = 2\nqueue = 2" });
  for (const kind of ["welcome", "welcome", "queued", "queued"]) {
    expect(await (await Bare.open(url)).greet()).toBe(kind);
  }
  const last = await Bare.open(url);
  await last.greet();
  expect((await last.closed).reason).toBe("full");
});

test("an address has 64 connections, and an IPv6 /64 is one address", async () => {
  const url = await serve({ "world.toml": '[network]\ntrusted_proxies = ["127.0.0.1"]' });
  const open = (address: string) => Bare.open(url, { "x-forwarded-for": address });
  await Promise.all(times(64, (index) => open(`2001:db8::${index}`)));
  expect((await (await open("2001:db8::ffff")).closed).reason).toBe("full");
  expect(await (await open("2001:db8:0:1::")).greet()).toBe("welcome");
});

test("a control message has 1,100 bytes", async () => {
  const url = await serve({});
  const padded = (bytes: number) => hello("{}".padEnd(bytes - 2));
  expect(await (await Bare.open(url)).greet(padded(1100))).toBe("welcome");
  const wordy = await Bare.open(url);
  await wordy.greet(padded(1101));
  expect((await wordy.closed).reason).toBe("malformed");
});

test("a guest's name is cut at 48 bytes, and a report's note at 500", async () => {
  const url = await serve({});
  const guest = await Bare.open(url);
  await guest.greet(hello(JSON.stringify({ name: text(49) })));
  guest.send(CONTROL, encodeFeedback({ moment: { note: text(501) } }));
  const recordings = async () =>
    JSON.parse((await callStudio(url, "recordings", {})).text).recordings;
  await expect
    .poll(recordings, PATIENCE)
    .toMatchObject([{ report: { player: text(48), note: text(500) } }]);
});

test("a packet has 8 inputs", async () => {
  const url = await serve({});
  // A sequence, a tick, and then the count. Each input is a bit that says it is as the last.
  const packet = (inputs: number) => Buffer.from([1, 0, 0, inputs, 0]);
  expect(await reasonAfter(url, PACKET, [packet(8)])).toBe("left");
  expect(await reasonAfter(url, PACKET, [packet(9)])).toBe("malformed");
});

test("a burst has 300 packets, or 600 control messages", async () => {
  const url = await serve({});
  const packets = (count: number) =>
    reasonAfter(
      url,
      PACKET,
      times(count, () => EMPTY_PACKET),
    );
  const controls = (count: number) =>
    reasonAfter(
      url,
      CONTROL,
      times(count, () => encodeReceipt(0)),
    );
  // The hello counts as ten, and the goodbye as one.
  expect([await packets(300), await controls(589)]).toEqual(["left", "left"]);
  // A flood is far more, as the allowance grows while it is sent.
  expect([await packets(900), await controls(1800)]).toEqual(["flooding", "flooding"]);
});

test("no hello, silence and unfinished headers each end a connection", async () => {
  const url = await serve({});
  const [mute, silent] = [await Bare.open(url), await Bare.open(url)];
  expect(await silent.greet()).toBe("welcome");
  const stalled = createConnection(Number(new URL(url).port), "127.0.0.1").resume();
  stalled.write("GET /healthz HTTP/1.1\r\n");
  await once(stalled, "close");
  expect([(await mute.closed).reason, (await silent.closed).reason]).toEqual([
    "timeout",
    "timeout",
  ]);
});
