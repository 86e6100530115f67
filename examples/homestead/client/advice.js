// @ts-check
// Says how to do what is most pressing. The viewer's tracker says only what that is.
import { held, needText } from "./goods.js";
import { button, keepShowing, make } from "./page.js";
import { own } from "./sight.js";

/** @typedef {[text: string, button?: string, press?: () => void]} Advice */

const HUNGRY = 15;

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 * @param {(plan: string) => void} place
 */
export function showAdvice(viewer, parent, place) {
  keepShowing(viewer, parent.appendChild(make("aside.advice.panel.widgets")), () => {
    const [text, label, press] = urgent(viewer) ?? forSettling(viewer, place) ?? [];
    if (!text) return [];
    if (!press) return [make("p", text)];
    // A pad reaches only the buttons of panels, and those through its menu.
    if (viewer.device === "pad") return [make("p", text), make("p.hint", `${label} from Start.`)];
    // A button that had the focus would take Space for another press.
    return [make("p", text), button(label, press, { onmousedown: () => false })];
  });
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @returns {Advice | undefined}
 */
function urgent(viewer) {
  const { Food, Hauling } = own(viewer.client);
  if (Food?.points <= HUNGRY) {
    const text = "You are hungry, and tire quickly. Eat from your bag, or pick berries.";
    return [text, "Open the bag", () => viewer.openPanel("bag")];
  }
  return Hauling && [`Logs and stone go into the cart. ${prompted(viewer, "R")} to let go.`];
}

/**
 * By the steps of quests/settling.toml.
 * @param {import("./page.js").Viewer} viewer
 * @param {(plan: string) => void} place
 * @returns {Advice | undefined}
 */
function forSettling(viewer, place) {
  const { client } = viewer;
  if (client.views.lobby?.within) return undefined;
  const quest = client.views.journal?.quests.find(({ name }) => name === "settling");
  const use = prompted(viewer, "E");
  const craft = (/** @type {string} */ item, /** @type {string} */ how) => {
    const needs = client.world?.catalogue?.recipes.get(item)?.needs ?? [];
    const text = `The ${item} takes ${needText(client, needs)}. ${how}`;
    return /** @type {Advice} */ ([text, "Open crafting", () => viewer.openPanel("crafting")]);
  };
  switch (quest?.objectives[0]?.step) {
    case "gather":
      return [
        `Walk up to blue flax, fallen branches or loose stones. ${prompted(viewer, "E", "Hold")} to gather.`,
      ];
    case "eat":
      return [
        "Choose the berries in your bag, and use them.",
        "Open the bag",
        () => viewer.openPanel("bag"),
      ];
    case "axe":
      return craft("axe", "Cord is made of fibre, from flax.");
    case "board":
      return [`Follow the blue marker to the board. ${use} to read it.`];
    case "give":
      return [`Take a spare stick, flint or fibre to the tower. ${use} to give it.`];
    case "claim":
      if (held(client, "tent") === 0) return craft("tent", "Thatch is made of fibre and cord.");
      return ["Follow the blue marker to open land.", "Place the tent", () => place("tent")];
    case "shack":
      return [`Fell trees with your axe. ${use} at your tent to see what a shack takes.`];
    case "sow":
      return [`Dig a bed near your shack. ${use} at it to sow.`, "Place a bed", () => place("bed")];
    case "report":
      return ["Maud is in the village, under a question mark. By day she works by the tower."];
    default:
      return undefined;
  }
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {string} key
 */
function prompted(viewer, key, verb = "Press") {
  return `${verb} ${viewer.device === "touch" ? "the yellow button" : viewer.keyName(key)}`;
}
