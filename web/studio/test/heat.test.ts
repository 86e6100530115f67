// The arithmetic of heat maps, and their CSV.
import { expect, test } from "vitest";
import type { Heat } from "../src/api/telemetry.js";
import { asField, tableAsCsv } from "../src/heat/csv.js";
import {
  cellSideM,
  counts,
  difference,
  gridOver,
  hottest,
  per100Sessions,
  valueAt,
} from "../src/heat/grid.js";

function heat(cells: number[], sessions = 10): Heat {
  return { bounds: [-100, 0, 100, 200], side: 20, cells, events: 0, sessions, mean: null };
}

test("twice the deaths in twice the sessions is no change", () => {
  const [old, now] = [heat([0, 5, 7, 1], 10), heat([0, 10, 9, 4], 20)].map(per100Sessions);
  expect(Object.fromEntries(difference(now, old).values)).toEqual({ 7: -10, 9: 20 });
});

test("a spot that lies across cells is listed once, at its middle", () => {
  expect(hottest(counts(heat([21, 6, 22, 6, 399, 10])), 5)).toMatchObject([
    { x: -80, z: 15, value: 12 },
    { x: 95, z: 195, value: 10 },
  ]);
});

test("the slope of a hot spot is not listed as another", () => {
  expect(hottest(counts(heat([0, 90, 1, 80, 2, 70, 3, 60, 4, 50])), 5)).toHaveLength(1);
});

test("the end of one row is not beside the start of the next", () => {
  const grid = counts(heat([19, 3, 20, 2]));
  expect(hottest(grid, 5)).toHaveLength(2);
  expect([valueAt(grid, 95, 5), valueAt(grid, 105, 5)]).toEqual([3, undefined]);
});

test("a grid covers what is seen, within the server's limit, and its cells stay put", () => {
  for (const [x, widthPx] of [
    [-333.3, 900],
    [17, 8000],
  ]) {
    const grid = { ...gridOver([x, 5, x + widthPx / 2, 300], 2), values: new Map() };
    expect(grid.side).toBeLessThanOrEqual(512);
    expect(grid.bounds[0]).toBeLessThanOrEqual(x);
    expect(grid.bounds[2]).toBeGreaterThanOrEqual(x + widthPx / 2);
    expect(Math.abs(grid.bounds[0] % cellSideM(grid))).toBe(0);
  }
});

test("text that a spreadsheet would run stays text, and a negative number stays a number", () => {
  expect(["=1+1", "+1", "-1", "@A1", " =1", "\tx", 'a,"b"', "a;=1", -1, null].map(asField)).toEqual(
    ["'=1+1", "'+1", "'-1", "'@A1", "' =1", `"'\tx"`, '"a,""b"""', '"a;=1"', "-1", ""],
  );
});

test("every line of a table has all its columns", () => {
  const figures = { attempts: 4, finished: 1, seconds: null, deaths: 2, stuck: 0, gave_up: 3 };
  const places = [{ at: [-8, 24] as [number, number], count: 3, step: "=x" }];
  const [titles, line] = tableAsCsv("quest", [{ name: "=y", ...figures, places }]).split("\r\n");
  expect(line).toBe("'=y,4,1,,2,0,3,-8,24,3,'=x,,,,,,,,");
  expect(titles.split(",")).toHaveLength(line.split(",").length);
});
