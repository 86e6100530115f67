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
  offer("R", "LetGo", "let go", () => own(client).Hauling);
  offer("X", "StepOut", "leave this plot", isVisiting);

  /**
   * @param {string} key
   * @param {string} action
   * @param {string} help
   * @param {() => unknown} applies
   */
  function offer(key, action, help, applies) {
    /** @type {(() => void) | undefined} */
    let giveBack;
    regularly(viewer, () => {
      if (applies()) {
        giveBack ??= viewer.takeKey(key, (down) => down && client.act(action, {}), help);
      } else {
        giveBack?.();
        giveBack = undefined;
      }
    });
  }
}
