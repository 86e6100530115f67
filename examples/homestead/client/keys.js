// @ts-check
// The list of keys. The viewer's own would name all ten things that E does.
import { add } from "./page.js";

const KEYS = {
  WASD: "move",
  Space: "jump",
  C: "crouch",
  Drag: "look",
  E: "use",
  F: "strike",
  Enter: "chat",
  M: "mute",
};

/** @param {import("./page.js").Viewer} viewer */
export function showKeys(viewer) {
  viewer.hide("keys");
  const list = add(viewer.element, "div", "keys panel");
  for (const [key, does] of Object.entries(KEYS)) {
    const entry = add(list, "span");
    add(entry, "kbd", "", key);
    entry.append(` ${does}`);
  }
}
