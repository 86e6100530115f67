// Opens the viewer in the system's Chromium. What a test opens is closed when that test ends.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { startServer } from "../client/test/server.js";

/** Generous, since it costs time only when a test fails. */
const PATIENCE_MS = 40_000;
const POLL_MS = 100;
/** Without the first two, each window loads its address bar as a page: a second of CPU for a tab. */
const UNWANTED_FEATURES = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  // Peers then name their addresses to each other, and nothing is multicast.
  "WebRtcHideLocalIpsWithMdns",
  // This list replaces Playwright's, of which these keep Chromium steady and off the network.
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding",
  "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter",
  "NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
].join();

let browser: Browser;

/** Keeps one Chromium running for the tests of the file that calls this. */
export function useChromium(): void {
  beforeAll(async () => {
    // Without a GPU, Chromium draws WebGL in software only when it is told that it may.
    const args = ["--enable-unsafe-swiftshader", `--disable-features=${UNWANTED_FEATURES}`];
    args.push("--allow-loopback-in-peer-connection");
    browser = await chromium.launch({ executablePath: findChromium(), args });
  });
  afterAll(() => browser?.close());
}

/** Players spawn near the middle, where they see each other and have room to walk. */
export async function serveWorld(args: string[] = [], port = 0): ReturnType<typeof startServer> {
  const server = await startServer(["--set", "world.spawn_radius_m=4", ...args], port);
  onTestFinished(() => server.stop());
  return server;
}

export async function newTab(options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 800, height: 500 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  onTestFinished(() => context.close());
  return context.newPage();
}

/** Drawing is off unless `query` turns it on, because it takes all of a machine with no GPU. */
export async function visit(tab: Page, url: string, query: Record<string, string> = {}) {
  await tab.goto(`${url}/?${new URLSearchParams({ draw: "off", ...query })}`);
}

export async function joinInNewTab(url: string, query: Record<string, string> = {}): Promise<Page> {
  const tab = await newTab();
  await visit(tab, url, query);
  await untilPlaying(tab);
  return tab;
}

export async function untilPlaying(tab: Page): Promise<void> {
  await eventually(() => tab.evaluate(() => window.throng.status)).toEqual({ state: "playing" });
  const avatar = await avatarOf(tab);
  await eventually(() => entitiesIn(tab)).toContain(avatar);
}

export function eventually<T>(read: () => T) {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: POLL_MS });
}

export function avatarOf(tab: Page): Promise<bigint> {
  return tab.evaluate(() => window.throng.avatar!);
}

export function entitiesIn(tab: Page): Promise<bigint[]> {
  return tab.evaluate(() => [...window.throng.entities.keys()]);
}

export function poseIn(tab: Page, id: bigint) {
  return tab.evaluate((id) => window.throng.pose(id), id);
}

export function componentsIn(tab: Page, id: bigint) {
  return tab.evaluate((id) => window.throng.entities.get(id)?.components, id);
}

/** Fills with the errors that the tab throws or logs from now on. */
export function errorsOf(tab: Page): string[] {
  const errors: string[] = [];
  tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  tab.on("pageerror", (error) => errors.push(String(error)));
  return errors;
}

/** The figure that the overlay shows beside `title`. */
export function reading(tab: Page, title: string): Promise<string> {
  return tab.locator(`dt:text-is("${title}") + dd`).innerText();
}

/** Holds a key until the tab's avatar has gone that far, and returns where it began. */
export async function walk(tab: Page, key: string, farM = 3) {
  const avatar = await avatarOf(tab);
  const start = (await poseIn(tab, avatar))!;
  await tab.keyboard.down(key);
  await eventually(async () => apartM(start, await poseIn(tab, avatar))).toBeGreaterThan(farM);
  await tab.keyboard.up(key);
  return start;
}

/** Not a number if either is missing, which fails every comparison. */
export function apartM(a?: { x: number; z: number }, b?: { x: number; z: number }): number {
  return a && b ? Math.hypot(a.x - b.x, a.z - b.z) : NaN;
}

/** Waits until the watcher sees the mover's avatar where the mover does. */
export async function untilSeenInPlace(mover: Page, watcher: Page): Promise<void> {
  const avatar = await avatarOf(mover);
  const gapM = async () => apartM(await poseIn(mover, avatar), await poseIn(watcher, avatar));
  await eventually(gapM).toBeLessThan(0.3);
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM to its path");
  return found;
}
