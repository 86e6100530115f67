// @ts-check
// Greets a newcomer, once, and leads on to choosing a look.
import { button, icon, make, regularly } from "./page.js";
import { livePanel } from "./panels.js";
import { own } from "./sight.js";

const PROMISES = [
  ["axe", "Gather and craft", "Flax, sticks and flint lie round the green."],
  ["shack", "Make a home", "Pitch a tent, and the land round it is yours."],
  ["well", "Build together", "Common work earns you a good name."],
];
const FLAG = "M5 18V3m0 1h10l-2.5 3.5L15 11H5";

/** @param {import("./page.js").Viewer} viewer */
export function welcome(viewer) {
  const { client } = viewer;
  const { panel } = livePanel(viewer, { title: "Welcome to Homestead", icon: FLAG }, () => [
    make("p", "This is the last lit village. There is land enough for you, and work for all."),
    ...PROMISES.map(([emblem, title, text]) =>
      make("div.row.card", icon(emblem), make("div.grow", make("b", title), make("p.hint", text))),
    ),
    button("Choose your look", () => viewer.openPanel("appearance"), { className: "primary" }),
    client.views.account?.guest && button("I have an account", () => viewer.openPanel("account")),
  ]);
  panel.onClose(() => client.act("Dress", {}));

  let hasGreeted = false;
  regularly(viewer, () => {
    if (hasGreeted || own(client).Deeds?.dressed !== false) return;
    hasGreeted = true;
    panel.open();
  });
}
