// @ts-check
// Homestead's HUD. The bag, crafting, trade and chat are the viewer's own panels.
import { showBelt } from "./belt.js";
import { showKeyring } from "./keyring.js";
import { showKeys } from "./keys.js";
import { showNotices } from "./notices.js";

/** @param {import("./page.js").Viewer} viewer */
export default async function (viewer) {
  await viewer.addStyle("style.css");
  viewer.element.classList.add("homestead");
  showBelt(viewer);
  showKeyring(viewer);
  showKeys(viewer);
  showNotices(viewer);
}
