// A page on a cluster of real processes, with the installed NATS and PostgreSQL.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import {
  avatarOf,
  eventually,
  joinInNewTab,
  serveWorld,
  untilPlaying,
  untilSeenInPlace,
  useChromium,
  walk,
} from "./browser.js";
import { linesIn, register, say } from "./panels.js";

useChromium();

test("a page whose gateway is killed plays on at another, with the same avatar", async () => {
  const { url, pid } = await serveWorld(["--nodes", "3"]);
  await eventually(() => othersOf(url)).toHaveLength(2);
  const others = await othersOf(url);
  const ada = await joinInNewTab(url, { name: "Ada" });
  const bob = await joinInNewTab(others[0], { name: "Bob" });
  const avatar = await avatarOf(ada);
  await walk(ada, "KeyW");
  await untilSeenInPlace(ada, bob);

  process.kill(firstNodeOf(pid), "SIGKILL");

  await eventually(() => ada.evaluate(() => window.throng.url)).toBeOneOf(others);
  await untilPlaying(ada);
  expect(await avatarOf(ada)).toBe(avatar);
  await walk(ada, "KeyS");
  await untilSeenInPlace(ada, bob);
  await say(ada, "still here");
  await eventually(() => linesIn(bob)).toContain("Adagueststill here");
  // The HTTP API is now on another origin than the page.
  await register(ada, "Ada");
  expect(await bob.evaluate(() => window.throng.stats.disconnects)).toBe(0);
});

async function othersOf(url: string): Promise<string[]> {
  const { nodes } = (await (await fetch(`${url}/status`)).json()) as { nodes: { url: string }[] };
  return nodes.map((node) => node.url).filter((other) => other !== url);
}

/** The address that `throng run --nodes` prints is that of the node that it started first. */
function firstNodeOf(launcher: number): number {
  const oldestChild = ["-o", "-P", String(launcher), "-f", "--", "--cluster"];
  return Number(execFileSync("pgrep", oldestChild, { encoding: "utf8" }));
}
