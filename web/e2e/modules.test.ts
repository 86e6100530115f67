// A world's client module: loading, reloading and failing.
import { expect, test } from "vitest";
import { eventually, joinInNewTab, untilPlaying, useChromium, walk } from "./browser.js";
import { WorldFolder } from "./folders.js";

const HUD = `import { word } from "./word.js";

export default async function (viewer) {
  const note = (what) => (document.body.dataset.notes += what + " " + word + ";");
  document.body.dataset.notes ??= "";
  await viewer.addStyle("style.css");
  const line = viewer.element.appendChild(document.createElement("output"));
  viewer.onFrame(() => (line.textContent = word + " " + viewer.client.world.name));
  viewer.onKey("K", (down) => down && note("key"), word);
  viewer.client.on("reload", () => note("reload"));
  viewer.hide("crosshair");
  return () => note("stop");
}
`;

useChromium();

test("a module loads, and a save replaces it and all that it added", async () => {
  const folder = WorldFolder.duel();
  folder.save("client/main.js", HUD);
  folder.save("client/word.js", 'export const word = "first";');
  folder.save("client/style.css", "#module output { color: rgb(1, 2, 3); }");
  const tab = await joinInNewTab(await folder.serve());
  const line = tab.locator("#module output");
  const notes = () => tab.evaluate(() => document.body.dataset.notes);
  await eventually(() => line.allTextContents()).toEqual(["first Duel"]);
  expect(await line.evaluate((element) => getComputedStyle(element).color)).toBe("rgb(1, 2, 3)");
  expect(await tab.locator("#crosshair").isVisible()).toBe(false);

  folder.save("client/word.js", 'export const word = "second";');

  await eventually(() => line.allTextContents()).toEqual(["second Duel"]);
  expect(await notes()).toContain("stop first");
  expect(await tab.locator('link[href*="/client/"]').count()).toBe(1);
  expect(await tab.locator("#keys span", { hasText: /^K / }).textContent()).toBe("K second");

  await tab.evaluate(() => (document.body.dataset.notes = ""));
  await tab.keyboard.press("KeyK");
  folder.save("client/main.js", "export default function () {}");

  await eventually(notes).toContain("stop second");
  expect(await notes()).toMatch(/^key second;(reload second;)+stop second;$/);
  expect(await tab.locator("#crosshair").isVisible()).toBe(true);
  expect(await tab.evaluate(() => window.throng.stats.disconnects)).toBe(0);
});

test("a module's listener on the assets ends with the module", async () => {
  const listening = (word: string) => `export default (viewer) => {
    document.body.dataset.notes = "${word}";
    viewer.client.assets.on("change", () => (document.body.dataset.notes += " heard by ${word}"));
  };`;
  const folder = WorldFolder.copyOf("plain");
  folder.save("client/main.js", listening("first"));
  const tab = await joinInNewTab(await folder.serve());
  const notes = () => tab.evaluate(() => document.body.dataset.notes);
  await eventually(notes).toBe("first");
  folder.save("client/main.js", listening("second"));
  await eventually(notes).toBe("second");

  folder.save("models/shrub.gltf", folder.read("models/bush.gltf"));

  await eventually(notes).toBe("second heard by second");
});

test("a module's errors show with file and line, and the viewer plays on", async () => {
  const folder = WorldFolder.duel();
  folder.save(
    "client/main.js",
    "export default (viewer) => {\n  viewer.onFrame(() => lost());\n};",
  );
  const tab = await joinInNewTab(await folder.serve());
  const fault = tab.locator("#module-fault");
  await eventually(() => fault.textContent()).toContain("client/main.js:2: ReferenceError: lost");
  await walk(tab, "KeyW");

  folder.save("client/main.js", "\n\nexport default <b>;");
  await eventually(() => fault.textContent()).toContain("client/main.js:3: SyntaxError");

  folder.save("client/main.js", "export default function () {}");
  await fault.waitFor({ state: "hidden" });
});

test("after a rejoin the module runs with the new client, and can place points", async () => {
  const folder = WorldFolder.duel();
  folder.save(
    "client/main.js",
    `export default (viewer) => void viewer.onFrame(() => {
      const eye = viewer.client.eye();
      const [ahead, behind] = [9, -9].map((m) => eye && viewer.toScreen({ ...eye, z: eye.z + m }));
      const place = ahead && [ahead.x, ahead.y, ahead.distanceM].map(Math.round);
      viewer.element.textContent = [viewer.client.avatar, place, !behind].join(" ");
    });`,
  );
  const tab = await joinInNewTab(await folder.serve(), { name: "South", draw: "on" });

  await tab.evaluate(() => window.throng.close());
  await tab.getByRole("button", { name: "Rejoin" }).click();

  await untilPlaying(tab);
  const avatar = await tab.evaluate(() => window.throng.avatar);
  await eventually(() => tab.locator("#module").textContent()).toBe(`${avatar} 400,250,9 true`);
});

test("a module zooms the view, and hears the answer to a keyed action", async () => {
  const folder = WorldFolder.duel();
  folder.save(
    "client/main.js",
    `export default (viewer) => {
      viewer.onOutcome((action, { reason }) => (viewer.zoom = action + reason === "Yieldrules" ? 2 : 1));
      viewer.onFrame(() => {
        const { x, y, z } = viewer.client.eye();
        viewer.element.textContent = viewer.toScreen({ x, y: y + 1, z: z + 10 })?.y;
      });
    };`,
  );
  const tab = await joinInNewTab(await folder.serve(), { name: "South", draw: "on" });
  const aboveMiddlePx = async () => 250 - parseFloat((await tab.locator("#module").textContent())!);
  await eventually(aboveMiddlePx).toBeCloseTo(36, -1);

  await tab.keyboard.press("KeyY");

  await eventually(aboveMiddlePx).toBeCloseTo(79, -1);
});
