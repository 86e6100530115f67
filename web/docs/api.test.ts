// Holds the SDK, the viewer's API for modules and the script API to their snapshots in api/.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FOLDER, snapshots } from "./api.js";

test("the TypeScript and Luau APIs are as their snapshots say", () => {
  for (const [name, text] of Object.entries(snapshots())) {
    const advice = `if the change to api/${name} is meant, run \`node web/docs/api.js\``;
    expect.soft(text, advice).toBe(readFileSync(new URL(name, FOLDER), "utf8"));
  }
});
