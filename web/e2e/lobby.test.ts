// Skirmish's private matches, from the lobby panel.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  avatarOf,
  componentsIn,
  errorsOf,
  eventually,
  joinInNewTab,
  useChromium,
} from "./browser.js";
import { WorldFolder } from "./folders.js";
import { noticeIn, open, panel, press } from "./panels.js";

useChromium();

test("two players queue, land in a private match, and leave it", async () => {
  const url = await WorldFolder.copyOf("../../examples/skirmish").serve();
  const ada = await joinInNewTab(url, { name: "Ada" });
  const bob = await joinInNewTab(url, { name: "Bob" });
  const errors = [errorsOf(ada), errorsOf(bob)];
  await eventually(() => matchesIn(ada)).toHaveLength(1);
  const [battle] = await matchesIn(ada);

  const [hers, his] = [await open(ada, "Lobby"), await open(bob, "Lobby")];
  await press(hers, "Queue");
  await hers.getByText("Waiting for Private").waitFor();
  await his.getByText("1 waiting").waitFor();
  await press(his, "Queue");

  for (const tab of [ada, bob]) {
    await eventually(() => noticeIn(tab)).toMatch(/^You are in Private/);
    await panel(tab, "Lobby").waitFor({ state: "hidden" });
    await eventually(() => matchesIn(tab)).toEqual([expect.toSatisfy((id) => id !== battle)]);
    await eventually(() => poseOf(tab)).toBe("ready");
  }
  const [match] = await matchesIn(ada);
  expect(await matchesIn(bob)).toEqual([match]);
  await eventually(() => headcountIn(ada, match)).toBe(2);

  await press(await open(ada, "Lobby"), "Leave");
  await eventually(() => noticeIn(ada)).toBe("You are back in the open world");
  await eventually(() => matchesIn(ada)).toEqual([battle]);
  await eventually(() => headcountIn(bob, match)).toBe(1);
  await (await open(ada, "Lobby")).getByText("1 of 12").waitFor();

  await press(await open(bob, "Lobby"), "Leave");
  await eventually(() => headcountIn(bob, battle)).toBe(2);
  await hers.getByRole("listitem").waitFor({ state: "detached" });
  for (const tab of [ada, bob]) {
    expect(await poseOf(tab)).toBe("ready");
    expect(await tab.evaluate(() => window.throng.stats.disconnects)).toBe(0);
  }
  expect(errors.flat()).toEqual([]);
});

function matchesIn(tab: Page): Promise<bigint[]> {
  return tab.evaluate(() =>
    [...window.throng.entities.values()]
      .filter(({ prefab }) => prefab === "Match")
      .map(({ id }) => id),
  );
}

/** How many soldiers the tab sees on a match's roster. */
function headcountIn(tab: Page, match: bigint): Promise<number> {
  return tab.evaluate((id) => {
    const teams = window.throng.entities.get(id)?.components.Roster?.teams as
      Map<string, number> | undefined;
    return [...(teams?.values() ?? [])].reduce((sum, size) => sum + size, 0);
  }, match);
}

async function poseOf(tab: Page) {
  return (await componentsIn(tab, await avatarOf(tab)))?.Life?.pose;
}
