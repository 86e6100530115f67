// @ts-check
// Keys that mean something only at times, so that only then are they listed or given a button.
import { regularly } from "./page.js";
import { PLOT_M } from "./plans.js";
import { isHome } from "./plots.js";
import { around, own } from "./sight.js";

/** @param {import("./page.js").Viewer} viewer */
export function offerPassingKeys(viewer) {
  const { client } = viewer;
  const isVisiting = () =>
    around(client, PLOT_M, isHome).some(
      ({ components }) => components.Property?.owner !== client.avatar,
    );
  const send = (/** @type {string} */ action) => (/** @type {boolean} */ down) =>
    down && client.act(action, {});
  // Taken, or R would go to the cart's own prompt and pull it again.
  offerWhile(
    viewer,
    () => own(client).Hauling,
    () => viewer.takeKey("R", send("LetGo"), "let go"),
  );
  offerWhile(viewer, isVisiting, () => viewer.onKey("X", send("StepOut"), "leave this plot"));
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {() => unknown} applies
 * @param {() => () => void} offer Returns what withdraws it.
 */
function offerWhile(viewer, applies, offer) {
  /** @type {(() => void) | undefined} */
  let withdraw;
  regularly(viewer, () => {
    if (applies()) {
      withdraw ??= offer();
    } else {
      withdraw?.();
      withdraw = undefined;
    }
  });
}
