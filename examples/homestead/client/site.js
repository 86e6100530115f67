// @ts-check
// The panel of a building site: what its phase still takes, and the two ways to help.
import { capitalised, held, labelOf, pictureOf } from "./goods.js";
import { button, gauge, icon, make, section } from "./page.js";
import { livePanel, openAt } from "./panels.js";
import { duration, PROJECTS } from "./plans.js";
import { around, own } from "./sight.js";

const TRESTLE = "M2.5 6h15v4h-15zM6 10l-2 7m10-7 2 7M7 6l-2 4m7-4-2 4m7-4-2 4";

/** @param {import("./page.js").Viewer} viewer */
export function offerSite(viewer) {
  const { client } = viewer;
  let [site, kind] = [0n, "well"];
  const { panel, act } = livePanel(viewer, { title: "Building site", icon: TRESTLE }, view);
  openAt(viewer, panel, {
    action: "Supply",
    text: ({ components }) => `Help build the ${components.Purpose.kind}`,
    onOpen(id) {
      [site, kind] = [id, client.entities.get(id)?.components.Purpose.kind];
    },
  });

  function view() {
    const { gives, phases } = PROJECTS[kind];
    const project = client.entities.get(site)?.components.Project;
    const words = make("div.grow", make("b", capitalised(kind)), make("p.hint", gives));
    const lead = make("div.row.lead", icon(kind), words);
    if (!project) {
      const stands = around(client, 15, ({ prefab }) => prefab === capitalised(kind)).length > 0;
      return [lead, stands && make("p.card.met", `The ${kind} is finished.`)];
    }
    const steps = phases.map((_, index) =>
      make(index + 1 < project.phase ? "li.done" : index + 1 === project.phase ? "li.now" : "li"),
    );
    const phase = phases[project.phase - 1];
    return [
      lead,
      make("div.row", `Phase ${project.phase} of ${phases.length}`, make("ol.phases.grow", steps)),
      materials(phase.needs, project.needs),
      labour(phase.labourS, project),
      make("p.hint", "Both earn reputation."),
    ];
  }

  /**
   * @param {Record<string, number>} whole
   * @param {ReadonlyMap<string, number>} left
   */
  function materials(whole, left) {
    const lines = Object.entries(whole).map(([item, count]) => {
      const [given, label] = [count - (left.get(item) ?? 0), labelOf(client, item)];
      const yours = make("span.hint", ` · you have ${held(client, item)}`);
      const tally = make(given < count ? "span.end" : "span.end.met", `${given} / ${count}`);
      const line = make("p.row", make("span", label, yours), tally);
      return make(
        "div.row",
        pictureOf(client, item),
        make("div.grow", line, gauge(label, given, count)),
      );
    });
    const canGive = [...left.keys()].some((item) => held(client, item) > 0);
    return section(
      "Materials",
      lines,
      button("Supply", () => act("Supply", { site }), {
        className: canGive ? "primary" : "",
        disabled: left.size === 0,
      }),
    );
  }

  /**
   * @param {number} wholeS
   * @param {{ labour_s: number, workers: number, needs: ReadonlyMap<string, number> }} project
   */
  function labour(wholeS, { labour_s, workers, needs }) {
    const isWorking = own(client).Job?.site === site;
    const crew = workers === 1 ? "1 worker" : `${workers} workers`;
    const left = `${duration(labour_s / Math.max(workers, 1))} left`;
    const shift = isWorking ? "You are on the crew." : "A shift is 30 min, wherever you go.";
    return section(
      "Labour",
      make(
        "div",
        make("p.row", crew, make("span.end", left)),
        gauge("Labour", wholeS - labour_s, wholeS),
      ),
      make("p.hint", shift, needs.size > 0 && " Work waits for the materials."),
      button(isWorking ? "Renew your shift" : "Work", () => act("Work", { site }), {
        className: isWorking ? "" : "primary",
      }),
    );
  }
}
