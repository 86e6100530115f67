// @ts-check
// What can be built, as scripts/building/ and scripts/commons/kinds.luau have it. The server judges.

/** @typedef {{ needs: Record<string, number>, labourS: number }} Phase */

export const PLOT_M = 10;

/** The levels of a home. `room` is how many structures its plot takes. */
export const HOMES = [
  { name: "tent", room: 5, needs: {}, gives: "" },
  {
    name: "shack",
    room: 14,
    needs: { timber: 6, cover: 2, binding: 2 },
    gives: "Room for 14 things on your plot, among them a loom and a kiln.",
  },
  {
    name: "cabin",
    room: 30,
    needs: { board: 20, beam: 2, brick: 12, nails: 10 },
    gives: "Room for 30 things on your plot, among them a forge.",
  },
];

/**
 * Each is built from the item of its name, or with a `tool`. `level` is the least home that it takes.
 * @type {Record<string, { gives: string, level?: number, tool?: string }>}
 */
export const STRUCTURES = {
  tent: { gives: "Claims the land for 10 m around." },
  campfire: { gives: "For cooking. Off your plot it burns for ten minutes." },
  bed: { gives: "A patch of soil, for carrots or wheat.", level: 1, tool: "hoe" },
  workbench: { gives: "For planks and finer work.", level: 1 },
  strongbox: { gives: "A chest that only you can open.", level: 1 },
  fence: { gives: "It takes paint.", level: 1 },
  lamp: { gives: "Lights your plot by night.", level: 1 },
  cart: { gives: "Holds five bags' worth." },
  loom: { gives: "Weaves cloth.", level: 2 },
  kiln: { gives: "Fires bricks, smelts ore and bakes.", level: 2 },
  forge: { gives: "Makes two blades of one piece of iron.", level: 3 },
};

/** @type {Record<string, { gives: string, phases: Phase[] }>} */
export const PROJECTS = {
  well: {
    gives: "A drink restores stamina, and crops within 60\u00a0m ripen twice as fast.",
    phases: [
      { needs: { flint: 10 }, labourS: 15 },
      { needs: { stick: 8 }, labourS: 15 },
      { needs: { cord: 3 }, labourS: 20 },
    ],
  },
  workshop: {
    gives: "A forge, a loom, a workbench and a kiln for everyone.",
    phases: [
      { needs: { stone: 60, clay: 20 }, labourS: 900 },
      { needs: { beam: 8, plank: 60 }, labourS: 1800 },
      { needs: { thatch: 20, brick: 30 }, labourS: 1200 },
    ],
  },
  warehouse: {
    gives: "A store of 200 slots that is open to all.",
    phases: [
      { needs: { stone: 80 }, labourS: 1200 },
      { needs: { beam: 12, log: 40 }, labourS: 2400 },
      { needs: { plank: 100, nails: 60 }, labourS: 1800 },
    ],
  },
  market: {
    gives: "Brings a trader who pays well, and a notice board.",
    phases: [
      { needs: { stone: 30, flint: 40 }, labourS: 600 },
      { needs: { log: 30, cord: 20 }, labourS: 900 },
      { needs: { cloth: 12, paint: 6 }, labourS: 600 },
    ],
  },
  lookout: {
    gives: "Those near it see twice as far, and can travel back to it.",
    phases: [
      { needs: { stone: 30 }, labourS: 600 },
      { needs: { log: 50, cord: 20 }, labourS: 1200 },
      { needs: { plank: 30, thatch: 8 }, labourS: 600 },
    ],
  },
};

/** @param {number} seconds */
export function duration(seconds) {
  return seconds < 120 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
