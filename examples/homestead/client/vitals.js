// @ts-check
// How the survivor is faring, and the time of day.
import { isDaylight } from "./day.js";
import { gauge, icon, keepShowing, make, set } from "./page.js";
import { own } from "./sight.js";

const FULL = 100;
/** At or below these, a gauge calls for attention. */
const LOW = { Health: 35, Stamina: 10, Food: 15 };

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} parent
 */
export function showVitals(viewer, parent) {
  const card = parent.appendChild(set(make("section.vitals.panel"), { ariaLabel: "Vitals" }));
  keepShowing(viewer, card, () => {
    const survivor = own(viewer.client);
    if (!survivor.Stamina) return [];
    viewer.element.classList.toggle("failing", survivor.Health.points <= LOW.Health);
    const reputation = make("span", icon("reputation"), String(survivor.Reputation.points));
    return [
      make("header", clock(viewer.hour), set(reputation, { title: "Reputation" })),
      ...Object.entries(LOW).map(([name, low]) => vital(name, survivor[name].points, low)),
    ];
  });
}

/** @param {number | undefined} hour */
function clock(hour) {
  if (hour === undefined) return make("span");
  const time = `${Math.floor(hour)}:${Math.floor((hour % 1) * 6)}0`;
  return make("span", icon(isDaylight(hour) ? "sun" : "moon"), time);
}

/**
 * @param {string} name
 * @param {number} points
 * @param {number} low
 */
function vital(name, points, low) {
  const kind = name.toLowerCase();
  return make(
    `p.vital.${kind}${points <= low ? ".low" : ""}`,
    icon(kind),
    make("span", name),
    gauge(name, points, FULL),
  );
}
