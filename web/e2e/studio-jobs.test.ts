// An operator's and a designer's jobs, each done through the Studio's pages. They share one server.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type Client, connect } from "../client/src/index.js";
import { BINARY, serve, type Server } from "../client/test/server.js";
import { errorsOf, eventually, newTab, useChromium } from "./browser.js";
import { click, openStudio, STUDIO_KEY } from "./studio.js";

const PASSWORD = "correct horse";
const HOSTILE = "<img src=x onerror=f()>";

let folder: string;
let server: Server;

useChromium();

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "throng-atelier-"));
  cpSync(new URL("atelier", import.meta.url), folder, { recursive: true });
  const run = (args: string[]) => execFileSync(BINARY, args, { cwd: folder, input: PASSWORD });
  run(["accounts", "add", "Bea", "--role", "builder"]);
  run(["accounts", "add", "Pat"]);
  writeFileSync(join(folder, "events.csv"), pastEvents());
  run(["telemetry", "import", "events.csv", "."]);
  server = await serve(folder, ["--data", join(folder, ".throng")]);
});

afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true, force: true });
});

test("a builder signs in by account and a player cannot, and a link leaves no key behind", async () => {
  const tab = await newTab();
  await tab.goto(`${server.url}/studio`);
  await signIn(tab, "Pat");
  await tab.getByRole("alert").getByText("for builders and admins").waitFor();

  await signIn(tab, "Bea");
  expect(await tab.getByRole("button", { name: "Announce" }).isDisabled()).toBe(true);
  await click(tab, "Sign out");

  await tab.goto(`${server.url}/studio#key=not-the-key-of-this-server`);
  await tab.getByRole("alert").getByText("Sign in again").waitFor();
  await tab.goto(`${server.url}/studio#key=${STUDIO_KEY}`);
  await tab.getByRole("heading", { name: "Live map" }).waitFor();
  expect(tab.url()).not.toContain(STUDIO_KEY);
});

test("a player is found, edited, followed and kicked, and their name stays text", async () => {
  const [player, tab] = await Promise.all([play(HOSTILE), openStudio(server.url)]);
  const errors = errorsOf(tab);
  await find(tab, "onerror", HOSTILE);
  await tab.getByLabel("points").fill("42");
  await tab.keyboard.press("Enter");
  await eventually(() => own(player)?.Health).toEqual({ points: 42 });
  await click(tab, "Add to notes");
  await tab.getByLabel("notes 1", { exact: true }).fill("7");
  await click(tab.getByRole("region", { name: "Mood" }), "Set");
  await eventually(() => own(player)?.Mood?.notes).toEqual([7]);
  await click(tab, "Follow");
  await tab.getByRole("region", { name: "What they are sent" }).getByText("WebSocket").waitFor();
  expect(await tab.locator("main img").count()).toBe(0);
  expect(errors).toEqual([]);

  await player.act("Stumble");
  await click(tab, "Kick");
  await click(tab.getByRole("dialog"), "Kick");
  await eventually(() => player.status).toMatchObject({ reason: "kicked" });

  await tab.getByText("It is not in the world").waitFor();
  await tab.getByRole("dialog").waitFor({ state: "detached" });
  await tab.keyboard.type("gl");
  await tab.getByRole("log").getByText(`${HOSTILE} has arrived`).waitFor();
  expect(await tab.locator("main img").count()).toBe(0);
  await tab.locator(".line", { hasText: "flagstone" }).getByRole("link").first().click();
  expect(await markedLine(tab)).toContain('error("a loose flagstone")');
  await tab.keyboard.press("Escape");
  await click(tab, "Changes");
  await tab.getByRole("row", { name: /the sign-in link.*points/ }).waitFor();
});

test("a recipe that is added in the forge is crafted by a connected player", async () => {
  const [player, tab] = await Promise.all([play("Ada"), openStudio(server.url, "items")]);
  const problems = tab.getByRole("region", { name: "Problems" });
  await click(tab, "Recipes");
  await click(tab, "New recipe");
  await tab.keyboard.type("knife\n");
  await click(tab, "Add the item knife");
  await click(tab, "Add part");
  await tab.getByLabel("Part 1", { exact: true }).fill("egde");
  await problems.getByText("egde").first().waitFor();
  await tab.getByLabel("Part 1", { exact: true }).fill("edge");
  await tab.getByRole("link", { name: "role edge" }).waitFor();
  await click(tab, "Save");

  await eventually(() => player.world?.catalogue?.recipes.has("knife")).toBe(true);
  await player.act("craft.start", { recipe: "knife", stacks: [] });
  await eventually(() => player.views.bag?.stacks.map(({ item }) => item)).toContain("knife");
  expect(readFileSync(join(folder, "items/main.toml"), "utf8")).toContain("20 # A bundle");

  await click(tab, "Loot");
  await tab.getByRole("link", { name: "chest" }).click();
  await tab.getByRole("row", { name: /flint.*100%.*2,000/ }).waitFor();
  await tab.keyboard.type("gq");
  await tab.getByRole("img", { name: "The steps and facts of errand" }).waitFor();
});

