// @ts-check
// The keys that the party has found, shown while it is in the barrow.
import { add, componentsOf } from "./page.js";

const METALS = ["copper", "silver", "gold"];

/** @param {import("./page.js").Viewer} viewer */
export function showKeyring(viewer) {
  const ring = add(viewer.element, "div", "keyring panel", "Keys");
  const keys = METALS.map((metal) => add(ring, "span", `key ${metal}`));
  const landing = componentsOf(viewer.client, "Landing");

  viewer.onFrame(() => {
    const found = landing()?.Keyring.metals;
    ring.hidden = !found;
    keys.forEach((key, index) => key.classList.toggle("found", !!found?.includes(METALS[index])));
  });
}
