// The limits on what one page takes from another, over real WebRTC.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { avatarOf, eventually, newTab, untilPlaying, useChromium, visit } from "../../browser.js";
import { times } from "../bounds.js";
import { serve } from "../capped.js";

useChromium();

declare global {
  interface Window {
    /** The page's first channel, its last report, and the addresses that it has been given to try. */
    link: { channel?: RTCDataChannel; report?: ArrayBuffer; tried: string[] };
  }
}

function watchLink() {
  window.link = { tried: [] };
  const { send } = RTCDataChannel.prototype;
  RTCDataChannel.prototype.send = function (this: RTCDataChannel, report: ArrayBuffer) {
    window.link.channel ??= this;
    window.link.report = report;
    send.call(this, report as never);
  } as typeof send;
  const { addIceCandidate } = RTCPeerConnection.prototype;
  RTCPeerConnection.prototype.addIceCandidate = function (
    this: RTCPeerConnection,
    address: RTCIceCandidateInit,
  ) {
    window.link.tried.push(address.candidate!);
    return Reflect.apply(addIceCandidate, this, [address]);
  } as typeof addIceCandidate;
}

async function join(url: string): Promise<Page> {
  const tab = await newTab();
  // With this, WebRTC offers every address, and so works on a machine that has only loopback.
  await tab.context().grantPermissions(["microphone"]);
  await tab.addInitScript(watchLink);
  await visit(tab, url);
  await untilPlaying(tab);
  await tab.getByRole("button", { name: "Link directly" }).click();
  return tab;
}

/** A signal that names a socket of the test's own. */
async function newAddress(index: number): Promise<string> {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  onTestFinished(() => void socket.close());
  await once(socket, "listening");
  const candidate = `candidate:${index} 1 udp 1 127.0.0.1 ${socket.address().port} typ host`;
  return JSON.stringify({ candidate: { candidate, sdpMLineIndex: 0 } });
}

test("a peer has 16 addresses tried, and loses its link past 200 messages a second", async () => {
  const url = await serve({
    "world.toml": "[world]\nside_m = 50\nspawn_radius_m = 2\n[peers]\nenabled = true",
    "scripts/a.luau": 'require("@throng").prefab("Avatar", { body = "avatar" })',
  });
  const [ada, ben] = [await join(url), await join(url)];
  const state = () => ben.evaluate(() => window.link.channel?.readyState);
  for (const tab of [ada, ben]) {
    await eventually(() => tab.locator("#peer-count").textContent()).toBe("1 of 1");
  }

  const [peer, signals] = [await avatarOf(ben), await Promise.all(times(17, newAddress))];
  const lastSignal = await ben.evaluateHandle((last) => {
    const arrived = new Promise<void>((done) => {
      window.throng.onEvent("peers.signalled", ({ text }) => void (text === last && done()));
    });
    return { arrived };
  }, signals[16]);
  for (const text of signals) {
    const signal = (fields: { peer: bigint; text: string }) =>
      window.throng.act("peers.signal", fields);
    expect(await ada.evaluate(signal, { peer, text })).toMatchObject({ ok: true });
  }
  await lastSignal.evaluate((it) => it.arrived);
  expect(await ben.evaluate(() => window.link.tried)).toHaveLength(16);

  const repeatReport = (count: number) =>
    ada.evaluate((count) => {
      for (let sent = 0; sent < count; sent++) window.link.channel!.send(window.link.report!);
    }, count);
  const hundred = await ben.evaluateHandle(() => {
    const heard = { count: 0 };
    window.link.channel!.addEventListener("message", () => heard.count++);
    return heard;
  });
  await repeatReport(100);
  await eventually(() => hundred.evaluate((it) => it.count)).toBeGreaterThan(100);
  expect(await state()).toBe("open");
  // These may fall in two seconds, and some may be lost.
  await repeatReport(1000);
  await eventually(state).toBe("closed");
  for (const tab of [ada, ben]) await untilPlaying(tab);
});
