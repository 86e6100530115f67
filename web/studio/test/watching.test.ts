// The arithmetic behind the map, the log and the profiler.
import { expect, test } from "vitest";
import type { Tick } from "../src/api/profile.js";
import { splitAtPlaces } from "../src/logs/places.js";
import { boundsOf, fromScreen, Lens } from "../src/map/lens.js";
import { appendTicks, stackMs } from "../src/profiler/ticks.js";

function tick(tick: number, ...systems: number[]): Tick {
  return { tick, time_ms: 0, systems, handlers: [] };
}

test("what is under the pointer stays there through a zoom", () => {
  const lens = new Lens();
  lens.resize(800, 600);
  const before = fromScreen(lens.value, 100, 500);
  lens.zoom(4, 100, 500);
  expect(fromScreen(lens.value, 100, 500)).toEqual(before);
});

test("what was fitted before the screen had a size is in sight once it has", () => {
  const lens = new Lens();
  lens.fit([0, 0, 1000, 1000]);
  lens.resize(800, 400);
  const [, z0, , z1] = boundsOf(lens.value);
  expect([z0 < 0, z0 > -100, z1 > 1000]).toEqual([true, true, true]);
});

test("a script's error is split at each place that it names", () => {
  expect(splitAtPlaces("at scripts/a/b.luau:12: oops\nscripts/c.luau:3")).toEqual([
    "at ",
    { file: "scripts/a/b.luau", line: 12 },
    ": oops\n",
    { file: "scripts/c.luau", line: 3 },
  ]);
});

test("systems are stacked in their order", () => {
  expect(stackMs(2, [tick(1, 1000, 500), tick(2, 0, 2000)])).toEqual([
    [1, 0],
    [1.5, 2],
  ]);
});

test("ticks stay in order when a sim counts from the start again", () => {
  expect(appendTicks([tick(7), tick(8)], [tick(9)], 2)).toEqual([tick(8), tick(9)]);
  expect(appendTicks([tick(7), tick(8)], [tick(1)], 5)).toEqual([tick(1)]);
});
