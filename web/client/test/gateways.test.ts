// A client's way among a cluster's gateways, in virtual time against a mock server.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Client, connect } from "../src/index.js";
import { CONTROL } from "../src/wire/stream.js";
import { jsonControl } from "./mock-world.js";
import { ADDRESS, MockServer } from "./mock.js";

const [SECOND, THIRD] = ["http://second.test:7777", "http://third.test:7777"];

let server: MockServer;

beforeEach(() => {
  vi.useFakeTimers();
  server = new MockServer();
});

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

function advertise(others: string[]): void {
  server.peer.send(CONTROL, jsonControl(11, { others }));
}

async function joinAmong(others: string[]): Promise<Client> {
  const client = connect(ADDRESS);
  await vi.advanceTimersByTimeAsync(100);
  advertise(others);
  await vi.advanceTimersByTimeAsync(10);
  server.requests.length = 0;
  return client;
}

async function drop(waitMs: number): Promise<void> {
  server.peer.drop();
  await vi.advanceTimersByTimeAsync(waitMs);
}

test("a client whose gateway is lost resumes at another, and fetches from there", async () => {
  server.token = "long".repeat(40);
  const client = await joinAmong([`${SECOND}/`]);
  expect(client.url).toBe(ADDRESS);
  server.directions = { ...(server.directions as object), terrain: "other" };
  await drop(400);
  expect(server.requests.slice(0, 3)).toEqual([
    `${SECOND}/connect`,
    `${SECOND}/terrain/other`,
    "ws://second.test:7777/play",
  ]);
  expect([client.url, server.peers[1].hello?.token]).toEqual([SECOND, server.token]);
});

test("gateways are tried in turn, the lost one last, until one takes players", async () => {
  const client = await joinAmong([SECOND, THIRD]);
  server.outages.set(ADDRESS, "dead").set(SECOND, "dead").set(THIRD, "draining");
  await drop(20_000);
  const asked = server.requests.map((url) => new URL(url).origin);
  expect([...asked.slice(0, 2).sort(), asked[2]]).toEqual([SECOND, THIRD, ADDRESS]);
  expect(asked.slice(3, 6)).toEqual(asked.slice(0, 3));
  expect([client.status.state, client.url]).toEqual(["reconnecting", ADDRESS]);

  server.outages.delete(THIRD);
  await vi.advanceTimersByTimeAsync(20_000);
  expect([client.status.state, client.url]).toEqual(["playing", THIRD]);
});

test("each gateway's list replaces the last", async () => {
  const client = await joinAmong([SECOND]);
  await drop(1000);
  advertise([THIRD]);
  await vi.advanceTimersByTimeAsync(10);
  await drop(1000);
  expect([client.status.state, client.url]).toEqual(["playing", THIRD]);
});

test("the players of a lost gateway spread over the others", async () => {
  const clients: Client[] = [];
  while (clients.length < 40) clients.push(await joinAmong([SECOND, THIRD]));
  for (const peer of [...server.peers]) peer.drop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(new Set(clients.map(({ url }) => url))).toEqual(new Set([SECOND, THIRD]));
});

test("gateways that are named during play replace those before", async () => {
  const client = await joinAmong([SECOND]);
  advertise([THIRD]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(server.peers).toHaveLength(1);
  await drop(400);
  expect([client.status.state, client.url]).toEqual(["playing", THIRD]);
});

test("a client that is sent to a nearer gateway goes at once, and counts no disconnect", async () => {
  const client = await joinAmong([]);
  server.peer.send(CONTROL, jsonControl(11, { others: [SECOND, THIRD], nearer: THIRD }));
  await vi.advanceTimersByTimeAsync(50);
  expect([client.status.state, client.url]).toEqual(["playing", THIRD]);
  expect([server.peer.hello?.token, client.stats.disconnects]).toEqual([server.token, 0]);
  await drop(400);
  expect([client.url, client.stats.disconnects]).toEqual([SECOND, 1]);
});

test("the address that a client was given is tried when all that it was told of fail", async () => {
  const client = await joinAmong([SECOND]);
  await drop(1000);
  advertise([THIRD]);
  await vi.advanceTimersByTimeAsync(10);
  server.outages.set(SECOND, "dead").set(THIRD, "dead");
  await drop(2000);
  expect([client.status.state, client.url]).toEqual(["playing", ADDRESS]);
});

test("what is not an address is passed over", async () => {
  const client = await joinAmong(["second.test", "ftp://second.test", THIRD]);
  await drop(400);
  expect([client.status.state, client.url]).toEqual(["playing", THIRD]);
});

test("a silent gateway is given up after two seconds, as there is another", async () => {
  const client = await joinAmong([SECOND]);
  server.isTicking = false;
  await vi.advanceTimersByTimeAsync(1900);
  expect(client.url).toBe(ADDRESS);
  await vi.advanceTimersByTimeAsync(1000);
  expect(client.url).toBe(SECOND);
});
