// The limits that players meet, which the world in `play` has a suite for.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { run } from "./capped.js";

test("the limits of play hold", async () => {
  const { status, said } = await run(fileURLToPath(new URL("play", import.meta.url)), "test");
  expect(status, said).toBe(0);
  expect(said).toMatch(/^[1-9]\d* passed, 0 failed$/m);
});
