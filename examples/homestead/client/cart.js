// @ts-check
// While a cart is being pulled, the key that took hold of it lets it go.
import { regularly } from "./page.js";
import { own } from "./sight.js";

/** @param {import("./page.js").Viewer} viewer */
export function offerLettingGo(viewer) {
  const { client } = viewer;
  /** @type {(() => void) | undefined} */
  let giveBack;
  regularly(viewer, () => {
    if (own(client).Hauling) {
      giveBack ??= viewer.takeKey("R", (down) => down && client.act("LetGo", {}), "let go");
    } else {
      giveBack?.();
      giveBack = undefined;
    }
  });
}
