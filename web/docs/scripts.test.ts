// Runs the samples in the pages on scripts, NPCs and quests. `stories/` has what the last two claim.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { blocksOf } from "./pages.js";
import { NewWorld } from "./world.js";

function worldOf(page: string): NewWorld {
  const world = new NewWorld();
  world.saveSamples(`${page}.md`);
  return world;
}

function expectStoriesToPass(world: NewWorld, page: string, passed: number): void {
  const stories = readFileSync(new URL(`stories/${page}.luau`, import.meta.url), "utf8");
  world.save("tests/stories.luau", stories);
  world.expectTestsToPass(passed, "--only", "stories");
  world.expectTestsToPass(passed, "--only", "stories", "--handoff");
}

test("the examples in the manual of scripts load, and their test passes", () => {
  worldOf("scripts").expectTestsToPass(2);
});

test("the guard, the carter, the woodcutter and the rabbits do what is said of them", () => {
  expectStoriesToPass(worldOf("npcs"), "npcs", 4);
});

test("the quest in the manual can be played", () => {
  expectStoriesToPass(worldOf("quests"), "quests", 1);
});

test("the manual's command proves its quest sound, and draws it", () => {
  const world = worldOf("quests");
  const command = blocksOf("quests.md").find(({ language }) => language === "sh")!;
  expect(world.report(...command.text.trim().split(" ").slice(1))).toMatchObject({
    sound: true,
    always_winnable: true,
    to_win: ["accept", "hunt", "report"],
  });
  expect(world.read("pelts.svg")).toContain("hunting");
});
