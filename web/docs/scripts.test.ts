// Runs the samples that are files of a world: Luau, TOML and CSV. The tutorial has a test of its own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf, PAGES } from "./pages.js";
import { storyOf, worldOf } from "./samples.js";

const pages = PAGES.filter(
  (page) =>
    page !== "tutorial.md" && blocksOf(page).some(({ language }) => /luau|toml/.test(language)),
);

test.for(pages)("the samples of %s load, and do what is said of them", (page) => {
  const world = worldOf(page);
  const stories = join(storyOf(page), "tests/stories.luau");
  if (!existsSync(stories)) return;
  const cases = readFileSync(stories, "utf8").match(/^test\.case\(/gm)!.length;
  world.expectTestsToPass(cases, "--only", "stories");
  world.expectTestsToPass(cases, "--only", "stories", "--handoff");
});

test("the test in the manual of scripts passes", () => {
  worldOf("scripts.md").expectTestsToPass(1, "--only", "tests/doors");
});

test("the manual's command proves its quest sound, and draws it", () => {
  const world = worldOf("quests.md");
  const command = blocksOf("quests.md").find(({ language }) => language === "sh")!;
  expect(world.report(...command.text.trim().split(" ").slice(1))).toMatchObject({
    sound: true,
    always_winnable: true,
    to_win: ["accept", "hunt", "report"],
  });
  expect(world.read("pelts.svg")).toContain("hunting");
});

test("the manual's trace is read", () => {
  const report = worldOf("worlds.md").report("inspect", "walk.csv");
  expect(report).toMatchObject({ kind: "trace", rows: 2, entities: 1, seconds: 0.4 });
});
