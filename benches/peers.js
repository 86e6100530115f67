// Measures what six pages that move near each other cost the server, with and without peer mode, and
// how a page fares when its links are cut.
//
//   node benches/peers.js [SECONDS] [field|homestead]
/* global window, RTCDataChannel */
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium } from "./chromium.js";
import { readMetrics, withServer } from "./server.js";

const PAGES = 6;
const CUTS = 5;
/** The server's stream keeps within a tenth of this of the truth, and so does a live link. */
const ASTRAY_M = 0.5;

const [seconds = 30, world = "field"] = process.argv.slice(2);
const browser = await launchChromium();
const [without, withPeers] = [await measure(false), await measure(true)];
await browser.close();
const total = ({ sent_bytes_per_s, received_bytes_per_s }) =>
  sent_bytes_per_s + received_bytes_per_s;
const shares = {
  sent_share: withPeers.sent_bytes_per_s / without.sent_bytes_per_s,
  total_share: total(withPeers) / total(without),
};
console.log(JSON.stringify({ world, without, with: withPeers, ...shares }));

function measure(hasPeers) {
  const settings = ["world.spawn_radius_m=4", `peers.enabled=${hasPeers}`];
  return withServer(world, settings, async (url) => {
    const pages = [];
    while (pages.length < PAGES) pages.push(await join(url, hasPeers));
    await sleep(10_000);
    const before = await readMetrics(url);
    await sleep(seconds * 1000);
    const after = await readMetrics(url);
    const rate = (name) => Math.round((after(name) - before(name)) / seconds);
    const result = {
      sent_bytes_per_s: rate("udp_sent_bytes_total"),
      received_bytes_per_s: rate("udp_received_bytes_total"),
      state_bytes_per_s: rate("state_sent_bytes_total"),
      links: hasPeers ? await Promise.all(pages.map(linksOf)) : undefined,
      cuts: hasPeers ? await cut(pages[0], pages[1]) : undefined,
    };
    for (const page of pages) await page.context().close();
    return result;
  });
}

function linksOf(page) {
  return page.locator("#peer-count").getAttribute("title");
}

async function join(url, hasPeers) {
  const page = await (await browser.newContext()).newPage();
  await page.addInitScript(() => {
    const { send } = RTCDataChannel.prototype;
    RTCDataChannel.prototype.send = function (bytes) {
      if (!window.isCut) send.call(this, bytes);
    };
  });
  await page.goto(`${url}/?draw=off&transport=webtransport`);
  await page.waitForFunction(() => window.throng?.land.isReady);
  if (hasPeers) await page.getByRole("button", { name: "Link directly" }).click();
  await page.evaluate(wander);
  return page;
}

/** Runs without a rest, turns smoothly, and keeps within some 10 m of where it began. */
function wander() {
  const client = window.throng;
  const start = client.pose(client.avatar);
  let [yaw, turn] = [7 * Math.random(), 0];
  setInterval(() => {
    const { x, z } = client.pose(client.avatar);
    const homeward = Math.sin(Math.atan2(start.x - x, start.z - z) - yaw);
    if (Math.random() < 0.05) turn = 0.2 * (Math.random() - 0.5);
    yaw += Math.hypot(start.x - x, start.z - z) > 8 ? 0.15 * Math.sign(homeward) : turn;
    client.setControls({ forward: 1, sprint: true, yaw });
  }, 50);
}

/** The gap is the longest time for which the watcher drew the mover off the path that it really took. */
async function cut(mover, watcher) {
  const id = await mover.evaluate(() => window.throng.avatar);
  const film = (id) => {
    window.frames_ = [];
    setInterval(() => window.frames_.push({ ms: Date.now(), ...window.throng.pose(id) }), 16);
  };
  for (const page of [mover, watcher]) await page.evaluate(film, id);
  const counts = [];
  for (let done = 0; done < CUTS; done++) {
    await sleep(3000);
    counts.push(await watcher.locator("#peer-count").textContent());
    await mover.evaluate(() => (window.isCut = true));
    await sleep(2000);
    await mover.evaluate(() => (window.isCut = false));
  }
  const [truth, shown] = await Promise.all(
    [mover, watcher].map((page) => page.evaluate(() => window.frames_)),
  );
  const errorsAt = (delayMs) =>
    shown.slice(60).map((seen) => {
      const real = truth.find(({ ms }) => ms >= seen.ms - delayMs) ?? truth.at(-1);
      return { ms: seen.ms, errorM: Math.hypot(real.x - seen.x, real.z - seen.z) };
    });
  const sum = (errors) => errors.reduce((all, { errorM }) => all + errorM, 0);
  const delays = Array.from({ length: 60 }, (_, index) => 10 * index);
  const [delayMs] = delays.map((ms) => [ms, sum(errorsAt(ms))]).sort((a, b) => a[1] - b[1])[0];
  let [gapMs, goodAtMs, worstM] = [0, shown[60].ms, 0];
  for (const { ms, errorM } of errorsAt(delayMs)) {
    if (errorM <= ASTRAY_M) goodAtMs = ms;
    [gapMs, worstM] = [Math.max(gapMs, ms - goodAtMs), Math.max(worstM, errorM)];
  }
  return {
    links_before: counts,
    longest_gap_ms: gapMs,
    worst_error_m: worstM,
    drawn_behind_ms: delayMs,
  };
}
