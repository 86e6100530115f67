// Fills a spectator's cast from the running world, a few times a second.
import { boundsAround } from "../sdk.js";
import { call } from "../server/calls.js";
import type { Spectator } from "./spectator.js";

const POLL_MS = 250;
const RETRY_MS = 2000;
const REACH_M = 250;

export async function watchLive(spectator: Spectator, signal: AbortSignal): Promise<void> {
  const { cast, holdings, orbit } = spectator;
  let [cameAtMs, gapMs] = [0, POLL_MS];
  spectator.beforeFrame.add(
    () => (cast.share = Math.min((performance.now() - cameAtMs) / gapMs, 1)),
  );
  while (!signal.aborted) {
    let restMs = POLL_MS;
    try {
      if (holdings.info && !document.hidden) {
        const bounds = boundsAround(orbit.focusM.x, orbit.focusM.z, REACH_M);
        cast.apply(await call("scene", { bounds, instance: 0 }), holdings.info.schema, true);
        gapMs = Math.min(performance.now() - cameAtMs, 4 * POLL_MS);
        cameAtMs = performance.now();
        spectator.report("entities");
      }
    } catch (error) {
      spectator.report("entities", error);
      restMs = RETRY_MS;
    }
    await new Promise((rested) => setTimeout(rested, restMs));
  }
}
