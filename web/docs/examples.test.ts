// Loads each script that the pages on saving, items, company and lobbies show.
import { expect, test } from "vitest";
import { blocksOf } from "./pages.js";
import { NewWorld } from "./world.js";

for (const page of ["saving.md", "items.md", "company.md", "lobby.md"]) {
  const blocks = blocksOf(page);
  const toml = blocks.find(({ language }) => language === "toml")?.text ?? "";
  const scripts = blocks.filter(({ language }) => language === "lua");

  for (const [index, { text }] of scripts.entries()) {
    test(`script ${index + 1} of ${page} loads as a world's only script`, () => {
      const world = new NewWorld();
      world.save("scripts/main.luau", text);
      if (page === "items.md") world.save("items/main.toml", toml);
      if (page === "lobby.md") world.save("world.toml", toml);
      expect(world.report("check").problems, text).toEqual([]);
    });
  }
}
