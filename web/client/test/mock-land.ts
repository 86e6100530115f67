// The mock server's endless land, and a client on it.
import { afterEach, beforeEach, expect, vi } from "vitest";
import { hashOf } from "../src/content/hash.js";
import { type Client, connect } from "../src/index.js";
import { toUtf8 } from "../src/wire/bits.js";
import { CONTROL } from "../src/wire/stream.js";
import { heightPng, rgbaPng } from "./files.js";
import { jsonControl, world } from "./mock-world.js";
import { ADDRESS, MockServer } from "./mock.js";

export const SAMPLES = 9;
export const PINE = { name: "pine", range_m: 300, collider: { shape: "box", size: [2, 9, 2] } };
export const LAND = {
  tile_m: 32,
  samples: SAMPLES,
  horizon_m: 900,
  textures: [{ name: "grass", colour: "#00ff00", size_m: 4 }],
  objects: { 258: PINE },
};

export let server: MockServer;
export let client: Client;

/** Gives each test of the file that calls this a client that is playing, and has no ground yet. */
export function useLand(): void {
  beforeEach(async () => {
    vi.useFakeTimers();
    server = new MockServer();
    server.directions = { protocol: 1, terrain: "", udp_port: 7778, certificate_hashes: [] };
    server.world = { terrain: "", land: LAND };
    client = connect(ADDRESS);
    await pass(500);
  });
  afterEach(() => {
    client.close();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
    vi.useRealTimers();
  });
}

export async function pass(ms: number): Promise<void> {
  await vi.advanceTimersByTimeAsync(ms);
}

/** Inflating takes real time, while virtual time passes too. */
export async function untilPending(count = 0): Promise<void> {
  const check = () => expect(client.land.pending()).toHaveLength(count);
  await vi.waitFor(check, { interval: 2, timeout: 30_000 });
  await pass(100);
}

export function tell(...messages: object[]): void {
  for (const message of messages) server.peer.send(CONTROL, jsonControl(12, message));
}

export function reload(changes: object): void {
  Object.assign(server.world, changes);
  server.peer.send(CONTROL, world(server.world));
}

export function blob(file: Uint8Array | string) {
  const bytes = typeof file === "string" ? toUtf8(file) : file;
  server.content.set(hashOf(bytes), bytes);
  return { hash: hashOf(bytes), bytes: bytes.length };
}

/** Level ground, with files that no other tile has. */
export function tile(x: number, z: number, heightM = 0, changes: object = {}) {
  const mark = server.content.size;
  const [height, blend] = [heightPng(SAMPLES, () => mark), rgbaPng(SAMPLES, () => mark)].map(blob);
  return { tile: { level: 0, at: [x, z], base: 64 * heightM - mark, height, blend, ...changes } };
}

/** The four tiles that meet under the avatar. */
export function homeTiles() {
  return [tile(0, 0), tile(-1, 0), tile(0, -1), tile(-1, -1)];
}

export function zone(name: string, document: object, changes: object = {}) {
  const file = blob(JSON.stringify({ format: 1, ...document }));
  return { zone: { name, blob: file, bounds: [2, -9, 9, 9], is_far: false, ...changes } };
}

/** The hashes that have been asked for, in order. */
export function fetched(): string[] {
  return server.requests.filter((url) => url.includes("/content/")).map((url) => url.slice(-32));
}

/** How far east of the avatar the first wall is, in whole metres. */
export function wallAtM(): number | undefined {
  const hit = client.ray({ x: 0, y: 1, z: 0 }, { x: 20, y: 1, z: 0 });
  return hit && Math.round(hit.distanceM);
}
