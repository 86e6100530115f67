// @ts-check
// Around the crosshair: hits given, where hits taken came from, and rewards.
import { add, flash } from "./page.js";

/** @type {Record<string, string>} */
const DEEDS = { kill: "Eliminated", assist: "Assist on", capture: "Captured" };

/** @param {import("./game.js").Viewer} viewer */
export function showHits(viewer) {
  const { client } = viewer;
  const centre = add(viewer.element, "centre");
  const compass = add(centre, "compass");
  const notes = add(centre, "notes");

  client.onEvent("Fired", ({ hit }, source) => {
    if (source !== client.avatar || (hit !== "body" && hit !== "head")) return;
    flash(centre, `hit ${hit}`);
    viewer.playSound("thud");
  });

  // Arcs are set by the world's bearings and the compass turns with the player, so they stay true.
  client.onEvent("Wounded", ({ from_yaw }, source) => {
    if (source === client.avatar) flash(compass, "arc").style.rotate = `${-from_yaw}rad`;
  });
  viewer.onFrame(() => (compass.style.rotate = `${viewer.yaw}rad`));

  client.onEvent("Rewarded", ({ deed, subject, score }) => {
    add(flash(notes, "note", `${DEEDS[deed]} ${subject}`), "gain", `+${score}`);
    if (deed === "kill") flash(centre, "hit kill");
    viewer.playSound("chime");
  });

  client.onEvent("Resupplied", () => flash(notes, "note", "Resupplied"));

  // Sent from here, not by a `key` in the script, so that its result can be shown.
  const spot = async () => {
    const outcome = await client.act("Spot");
    if (outcome.ok) flash(notes, "note", `Spotted ${outcome.result.marked || "nobody"}`);
  };
  viewer.onKey("X", (down) => down && spot(), "Spot");
}
