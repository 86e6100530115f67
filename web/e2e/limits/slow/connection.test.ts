// The longest wait of all. It has a file to itself, so that the others run meanwhile.
import { expect, test } from "vitest";
import { encodeGoodbye } from "../../../client/src/wire/control.js";
import { CONTROL, PACKET } from "../../../client/src/wire/stream.js";
import { Bare, EMPTY_PACKET } from "../bare.js";
import { serve } from "../capped.js";
import { dial, every, expectToServe, IDLE, stopwatch } from "./waiting.js";

test("an HTTP connection in use ends after 10 min, and an older WebSocket goes on", async () => {
  const url = await serve(IDLE, { cpuS: 60 });
  const player = await Bare.open(url);
  expect(await player.greet()).toBe("welcome");
  every(2, () => player.send(PACKET, EMPTY_PACKET));

  const elapsedS = stopwatch();
  const { socket, heard } = await dial(url);
  every(3, () => socket.write("GET /healthz HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n"));
  expect(new Set((await heard).match(/HTTP\/1\.1 \d+/g))).toEqual(new Set(["HTTP/1.1 200"]));
  expect(elapsedS()).toBeGreaterThanOrEqual(600);

  await expectToServe(url);
  player.send(CONTROL, encodeGoodbye());
  expect((await player.closed).reason).toBe("left");
}, 720_000);
