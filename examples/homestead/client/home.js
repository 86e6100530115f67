// @ts-check
// The Home panel: resting, the next level, and painting or taking down what the survivor has built.
import { capitalised, held, needLines } from "./goods.js";
import { button, icon, make, section } from "./page.js";
import { livePanel, openAt } from "./panels.js";
import { HOMES, PLOT_M } from "./plans.js";
import { isHome } from "./plots.js";
import { around, own } from "./sight.js";

/** @typedef {import("./sight.js").Entity} Entity */

const HOUSE = "M2.5 10 10 3l7.5 7M4.5 8.5V17h11V8.5";

/** @param {import("./page.js").Viewer} viewer */
export function offerHome(viewer) {
  const { client } = viewer;
  /** The structure whose swatches are unfolded, and the one that a second press takes down. */
  let [painting, doomed] = [0n, 0n];
  const { panel, act } = livePanel(viewer, { title: "Home", icon: HOUSE }, view);
  panel.onClose(() => (painting = doomed = 0n));
  openAt(viewer, panel, {
    action: "Upgrade",
    text: ({ id }) => (id === own(client).Claim?.home ? "Your home" : undefined),
  });

  function view() {
    const { Claim } = own(client);
    if (!Claim) return [make("p.empty", "You have taken your home down. Pitch its tent anywhere.")];
    const { name, room } = HOMES[Claim.level - 1];
    const home = client.entities.get(Claim.home);
    const built = around(client, PLOT_M * 1.5, isOwn).filter((entity) => !isHome(entity));
    const count = built.filter(({ prefab }) => prefab !== "Cart").length;
    return [
      make(
        "div.row.lead",
        icon(name),
        make("div.grow", make("b", `Your ${name}`), make("p.hint", "Rest for health and stamina.")),
        button("Rest", () => act("Rest", { home: Claim.home }, "You feel as good as new")),
      ),
      Claim.level < HOMES.length && upgrade(Claim.home, HOMES[Claim.level]),
      home && section("Paint", swatches(home)),
      section(
        `On your plot: ${count} of ${room}`,
        built.map(structure),
        built.length === 0 && make("p.hint", "Nothing yet. The Build panel has the plans."),
        home &&
          count === 0 &&
          make("div.row", make("span.grow", "Moving? Only the tent comes back."), dismantle(home)),
      ),
    ];
  }

  /** @param {Entity} entity */
  function isOwn({ components }) {
    return components.Property?.owner === client.avatar && !components.Purpose;
  }

  /**
   * @param {bigint} home
   * @param {(typeof HOMES)[number]} level
   */
  function upgrade(home, { name, needs, gives }) {
    const wanted = Object.entries(needs);
    const isReady = wanted.every(([role, count]) => held(client, role) >= count);
    return section(
      `Next: a ${name}`,
      make("p.hint", gives),
      needLines(client, wanted),
      button(`Build the ${name}`, () => act("Upgrade", { home }, `Your ${name} stands`), {
        className: "primary",
        disabled: !isReady,
      }),
    );
  }

  /** @param {Entity} entity */
  function structure(entity) {
    const { id, prefab, components } = entity;
    const unfold = () => (painting = painting === id ? 0n : id);
    return make(
      "div.column",
      make(
        "div.row",
        icon(prefab.toLowerCase()),
        make("span.grow", prefab),
        components.Coat && button("Paint", unfold, { ariaExpanded: String(painting === id) }),
        dismantle(entity),
      ),
      painting === id && swatches(entity),
    );
  }

  /** @param {Entity} entity */
  function dismantle({ id }) {
    if (doomed !== id) return button("Dismantle", () => (doomed = id), { className: "danger" });
    const confirm = () => {
      doomed = 0n;
      act("Dismantle", { structure: id }, "It is taken down");
    };
    return button("Really?", confirm, { className: "danger armed" });
  }

  /** @param {Entity} entity */
  function swatches({ id, prefab, components }) {
    const paint = client.world?.prefabs.get(prefab)?.look.colour;
    const colours = Object.entries(typeof paint === "object" ? paint.colours : {});
    const buttons = colours.map(([colour, shade]) => {
      const isWorn = components.Coat.colour === colour;
      const daub = () => isWorn || act("Paint", { structure: id, colour }, `Painted ${colour}`);
      const name = capitalised(colour);
      const swatch = button([], daub, { ariaLabel: name, title: name, ariaPressed: `${isWorn}` });
      swatch.style.background = shade;
      return swatch;
    });
    const pots = held(client, "paint");
    const hint =
      pots > 0 ? `A coat takes one pot. You have ${pots}.` : "Craft paint from berries and clay.";
    return make("div.column", make("div.paints", buttons), make("p.hint", hint));
  }
}
