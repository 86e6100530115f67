// A wait of five minutes. It has a file to itself, so that the others run meanwhile.
import { expect, test } from "vitest";
import { serve, STUDIO_KEY } from "../capped.js";
import { callStudio } from "../visitor.js";
import { IDLE, stopwatch, trickle } from "./waiting.js";

test("an upload to the Studio has 5 min", async () => {
  const url = await serve(IDLE, { cpuS: 60 });
  const elapsedS = stopwatch();
  const bearer = `authorization: Bearer ${STUDIO_KEY}`;
  const answer = await trickle(url, "/studio/api/recordings/add/a.replay", [bearer]);
  expect(answer).toMatch(/^HTTP\/1\.1 413 .*within five minutes/s);
  expect(elapsedS()).toBeGreaterThanOrEqual(300);
  const { text } = await callStudio(url, "recordings", {});
  expect(JSON.parse(text).recordings).toEqual([]);
}, 420_000);
