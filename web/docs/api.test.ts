// Holds all that is public to its snapshots in api/.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FOLDER, snapshots } from "./api.js";

test("every API, command, setting, route and metric is as its snapshot says", () => {
  for (const [name, text] of Object.entries(snapshots())) {
    const advice = `if the change to api/${name} is meant, run \`node web/docs/api.js\``;
    expect.soft(text, advice).toBe(readFileSync(new URL(name, FOLDER), "utf8"));
  }
});
