// @ts-check
// The keys that the party has found, shown while it is in the barrow.
import { keepShowing, make } from "./page.js";
import { componentsOf } from "./sight.js";

const METALS = ["copper", "silver", "gold"];

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 */
export function showKeyring(viewer, parent) {
  const landing = componentsOf(viewer.client, "Landing");
  keepShowing(viewer, parent.appendChild(make("div.keyring.panel")), () => {
    const found = landing()?.Keyring.metals;
    if (!found) return [];
    const key = (/** @type {string} */ metal) =>
      make(`span.key.${metal}${found.includes(metal) ? ".found" : ""}`);
    return ["Keys", ...METALS.map(key)];
  });
}
