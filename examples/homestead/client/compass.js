// @ts-check
// Points the way home, and to the pack that was left where the survivor fainted.
import { fill, icon, make } from "./page.js";
import { awayM, own, ownPose } from "./sight.js";

/** Nearer than this, each is plain to see. */
const IN_SIGHT_M = { home: 12, pack: 2 };

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 */
export function showCompass(viewer, parent) {
  const compass = parent.appendChild(make("div.compass"));
  viewer.onFrame(() => {
    const { Claim, LostPack } = viewer.client.views.lobby?.within ? {} : own(viewer.client);
    fill(compass, [
      Claim && needle(viewer, "Home", "shack", Claim.at, IN_SIGHT_M.home),
      LostPack && needle(viewer, "Your things", "strongbox", LostPack.at, IN_SIGHT_M.pack),
    ]);
  });
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {string} name
 * @param {string} emblem
 * @param {{ x: number, z: number }} at
 * @param {number} inSightM
 */
function needle({ client, yaw }, name, emblem, at, inSightM) {
  const [here, distanceM] = [ownPose(client), awayM(client, at)];
  if (!here || distanceM < inSightM) return undefined;
  const arrow = make("i.arrow");
  arrow.style.rotate = `${(yaw - Math.atan2(at.x - here.x, at.z - here.z)).toFixed(2)}rad`;
  const far =
    distanceM < 1000 ? `${Math.round(distanceM)} m` : `${(distanceM / 1000).toFixed(1)} km`;
  return make("p.panel", icon(emblem), make("span", name), far, arrow);
}
