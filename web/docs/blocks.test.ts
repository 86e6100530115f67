// Fails when a page gains a block that no test runs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Block, blocksIn, blocksOf, PAGES, ROOT } from "./pages.js";

function isRun({ page, language, file }: Block): boolean {
  switch (language) {
    case "text": // Output, diagrams and pseudocode.
    case "sh": // commands.test.ts
    case "ts": // sdk.test.ts
    case "rust": // Below.
      return !file;
    case "luau": // scripts.test.ts and tutorial.test.ts
    case "toml":
      return !!file;
    case "csv": // scripts.test.ts
      return page === "worlds.md" && file === "walk.csv";
    case "diff": // tutorial.test.ts
      return page === "tutorial.md" && !!file;
    case "ini": // e2e/deploy.test.ts
      return page === "deploying.md" && !!file;
    case "js": // viewer.test.ts
      return page === "viewer.md" || page === "tutorial.md";
    case "json": // protocol.test.ts
      return page === "protocol.md";
    default:
      return false;
  }
}

test("every block is of a kind that a test runs", () => {
  const unrun = PAGES.flatMap(blocksOf).filter((block) => !isRun(block));
  expect(unrun, "docs/testing.md says how a sample is written").toEqual([]);
});

test("the samples in Rust are doctests of the public crates, but for those listed", () => {
  const doctests = ["client", "throng"]
    .map((name) => readFileSync(join(ROOT, "crates", name, "src/lib.rs"), "utf8"))
    .join("")
    .replace(/^\/\/[/!] ?/gm, "");
  const others = blocksIn("rust").filter(({ text }) => !doctests.includes(text));
  expect(others.map(({ page }) => page)).toEqual([]);
});
