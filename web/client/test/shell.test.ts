// The client's promises about connections, in virtual time against a mock server.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { type Client, connect, type Options } from "../src/index.js";
import { type Channel, CONTROL, PACKET } from "../src/wire/stream.js";
import {
  accepted,
  AVATAR,
  jsonControl,
  said,
  SCHEMA,
  textValue,
  TICK_MS,
  welcome,
  world,
} from "./mock-world.js";
import { ADDRESS, MockServer } from "./mock.js";

const GOODBYE = Uint8Array.of(3);
const PAUSED = Uint8Array.of(10);

let server: MockServer;

beforeEach(() => {
  vi.useFakeTimers();
  server = new MockServer();
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

async function pass(ms: number): Promise<void> {
  await vi.advanceTimersByTimeAsync(ms);
}

async function join(options?: Options, address = ADDRESS): Promise<Client> {
  const client = connect(address, options);
  await pass(2000);
  return client;
}

/** Moves the clock while nothing runs, as a frozen tab or a blocked thread finds it. */
function freeze(ms: number): void {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
}

function recordStates(client: Client): string[] {
  const states: string[] = [];
  client.on("status", ({ state }) => states.push(state));
  return states;
}

describe("joining", () => {
  test("a client returns at once, and is ready when it has been welcomed", async () => {
    const client = connect(ADDRESS, { name: "Ada" });
    expect(client.status).toEqual({ state: "connecting" });
    await client.ready();
    await pass(100);
    expect(server.peer.hello).toMatchObject({ name: "Ada", token: null });
    expect(client.world).toMatchObject({ name: "Mock", tickRate: 20 });
    expect(client.entities.get(AVATAR)).toMatchObject({ id: client.avatar, prefab: "Avatar" });
  });

  test("what is not an address is refused with an example of one", () => {
    for (const url of ["", "localhost:7777", "ws://world.test", "127.0.0.1:7777"]) {
      expect(() => connect(url)).toThrow("it should look like http://127.0.0.1:7777");
    }
  });

  test("a first attempt that fails closes the client and says why", async () => {
    server.isUp = false;
    const client = connect(`${ADDRESS}/world/?x=1`);
    const detail = `cannot reach the server: ${ADDRESS}/world/connect: refused`;
    await expect(client.ready()).rejects.toThrow(detail);
    expect(client.status).toEqual({ state: "closed", reason: "unreachable", detail });
  });

  test("another protocol and another kind of server are told apart", async () => {
    server.directions = { protocol: 2 };
    expect((await join()).status).toMatchObject({ reason: "version" });
    server.directions = "<html>";
    await expect(connect(ADDRESS).ready()).rejects.toThrow("is not a Throng server");
  });

  test("half a surrogate pair in a name does not spoil the hello", async () => {
    await join({ name: "🌋".slice(0, 1) });
    expect(server.peer.hello?.name).toBe("\ufffd");
  });

  test("a queued client keeps its place alive, and its waiting does not upset its clock", async () => {
    server.admits = false;
    const client = await join();
    for (let second = 0; second < 60; second++) {
      server.peer.send(CONTROL, Uint8Array.of(4, 3));
      await pass(1000);
    }
    expect(client.status).toEqual({ state: "queued", place: 3 });
    expect(server.peer.packets.length).toBeGreaterThanOrEqual(60);

    // The last waiting packet crosses the welcome, and the first tick echoes it.
    server.peer.admit();
    server.peer.receive({ channel: PACKET, bytes: new Uint8Array(4) });
    server.peer.tick();
    await pass(2000);
    expect(server.peer.packets.at(-1)?.lastTick).toBeLessThan(45);
    expect(client.stats.confirmations).toBeGreaterThan(30);
  });
});

describe("transports", () => {
  test("WebTransport is used where it gets through, with the server's certificates", async () => {
    server.directions = { ...(server.directions as object), certificate_hashes: ["00ff"] };
    server.offerWebTransport(() => true);
    const client = await join();
    const serverCertificateHashes = [{ algorithm: "sha-256", value: Uint8Array.of(0, 255) }];
    expect(server.udpAttempts).toEqual([
      { url: "https://world.test:7778/play", options: { serverCertificateHashes } },
    ]);
    expect(client.transport).toBe("webtransport");
    expect(client.stats.confirmations).toBeGreaterThan(30);
    client.close();
    await pass(2000);
    expect(server.peer.controls).toEqual([GOODBYE]);
    expect(server.peer.isOpen).toBe(false);
  });

  test("a WebSocket is used at once where there is no WebTransport", async () => {
    const client = connect(ADDRESS);
    await client.ready();
    expect(client.transport).toBe("websocket");
  });

  test("a WebSocket is used after three seconds where UDP is blocked", async () => {
    server.offerWebTransport(() => false);
    const client = await join();
    expect(client.status.state).toBe("connecting");
    await pass(1100);
    expect([client.status.state, client.transport]).toEqual(["playing", "websocket"]);
  });

  test("a transport that was named is never swapped for another", async () => {
    server.offerWebTransport(() => false);
    const client = await join({ transport: "webtransport" });
    await pass(9000);
    expect(client.status).toMatchObject({ reason: "unreachable" });
    expect(server.peers).toEqual([]);
  });

  test.each(["127.0.0.1", "localhost"])(
    "localhost is reached when only %s answers",
    async (host) => {
      server.offerWebTransport((url) => url.includes(host));
      expect((await join({}, "http://localhost:7777")).transport).toBe("webtransport");
    },
  );
});

describe("staying connected", () => {
  test("a dropped client backs off, resumes with its token and sends its actions", async () => {
    vi.spyOn(Math, "random").mockReturnValue(0.5);
    const client = await join();
    const states = recordStates(client);
    server.isUp = false;
    server.askedAtMs.splice(0, Infinity, performance.now());
    server.peer.drop();
    await pass(12_000);
    const waitsMs = server.askedAtMs.slice(1).map((at, index) => at - server.askedAtMs[index]);
    expect(waitsMs).toEqual([250, 500, 1000, 2000, 4000, 4000]);
    expect(client.pose(AVATAR)).toBeDefined();

    const outcome = client.act("Say", { text: "back" });
    server.isUp = true;
    await pass(4000);
    expect(states).toEqual(["reconnecting", "playing"]);
    expect(server.peer.hello?.token).toBe("secret");
    expect(server.peer.controls.map((bytes) => [...bytes.slice(-5)])).toEqual([textValue("back")]);
    server.peer.send(CONTROL, accepted(0, textValue("")));
    expect(await outcome).toMatchObject({ ok: true });
    expect(client.stats.disconnects).toBe(1);
  });

  test("a connection that goes silent is replaced", async () => {
    const client = await join();
    server.isTicking = false;
    await pass(4900);
    expect(client.status.state).toBe("playing");
    await pass(1000);
    expect(server.peers.map((peer) => peer.isOpen)).toEqual([false, true]);
  });

  test("a world that says it is paused keeps its players", async () => {
    const client = await join();
    server.isTicking = false;
    for (let sent = 0; sent < 40; sent++) {
      server.peer.send(CONTROL, PAUSED);
      await pass(500);
    }
    expect([client.status.state, server.peers.length]).toEqual(["playing", 1]);
    expect(server.peer.controls).toEqual([]);
  });

  test("after a long block, what arrived is read before the connection is judged", async () => {
    const client = await join();
    server.isTicking = false;
    freeze(8000);
    await pass(2 * TICK_MS);
    server.isTicking = true;
    await pass(1000);
    expect(client.stats.disconnects).toBe(0);
  });

  test("a five-minute pause is not replayed", async () => {
    const client = await join();
    client.setControls({ forward: 1 });
    server.peer.packets.length = 0;
    freeze(300_000);
    await pass(1000);
    expect(server.peer.packets.length).toBeLessThan(25);
    expect(server.peer.packets[0].inputCount).toBe(1);
    expect(server.peer.packets[0].lastTick).toBeGreaterThan(300_000 / TICK_MS);
    expect(client.pose(AVATAR)?.x).toBeLessThan(1);
  });

  test("a tab whose timers have stopped stays connected by answering packets", async () => {
    const client = await join();
    vi.spyOn(globalThis, "setTimeout").mockImplementation(() => undefined as never);
    server.peer.packets.length = 0;
    await pass(300_000);
    expect(server.peer.packets.length).toBeGreaterThan(300_000 / (3 * TICK_MS));
    expect(client.stats.disconnects).toBe(0);
  });

  test("a server's last words arrive through added latency, and end the client", async () => {
    const client = await join({ conditions: { latencyMs: 400 } });
    server.peer.send(CONTROL, jsonControl(3, { reason: "replaced", detail: "elsewhere" }));
    server.peer.drop();
    await pass(10_000);
    expect(client.status).toEqual({ state: "closed", reason: "replaced", detail: "elsewhere" });
    expect(server.peers).toHaveLength(1);
  });

  test("added latency and loss show in the stats", async () => {
    const client = await join({ conditions: { latencyMs: 200 } });
    client.setConditions({ loss: 0.3 });
    await pass(60_000);
    expect(client.stats.roundTripMs).toBeCloseTo(200, -1);
    expect(client.stats.loss).toBeGreaterThan(0.15);
  });

  test.each([0, 2000])("a client closed after %d ms leaves nothing behind", async (ms) => {
    const client = connect(ADDRESS, { conditions: { latencyMs: 100 } });
    if (ms > 0) await pass(ms);
    client.close();
    await pass(100);
    expect(client.status).toMatchObject({ reason: "left" });
    expect(server.peers.map((peer) => peer.controls)).toEqual(ms > 0 ? [[GOODBYE]] : []);
    // The one timer left is the server's tick.
    expect(vi.getTimerCount()).toBe(1);
  });
});

describe("a game's calls", () => {
  test("controls left out keep their value, and the yaw starts as the server's", async () => {
    const client = await join();
    client.setControls({ forward: 1 });
    client.setControls({ sprint: true });
    server.isTicking = false;
    await pass(1000);
    const out = { x: 0, y: 0, z: 0, yaw: 0 };
    expect(client.pose(AVATAR, out)).toBe(out);
    expect(out.yaw).toBe(Math.PI / 2);
    expect(out.x).toBeGreaterThan(5);
    expect(client.pose(1n)).toBeUndefined();
  });

  test("a callback that throws is reported, and disturbs nothing", async () => {
    const report = vi.spyOn(console, "error").mockImplementation(() => {});
    const [client, heard] = [await join(), vi.fn()];
    const stop = client.on("event", () => {
      throw new Error("a game's own fault");
    });
    client.on("event", heard);
    server.peer.send(CONTROL, said("one"));
    stop();
    server.peer.send(CONTROL, said("two"));
    expect(heard.mock.calls.map(([, fields]) => fields.text)).toEqual(["one", "two"]);
    expect(report).toHaveBeenCalledOnce();
  });

  test("a callback may close the client, and later callbacks see things in order", async () => {
    const client = connect(ADDRESS);
    client.on("status", () => client.close());
    const states = recordStates(client);
    await pass(100);
    expect(states).toEqual(["playing", "closed"]);
  });
});

describe("rubbish from a server", () => {
  test("random bytes never throw out of the client", async () => {
    let seed = 1;
    const below = (limit: number) => (seed = (seed * 48_271) % 0x7fff_ffff) % limit;
    for (let round = 0; round < 500; round++) {
      const client = connect(ADDRESS);
      await pass(2 * TICK_MS);
      for (let count = 0; count < 10; count++) {
        const bytes = Uint8Array.from({ length: below(30) }, () => below(2) * below(256));
        server.peer.send(below(2) as Channel, bytes);
        await pass(5);
        for (const id of client.entities.keys()) client.pose(id);
      }
      expect(client.status).not.toMatchObject({ reason: "unreachable" });
      client.close();
      server.peers.length = 0;
    }
  });

  test.each([
    { tick_rate: 0 },
    { motor: null },
    { schema: { components: 1 } },
    { schema: { ...SCHEMA, events: [{ name: "A", fields: [{ name: "a" }] }] } },
    { schema: { ...SCHEMA, actions: [{ ...SCHEMA.actions[0], targets: [5] }] } },
    { schema: { ...SCHEMA, prefabs: [] } },
  ])("wrong world %# closes the client", async (changes) => {
    const client = await join();
    server.peer.send(CONTROL, world(changes));
    expect(client.status).toMatchObject({ state: "closed", reason: "malformed" });
  });

  test("a welcome with no world before it closes the client", async () => {
    server.admits = false;
    const client = await join();
    server.peer.send(CONTROL, welcome("secret"));
    expect(client.status).toMatchObject({ state: "closed", reason: "malformed" });
  });

  test("an unknown channel costs only the connection", async () => {
    const client = await join();
    server.peer.send(9 as Channel, new Uint8Array());
    await pass(1000);
    expect([client.status.state, server.peers.length]).toEqual(["playing", 2]);
  });

  test("a kind of control message from a later version is skipped", async () => {
    const client = await join();
    server.peer.send(CONTROL, Uint8Array.of(99, 1, 2));
    expect(client.status.state).toBe("playing");
  });
});
