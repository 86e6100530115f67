// @ts-check
// Shows a blueprint in front of the survivor, asks the server whether it fits, and builds it there.
import { capitalised } from "./goods.js";
import { button, icon, keepShowing, make, set } from "./page.js";
import { reasonOf } from "./panels.js";
import { PROJECTS } from "./plans.js";
import { showPlots } from "./plots.js";
import { ownPose } from "./sight.js";

const ASK_EVERY_MS = 250;
const CLEARANCE_M = 1;
const TURN = Math.PI / 4;
/** It alone has no collider to measure. */
const CART_SIZE = [1.3, 1, 1.8];

/**
 * Returns what starts placing a plan, in the place of any other.
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 */
export function offerPlacing(viewer, parent) {
  /** @type {Placing | undefined} */
  let placing;
  const bar = set(make("section.placing.panel.widgets"), { ariaLabel: "Placing" });
  // A button that had the focus would take Space for another press.
  bar.onmousedown = () => false;
  keepShowing(viewer, parent.appendChild(bar), () => placing?.view() ?? []);
  viewer.signal.addEventListener("abort", () => placing?.end());
  return (/** @type {string} */ plan) => {
    placing?.end();
    placing = new Placing(viewer, plan);
  };
}

class Placing {
  turn = 0;
  isOver = false;
  isAsking = false;
  isBuilding = false;
  /** @type {{ fits: boolean, text: string }} */
  verdict = { fits: false, text: "Looking at the ground…" };

  /**
   * @param {import("./page.js").Viewer} viewer
   * @param {string} plan
   */
  constructor(viewer, plan) {
    const prefab = capitalised(plan) + (plan in PROJECTS ? "Site" : "");
    const [width, , depth] = viewer.client.world?.prefabs.get(prefab)?.collider?.size ?? CART_SIZE;
    this.viewer = viewer;
    this.plan = plan;
    this.aheadM = Math.hypot(width, depth) / 2 + CLEARANCE_M;
    // A project is shown as it will be when it is finished.
    this.preview = viewer.addPreview(capitalised(plan), { Coat: { colour: "plain" } });
    /** @type {[key: string, does: string, press: () => unknown][]} */
    this.commands = [
      ["E", "Build", () => this.build()],
      ["R", "Turn", () => (this.turn += TURN)],
      ["Escape", "Cancel", () => this.end()],
    ];
    const timer = setInterval(() => this.ask(), ASK_EVERY_MS);
    this.undoings = [
      () => clearInterval(timer),
      () => this.preview.remove(),
      viewer.onFrame(() => this.follow()),
      showPlots(viewer, () => (plan === "tent" ? this.preview.at : undefined)),
      ...this.commands.map(([key, does, press]) =>
        viewer.takeKey(key, (down) => down && press(), does.toLowerCase()),
      ),
    ];
  }

  view() {
    if (this.isOver) return [];
    const { viewer, plan, verdict } = this;
    const buttons = this.commands.map(([key, does, press]) =>
      button([make("kbd", viewer.keyName(key)), ` ${does}`], press, { ariaLabel: does }),
    );
    const name = make("p", make("b", capitalised(plan)), make("span.hint", " · walk to move it"));
    const status = set(make(verdict.fits ? "p.met" : "p.short", verdict.text), { role: "status" });
    return [
      make("div.row", icon(plan), make("div.grow", name, status)),
      // A touch screen has the viewer's buttons for these keys.
      viewer.device !== "touch" && make("div.row.wrap", buttons),
    ];
  }

  end() {
    this.isOver = true;
    for (const undo of this.undoings.splice(0)) undo();
  }

  /** The fields of `Stake` and of `Build`. Its front is to the survivor until it is turned. */
  wanted() {
    const pose = ownPose(this.viewer.client);
    if (!pose) return undefined;
    const [x, z] = [Math.sin(pose.yaw) * this.aheadM, Math.cos(pose.yaw) * this.aheadM];
    const at = { x: pose.x + x, y: pose.y, z: pose.z + z };
    return { plan: this.plan, at, yaw: (pose.yaw + Math.PI + this.turn) % (2 * Math.PI) };
  }

  follow() {
    const wanted = this.wanted();
    this.preview.at = wanted && { x: wanted.at.x, z: wanted.at.z };
    this.preview.yaw = wanted?.yaw ?? 0;
    this.preview.isValid = this.verdict.fits;
  }

  async ask() {
    const wanted = this.wanted();
    if (!wanted || this.isAsking || this.isBuilding) return;
    this.isAsking = true;
    const outcome = await this.viewer.client.act("Stake", wanted);
    this.isAsking = false;
    if (outcome.ok) this.verdict = { fits: true, text: "It fits here" };
    else if (outcome.reason === "rules") this.verdict = { fits: false, text: outcome.detail };
  }

  async build() {
    const wanted = this.wanted();
    if (!wanted || this.isBuilding) return;
    this.isBuilding = true;
    const outcome = await this.viewer.client.act("Build", wanted);
    this.isBuilding = false;
    if (outcome.ok) this.end();
    else this.viewer.notify(reasonOf(outcome));
  }
}
