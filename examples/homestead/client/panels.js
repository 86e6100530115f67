// @ts-check
// Panels that redraw themselves while they are open, and say at their foot how an action went.
import { fill, regularly } from "./page.js";
import { awayM } from "./sight.js";

/** @typedef {import("./page.js").Child} Child */
/** @typedef {import("@throng/client/viewer").Panel} Panel */
/** @typedef {import("@throng/client/viewer").PanelOptions} PanelOptions */
/** @typedef {(action: string, fields: object, done?: string) => Promise<boolean>} Act */

/** A panel closes this far beyond the range at which it opens. */
const SLACK_M = 2;
/** @type {Record<string, string | undefined>} */
const REFUSALS = {
  cost: "You are too tired. Catch your breath",
  range: "Go nearer",
  rate: "One moment",
  cooldown: "One moment",
  target: "It is gone",
  lost: "No answer came. See whether it happened",
};

/** @param {{ reason: string, detail: string }} refusal */
export function reasonOf({ reason, detail }) {
  return REFUSALS[reason] ?? detail;
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {PanelOptions} options
 * @param {() => Child[]} view
 * @returns {{ panel: Panel, act: Act }}
 */
export function livePanel(viewer, options, view) {
  const panel = viewer.addPanel(options);
  panel.element.classList.add("homestead");
  const redraw = () => panel.isOpen && fill(panel.element, view());
  panel.onOpen(redraw);
  panel.element.addEventListener("click", redraw);
  regularly(viewer, redraw);
  return {
    panel,
    async act(action, fields, done = "") {
      const outcome = await viewer.client.act(action, fields);
      if (panel.isOpen)
        panel.say(outcome.ok ? done : reasonOf(outcome), outcome.ok ? "good" : "bad");
      return outcome.ok;
    },
  };
}

/**
 * Has E open a panel at an entity, until the survivor walks off.
 * @param {import("./page.js").Viewer} viewer
 * @param {Panel} panel
 * @param {object} options
 * @param {string} options.action The prompt shows where this could be sent.
 * @param {(entity: import("./sight.js").Entity) => string | undefined} options.text
 * @param {(id: bigint) => void} [options.onOpen]
 */
export function openAt(viewer, panel, { action, text, onOpen }) {
  const { client } = viewer;
  const { targets = [], rangeM = 0 } = client.world?.actions.get(action) ?? {};
  /** @type {{ x: number, z: number } | undefined} */
  let place;
  viewer.addPrompt({
    key: "E",
    targets,
    rangeM,
    text,
    use({ id }) {
      place = client.pose(id);
      onOpen?.(id);
      panel.open();
    },
  });
  regularly(viewer, () => {
    if (panel.isOpen && awayM(client, place) > rangeM + SLACK_M) panel.close();
  });
}
