// Holds each value in the table of limits to the constants that its row's comment names.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { numbersOf } from "./constants.js";

/** In bytes, metres and seconds. */
const UNITS: Record<string, number> = {
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
  km: 1e3,
  "km²": 1e6,
  min: 60,
  h: 3600,
  year: 365 * 86_400,
};

const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
const [table] = /^\| what \| limit \|[^]*?\n\n/m.exec(page)!;
const rows = table
  .trim()
  .split("\n")
  .slice(2)
  .map((line) => line.split("|").map((cell) => cell.trim()))
  .filter(([, what]) => !what.startsWith("**"))
  .map(([, what, limit]) => ({ what, limit }));

function numbersIn(text: string): number[] {
  return [...text.matchAll(/(-?\d+(?:,\d{3})*(?:\.\d+)?)(?: ([\w²]+))?/g)].map(
    ([, digits, unit]) => Number(digits.replaceAll(",", "")) * (UNITS[unit] ?? 1),
  );
}

test.for(rows)("$what", ({ limit }) => {
  const [, stated, sources] = /^(.+) <!-- (.+) -->$/.exec(limit) ?? [];
  expect(sources, "the comment that names its constants").toBeDefined();
  expect(numbersIn(stated)).toEqual(sources.split("; ").flatMap(numbersOf));
});
