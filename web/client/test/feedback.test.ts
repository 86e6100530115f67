// What a client volunteers: its player's choice of telemetry, its performance, and reports.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Client, connect, type Options } from "../src/index.js";
import { fromUtf8 } from "../src/wire/bits.js";
import { CONTROL } from "../src/wire/stream.js";
import { jsonControl } from "./mock-world.js";
import { ADDRESS, MockServer } from "./mock.js";

const [FEEDBACK, VIEW] = [4, 9];

let server: MockServer;

beforeEach(() => {
  vi.useFakeTimers();
  server = new MockServer();
});

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

async function join(options?: Options): Promise<Client> {
  const client = connect(ADDRESS, options);
  client.reportPerformance(1, 1);
  await vi.advanceTimersByTimeAsync(500);
  return client;
}

async function volunteered(): Promise<unknown[]> {
  await vi.advanceTimersByTimeAsync(200);
  const sent = server.peer.controls.filter(([kind]) => kind === FEEDBACK);
  return sent.map((bytes) => JSON.parse(fromUtf8(bytes.subarray(1))));
}

function answer(value: object): void {
  server.peer.send(CONTROL, jsonControl(VIEW, { name: "report", value }));
}

test("performance is sent only after the welcome", async () => {
  (await join()).reportPerformance(16.7, 250);
  expect(server.peer.hello).not.toHaveProperty("telemetry");
  expect(await volunteered()).toEqual([{ performance: { frame_ms: 17, stall_ms: 250 } }]);
});

test("a player opts out by the option or by the browser, and the option wins", async () => {
  (await join({ telemetry: false })).reportPerformance(16, 0);
  expect(server.peer.hello).toMatchObject({ telemetry: false });
  expect(await volunteered()).toEqual([]);
  vi.stubGlobal("navigator", { globalPrivacyControl: true });
  await join();
  expect(server.peer.hello).toMatchObject({ telemetry: false });
  await join({ telemetry: true });
  expect(server.peer.hello).not.toHaveProperty("telemetry");
});

test("a report's note is cut between characters, and its promise has the file's name", async () => {
  const saved = (await join({ telemetry: false })).reportMoment("€".repeat(200));
  expect(await volunteered()).toEqual([{ moment: { note: "€".repeat(166) } }]);
  answer({ name: "first" });
  await vi.advanceTimersByTimeAsync(100);
  expect(await saved).toBe("first");
});

test("a report fails with a sentence if it is refused, unanswered or cut off", async () => {
  const client = await join();
  const failure = async (meanwhile: () => void, waitMs = 100) => {
    const failed = client.reportMoment("").catch((error: Error) => error.message);
    meanwhile();
    await vi.advanceTimersByTimeAsync(waitMs);
    return failed;
  };
  expect(await failure(() => answer({ error: "too soon" }))).toBe("too soon");
  expect(await failure(() => {}, 21_000)).toBe("the server did not answer");
  expect(await failure(() => client.close())).toMatch("connection was lost");
  expect(await failure(() => {})).toBe("you are not in the world");
});
