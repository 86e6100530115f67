// Runs the samples in JavaScript in Chromium: client modules, parts of one, and lines for the console.
import type { Client } from "@throng/client";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../client/test/server.js";
import { errorsOf, eventually, newTab, untilPlaying, useChromium, visit } from "../e2e/browser.js";
import { blocksIn } from "./pages.js";
import { worldOf } from "./samples.js";

declare global {
  interface Window {
    throng: Client;
  }
}

const samples = blocksIn("js").map(({ text }) => text);
const forTheConsole = samples.filter((text) => text.startsWith("throng."));
const modules = samples
  .filter((text) => !forTheConsole.includes(text))
  .map((text) => (text.includes("export default") ? text : `export default (viewer) => {${text}}`));

useChromium();

test("the modules show a purse, a notice board and a preview, and the console speaks", async () => {
  const world = worldOf("viewer.md");
  modules.forEach((text, index) => world.save(`client/${index}.js`, text));
  const starts = modules.map((_, index) => `(await import("./${index}.js")).default(viewer);`);
  world.save("client/main.js", `export default async (viewer) => {${starts.join("\n")}}`);
  world.save("client/style.css", "");
  const server = await serve(world.path);
  onTestFinished(() => server.stop());
  const tab = await newTab();
  const errors = errorsOf(tab);
  await visit(tab, server.url);
  await untilPlaying(tab);

  const purses = () => tab.locator("#module output").allTextContents();
  await eventually(purses).toEqual([
    expect.stringMatching(/^Coins: \d+$/),
    expect.stringMatching(/^\d+$/),
  ]);

  const cancel = tab.locator("#keys span", { hasText: "Cancel" });
  await eventually(() => cancel.count()).toBe(1);
  await tab.keyboard.press("Escape");
  await eventually(() => cancel.count()).toBe(0);

  await tab.locator("#prompt", { hasText: "E Read" }).waitFor();
  await tab.keyboard.press("KeyE");
  await tab.getByRole("button", { name: "Sign up" }).click();
  await tab.getByText("The list is full").waitFor();

  for (const text of forTheConsole) await tab.evaluate(`(async () => {${text}})()`);
  await eventually(() => tab.locator("#chat").textContent()).toContain("Hello");
  expect(await tab.locator("#module-fault").isVisible()).toBe(false);
  expect(errors).toEqual([]);
});
