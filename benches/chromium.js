// What a benchmark in a browser needs: Chromium, a slow link, and the time that scripts take.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { inProject } from "./server.js";

const FRAME_US = 1e6 / 60;
const SCRIPTS = ["FunctionCall", "RunMicrotasks", "HandlePostMessage"];

export const importFromWeb = (name) => import(createRequire(inProject("web/")).resolve(name));

export async function launchChromium() {
  const { chromium } = (await importFromWeb("playwright-core")).default;
  const executablePath = process.env.CHROMIUM ?? `${execFileSync("which", ["chromium"])}`.trim();
  const unwanted =
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebRtcHideLocalIpsWithMdns";
  const args = ["--enable-unsafe-swiftshader", "--allow-loopback-in-peer-connection", unwanted];
  return chromium.launch({ executablePath, args });
}

export async function chromiumCpuMs(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
}

/** A way to a local server whose connections share one rate, and whose bytes are counted. */
export async function slowLink(url, bitsPerS) {
  let freeAtMs = 0;
  const link = { bytes: 0 };
  const proxy = createServer(async (near) => {
    const far = connect(new URL(url).port, "127.0.0.1");
    near.on("error", () => {}).on("close", () => far.destroy());
    near.pipe(far);
    try {
      for await (const chunk of far) {
        freeAtMs = Math.max(freeAtMs, performance.now()) + (chunk.length * 8000) / bitsPerS;
        await sleep(freeAtMs - performance.now());
        link.bytes += chunk.length;
        near.write(chunk);
      }
      near.end();
    } catch {
      near.destroy();
    }
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(link, { url: `http://127.0.0.1:${proxy.address().port}` });
}

/**
 * The milliseconds of script in each frame of a page, while `action` runs. They are the thread's own
 * time on a core, so other processes add little. A frame is a sixtieth of a second, from any start.
 */
export async function scriptPerFrameMs(browser, page, action) {
  await browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
  await action();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const own = traceEvents.find(({ name, args }) => name === "FunctionCall" && isPage(args.data));
  const calls = traceEvents
    .filter(({ pid, tid, name }) => pid === own.pid && tid === own.tid && SCRIPTS.includes(name))
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  let endUs = 0;
  const outermost = calls.filter(({ ts, dur }) => ts >= endUs && (endUs = ts + dur));
  return outermost.map(({ ts }, first) => {
    let sumUs = 0;
    for (let at = first; outermost[at]?.ts < ts + FRAME_US; at++) sumUs += outermost[at].tdur ?? 0;
    return sumUs / 1000;
  });
}

function isPage({ url }) {
  return url?.includes("/assets/index");
}
