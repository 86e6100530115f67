// @ts-check
// Draws the edges of the plots nearby on the ground.
import { HOMES, PLOT_M } from "./plans.js";
import { around } from "./sight.js";

const SHOWN_M = 60;
const COLOURS = { own: "#8fe388", others: "#ff8a7a", staked: "#ffd166" };

/**
 * Returns what takes them away.
 * @param {import("./page.js").Viewer} viewer
 * @param {() => { x: number, z: number } | undefined} staked Where a plot is about to be claimed.
 */
export function showPlots(viewer, staked) {
  const { client } = viewer;
  /** @type {ReturnType<typeof viewer.addRing>[]} */
  const rings = [];
  const stop = viewer.onFrame(() => {
    const plots = around(client, SHOWN_M, isHome).map(({ id, components }) => ({
      at: client.pose(id),
      colour: components.Property?.owner === client.avatar ? COLOURS.own : COLOURS.others,
    }));
    const all = [...plots, { at: staked(), colour: COLOURS.staked }];
    for (const spare of rings.splice(all.length)) spare.remove();
    for (const [index, plot] of all.entries()) {
      Object.assign((rings[index] ??= viewer.addRing()), plot, { radiusM: PLOT_M });
    }
  });
  return () => {
    stop();
    for (const ring of rings) ring.remove();
  };
}

/** @param {import("./sight.js").Entity} entity */
export function isHome({ prefab }) {
  return HOMES.some(({ name }) => name === prefab.toLowerCase());
}
