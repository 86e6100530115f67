// @ts-check
// The Build panel: every plan, and what stands between the survivor and each.
import { capitalised, held, needText } from "./goods.js";
import { button, icon, make, section } from "./page.js";
import { livePanel } from "./panels.js";
import { offerPlacing } from "./placing.js";
import { duration, HOMES, PROJECTS, STRUCTURES } from "./plans.js";
import { own } from "./sight.js";
import { FOUNDER } from "./standing.js";

/** @typedef {import("./sight.js").Client} Client */

const HOUSE = "M2.5 10 10 3l7.5 7M4.5 8.5V17h11V8.5M8.5 17v-5h3v5";

/**
 * Returns what starts placing a plan.
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 */
export function offerBlueprints(viewer, parent) {
  const { client } = viewer;
  const startPlacing = offerPlacing(viewer, parent);
  const { panel } = livePanel(viewer, { title: "Build", key: "B", icon: HOUSE }, () => {
    const names = Object.keys(STRUCTURES).filter((name) => name !== "tent" || !own(client).Claim);
    const ready = names.filter((name) => !lockOn(client, name));
    const locked = names.filter((name) => !ready.includes(name));
    return [
      section(
        "Ready to place",
        ready.map(structure),
        ready.length === 0 && make("p.empty", "Craft a kit, and then place it from here."),
        button("Open crafting", () => viewer.openPanel("crafting")),
      ),
      locked.length > 0 && section("Not yet", locked.map(structure)),
      section("Common projects", Object.keys(PROJECTS).map(project)),
    ];
  });
  client.onEvent("Blueprint", ({ plan }) => {
    place(plan);
    // The kit was used from the bag, which a module cannot close.
    if (viewer.device !== "keyboard") viewer.notify("Close your bag to place it");
  });
  return place;

  /** @param {string} plan */
  function place(plan) {
    // The viewer shows one panel at a time, so this closes whichever is open.
    panel.open();
    panel.close();
    startPlacing(plan);
  }

  /** @param {string} name */
  function structure(name) {
    const count = held(client, name);
    return entry(name, lockOn(client, name), count > 1 ? `× ${count}` : "", STRUCTURES[name].gives);
  }

  /** @param {string} name */
  function project(name) {
    const { gives, phases } = PROJECTS[name];
    const needs = phases.flatMap((phase) => Object.entries(phase.needs));
    const labourS = phases.reduce((sum, phase) => sum + phase.labourS, 0);
    const points = own(client).Reputation?.points ?? 0;
    const isLocked = points < FOUNDER && !isBuilder(client);
    const lock = isLocked ? `It takes ${FOUNDER} reputation to start. You have ${points}.` : "";
    const cost = `Needs ${needText(client, needs)}, and ${duration(labourS)} of work.`;
    return entry(name, lock, "", gives, cost);
  }

  /**
   * @param {string} name
   * @param {string} lock
   * @param {string} count
   * @param {string[]} lines
   */
  function entry(name, lock, count, ...lines) {
    const words = make(
      "span.grow",
      make("b", `${capitalised(name)} ${count}`),
      lines.map((line) => make("span.hint", line)),
      lock !== "" && make("span.lock", lock),
    );
    // Unlike a disabled button, a pad can reach it, and so scroll to it.
    return button([icon(name), words], () => (lock ? panel.say(lock) : place(name)), {
      className: "plan row",
      ariaDisabled: String(lock !== ""),
    });
  }
}

/**
 * Why a structure cannot be placed yet. Empty if it can.
 * @param {Client} client
 * @param {string} name
 */
function lockOn(client, name) {
  const { level = 0, tool } = STRUCTURES[name];
  const [item, homeLevel] = [tool ?? name, own(client).Claim?.level ?? 0];
  if (homeLevel < level) {
    return level > 1 ? `Make your home a ${HOMES[level - 1].name} first.` : "Pitch a tent first.";
  }
  if (isBuilder(client) || held(client, item) > 0) return "";
  const { needs = [], station } = client.world?.catalogue?.recipes.get(item) ?? {};
  const where = station ? ` at a ${station}` : "";
  return `Craft ${tool ? `a ${tool}` : "one"}${where} from ${needText(client, needs)}.`;
}

/** @param {Client} client */
function isBuilder(client) {
  return (client.views.account?.role ?? "player") !== "player";
}