test("a save that crosses someone else's edit keeps both", async () => {
  const tab = await openStudio(server.url, "items?section=item&name=flint");
  const file = join(folder, "items/main.toml");
  await tab.getByLabel("Label").fill("Sharp flint");
  writeFileSync(file, readFileSync(file, "utf8").replace('roles = ["edge"]', "$&\nbulk = 3"));
  await tab.keyboard.press("Control+s");
  await click(tab.getByRole("dialog"), "Resolve");
  await click(tab, "Save");
  await tab.getByText("All saved").waitFor();
  expect(readFileSync(file, "utf8")).toMatch(/bulk = 3\nlabel = "Sharp flint"/);
});

test("the heat map finds the trap, in old events and in a death just now", async () => {
  const [player, tab] = await Promise.all([play("Bob"), openStudio(server.url)]);
  await find(tab, "Bob", "Bob");
  await click(tab, "Teleport");
  await clickOnMap(tab, 32, -32);
  await eventually(() => own(player)?.Health).toEqual({ points: 0 });

  await tab.keyboard.type("gh");
  const spots = tab.getByRole("region", { name: "Hottest spots" }).getByRole("button");
  await eventually(() => spots.first().textContent()).toMatch(/^19[5-7], 3[1-3]\d\d events$/);
  await spots.first().click();
  await eventually(async () => {
    await tab.getByRole("group", { name: "Heat map" }).hover();
    return tab.locator(".scale .muted").textContent();
  }).toMatch(/^9[5-7][.\d]*, 3[1-3]/);

  await tab.getByLabel("Time").selectOption("Last hour");
  await eventually(async () => {
    await click(tab, "Count again");
    return spots.allTextContents();
  }).toEqual([expect.stringMatching(/^19[4-8], 3[0-4]1 event$/)]);

  await tab.getByLabel("Time").selectOption("All time");
  await tab.getByLabel("Version").selectOption("new");
  await tab.getByLabel("Compare").selectOption("Difference");
  await tab.getByLabel("Against").selectOption("old");
  const changes = tab.getByRole("region", { name: "Greatest changes" }).getByRole("button");
  await eventually(() => changes.first().textContent()).toMatch(/^19[5-7], 3[1-3]\+50$/);
});

test("the profiler names the slow handler, and shows its source", async () => {
  const [player, tab] = await Promise.all([play("Cy"), openStudio(server.url, "profiler")]);
  await tab.getByRole("img", { name: "The time of each tick" }).waitFor();
  const spikes = tab
    .getByRole("region", { name: "Spikes" })
    .getByRole("button", { name: "Ponder" });
  // A machine that stalls makes spikes of its own, among which one may be lost.
  await eventually(async () => (await player.act("Ponder")).ok && spikes.count()).toBeTruthy();
  await spikes.first().click();
  const handlers = tab.getByRole("table", { name: "This tick's handlers" });
  await handlers.getByRole("row", { name: "Ponder" }).getByRole("link").click();
  expect(await markedLine(tab)).toContain('world.action("Ponder"');

  await tab.keyboard.press("Escape");
  const [trace] = await Promise.all([tab.waitForEvent("download"), click(tab, "Export trace")]);
  expect(readFileSync(await trace.path(), "utf8")).toContain("Ponder");
});

/** Forty sessions of each of two versions. In the newer one, half of them end at the trap. */
function pastEvents(): string {
  const rows = Array.from({ length: 80 }, (_, index) => {
    const [x, z] = index >= 60 ? [96, 32] : [4 + ((index * 37) % 80), 50 + ((index * 11) % 70)];
    const version = index < 40 ? "old" : "new";
    return `2024-05-01T12:00:00Z,death,${x},${z},s${index},world,${version}\n`;
  });
  return `time,event,x,z,session,map,version\n${rows.join("")}`;
}

async function play(name: string): Promise<Client> {
  const client = connect(server.url, { name });
  onTestFinished(() => client.close());
  await client.ready();
  return client;
}

function own(client: Client) {
  return client.entities.get(client.avatar!)?.components;
}

async function signIn(tab: Page, name: string): Promise<void> {
  await tab.getByLabel("Name").fill(name);
  await tab.getByLabel("Password").fill(PASSWORD);
  await click(tab, "Sign in");
}

async function find(tab: Page, text: string, name: string): Promise<void> {
  await tab.getByLabel("Search").fill(text);
  await tab.getByRole("option", { name }).click();
  await tab.getByRole("heading", { name, exact: true }).waitFor();
}

/** In metres from the middle of the map, whose scale is read from its bar. */
async function clickOnMap(tab: Page, xM: number, zM: number): Promise<void> {
  const map = tab.getByRole("group", { name: "Map" });
  const { width, height } = (await map.boundingBox())!;
  const bar = (await tab.locator(".scale i").boundingBox())!;
  const scale = bar.width / parseFloat(await tab.locator(".scale").innerText());
  await map.click({ position: { x: width / 2 + xM * scale, y: height / 2 + zM * scale } });
}

function markedLine(tab: Page): Promise<string> {
  return tab.getByRole("dialog").locator("[aria-current=true]").innerText();
}
