// Hashing and decoding content, and the pace at which a shell takes it in.
import { afterEach, expect, test, vi } from "vitest";
import { hashOf } from "../src/content/hash.js";
import { decodePng, GREY_16, RGBA_8 } from "../src/content/png.js";
import { Pace } from "../src/shell/pace.js";
import { readMesh } from "../src/space/mesh.js";
import { png, wallMesh } from "./files.js";

afterEach(() => vi.useRealTimers());

const noise = (length: number) => new Uint8Array(length).map((_, at) => (at * at * 7919) % 257);

test("hashes are BLAKE3's, across the edges of blocks and chunks", () => {
  const known = [
    [0, "af1349b9f5f9a1a6a0404dea36dcc949"],
    [1, "2d3adedff11b61f14c886e35afa03673"],
    [64, "4eed7141ea4a5cd4b788606bd23f46e2"],
    [65, "de1e5fa0be70df6d2be8fffd0e99ceaa"],
    [1024, "42214739f095a406f3fc83deb889744a"],
    [1025, "d00278ae47eb27b34faecf67b4fe263f"],
    [2048, "e776b6028c7cd22a4d0ba182a8bf6220"],
    [3073, "7124b49501012f81cc7f11ca069ec922"],
    [102400, "bc3e3d41a1146b069abffad3c0d44860"],
  ] as const;
  for (const [length, hash] of known) {
    expect(hashOf(new Uint8Array(length).map((_, at) => at % 251))).toBe(hash);
  }
});

test("a PNG gives back its exact bytes under every filter", async () => {
  for (const layout of [GREY_16, RGBA_8]) {
    const pixels = noise(21 * 21 * layout.pixelBytes);
    expect(await decodePng(png(21, layout, pixels), 21, layout)).toEqual(pixels);
  }
});

test("a PNG of another size or kind, or one cut short, is refused", async () => {
  const file = png(9, RGBA_8, noise(9 * 9 * 4));
  await expect(decodePng(file, 10, RGBA_8)).rejects.toThrow("is not 10 × 10");
  await expect(decodePng(file, 9, GREY_16)).rejects.toThrow("has the wrong channels");
  await expect(decodePng(noise(99), 9, RGBA_8)).rejects.toThrow("is not a PNG");
  await expect(decodePng(file.slice(0, 120), 9, RGBA_8)).rejects.toThrow();
});

test("a collider that is cut short, or names a corner that it lacks, is refused", () => {
  const file = wallMesh(2);
  expect(readMesh(file).high).toEqual({ x: 2, y: 9, z: 9 });
  for (let length = 0; length < file.length; length++) {
    expect(() => readMesh(file.slice(0, length))).toThrow("not in Throng's format");
  }
  file[file.length - 4] = 3;
  expect(() => readMesh(file)).toThrow("not in Throng's format");
});

test("a backlog gets a millisecond of each frame, and more only once it is seconds old", () => {
  vi.useFakeTimers();
  const pace = new Pace();
  const slicesMs = Array.from({ length: 116 }, () => {
    const startMs = performance.now();
    for (pace.start(); pace.hasTime;) vi.advanceTimersByTime(1);
    const spentMs = performance.now() - startMs;
    vi.advanceTimersByTime(pace.stop(true));
    return spentMs;
  });
  expect(slicesMs).toEqual([...Array(112).fill(1), 2, 4, 8, 16]);
});
