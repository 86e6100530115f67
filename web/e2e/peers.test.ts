// Peer mode, between real pages over real WebRTC.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  apartM,
  avatarOf,
  errorsOf,
  eventually,
  newTab,
  poseIn,
  serveWorld,
  untilPlaying,
  untilSeenInPlace,
  useChromium,
  visit,
  walk,
} from "./browser.js";

useChromium();

declare global {
  interface Window {
    /** How many connections the page has made, and what becomes of each report that it sends. */
    tap: { connections: number; alter?: (bytes: ArrayBuffer) => ArrayBuffer | undefined };
  }
}

function installTap() {
  window.tap = { connections: 0 };
  const { send } = RTCDataChannel.prototype;
  RTCDataChannel.prototype.send = function (this: RTCDataChannel, bytes: ArrayBuffer) {
    const altered = window.tap.alter ? window.tap.alter(bytes.slice(0)) : bytes;
    if (altered) send.call(this, altered as never);
  } as typeof send;
  window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct: (Real, [options]) => (window.tap.connections++, new Real(options)),
  });
}

async function join(url: string, answer: string, query = {}): Promise<Page> {
  const tab = await newTab();
  // With this, WebRTC offers every address, and so works on a machine that has only loopback.
  await tab.context().grantPermissions(["microphone"]);
  await tab.addInitScript(installTap);
  await visit(tab, url, query);
  await untilPlaying(tab);
  await tab.getByRole("button", { name: answer }).click();
  return tab;
}

function linksOf(tab: Page) {
  return tab.locator("#peer-count").textContent();
}

test("only players who agree are linked, and a cut link or a lie leaves the server's word", async () => {
  const { url } = await serveWorld(["--set", "peers.enabled=true", "--sims", "2"]);
  const ada = await join(url, "Link directly");
  const ben = await join(url, "Link directly", { transport: "websocket" });
  const cy = await join(url, "Keep my address private");
  const [errors, liar] = [[ada, ben, cy].map(errorsOf), await avatarOf(ada)];
  for (const tab of [ada, ben]) await eventually(() => linksOf(tab)).toBe("1 of 1");
  await walk(ada, "KeyW");
  for (const tab of [ben, cy]) await untilSeenInPlace(ada, tab);
  expect(await cy.evaluate(() => window.tap.connections)).toBe(0);
  const offer = (peer: bigint) => window.throng.act("peers.signal", { peer, text: "{}" });
  expect(await ada.evaluate(offer, await avatarOf(cy))).toMatchObject({ reason: "rules" });

  await ada.evaluate(() => (window.tap.alter = () => undefined));
  await eventually(() => linksOf(ben)).toBe("0 of 1");
  await walk(ada, "KeyD");
  await untilSeenInPlace(ada, ben);
  await ada.evaluate(() => delete window.tap.alter);
  await eventually(() => linksOf(ben)).toBe("1 of 1");

  // She says that she is walking off along x, at a speed that she could.
  await ada.evaluate(() => {
    let strayedM = 0;
    window.tap.alter = (bytes) => {
      const view = new DataView(bytes);
      view.setFloat64(5, view.getFloat64(5, true) + (strayedM += 0.4), true);
      return bytes;
    };
  });
  const stood = await poseIn(cy, liar);
  await eventually(() => linksOf(ben)).toBe("0 of 1");
  await untilSeenInPlace(ada, ben);
  expect(apartM(stood, await poseIn(cy, liar))).toBeLessThan(0.1);

  await ben.locator("#peers").uncheck();
  await eventually(() => linksOf(ada)).toBe("0 of 0");
  await ben.reload();
  await untilPlaying(ben);
  expect([await ben.locator("#peer-question").count(), await linksOf(ben)]).toEqual([0, ""]);
  expect(errors.flat()).toEqual([]);
});
