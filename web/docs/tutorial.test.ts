// Follows the tutorial as a reader does, with the server running from the first step.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../client/test/server.js";
import { blocksOf, patched } from "./pages.js";
import { argumentsOf, USUAL_URL } from "./terminal.js";
import { NewWorld } from "./world.js";

const blocks = blocksOf("tutorial.md");

test("the world that `throng new` makes is under 40 lines of Luau, and passes its test", () => {
  const world = new NewWorld();
  const luau = world.read("scripts/main.luau") + world.read("tests/coins.luau");
  expect(luau.trimEnd().split("\n").length).toBeLessThan(40);
  world.expectTestsToPass(1);
});

test("every piece of code in the tutorial names its file", () => {
  const code = blocks.filter(({ language }) => language !== "sh" && language !== "text");
  expect(code.filter(({ file }) => !file)).toEqual([]);
});

test("each step of the tutorial loads, its tests pass, and its bots zap each other", async () => {
  const world = new NewWorld();
  // Where `throng check` looks for the store.
  const data = ["--data", join(world.path, ".throng")];
  const server = await serve(world.path, data);
  onTestFinished(() => server.stop());

  for (const [index, { language, text, file, isUndone }] of blocks.entries()) {
    if (!file) continue;
    const before = language === "diff" ? world.read(file) : "";
    const after = language === "diff" ? patched(before, text) : text;
    if (isUndone) {
      // The server must have saved the old rules before it sees the new, so those wait in a copy.
      const copy = new NewWorld();
      cpSync(join(world.path, "scripts"), join(copy.path, "scripts"), { recursive: true });
      copy.save(file, after);
      const problems = () => copy.report("check", ...data).problems.join("\n");
      const [headline] = blocks[index + 1].text.split("\n");
      await expect.poll(problems, { timeout: 30_000 }).toContain(headline);
    }
    world.save(file, after);
    if (isUndone) {
      const said = world.report("check").problems.join("\n");
      for (const line of blocks[index + 1].text.split("\n")) expect(said).toContain(line);
      world.save(file, before);
    }
    expect(world.report("check").problems, text).toEqual([]);
  }
  world.expectTestsToPass(3);
  world.expectTestsToPass(3, "--rebuild");

  // The server has `Zap`, and the behaviour, only if it took up what was saved.
  const { text } = blocks.find((block) => block.text.startsWith("throng bots"))!;
  const command = text.replace(USUAL_URL, server.url).replace(/--seconds \d+/, "--seconds 8");
  const bots = world.report(...argumentsOf(command.trim())!);
  expect(bots).toMatchObject({ connected: 8, failed: 0, disconnects: 0 });
  expect(bots.actions_accepted).toBeGreaterThan(0);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(
    /^throng_handler_faults_total 0$/m,
  );
});
