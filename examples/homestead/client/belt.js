// @ts-check
// The time of day, how the survivor is faring, and a button for each thing that can be built.
import { add, componentsOf } from "./page.js";

const STRUCTURES = ["campfire", "workbench", "strongbox", "shelter"];
const [FULL_HEALTH, FAILING_HEALTH] = [100, 35];

/** @param {import("./page.js").Viewer} viewer */
export function showBelt(viewer) {
  const { client } = viewer;
  const belt = add(viewer.element, "div", "belt panel");
  showStanding(viewer, add(belt, "div", "standing"));
  const buttons = add(belt, "div", "buttons");
  const refusal = add(belt, "div", "refusal");
  refusal.addEventListener("animationend", () => refusal.replaceChildren());

  const build = async (/** @type {string} */ item) => {
    refusal.replaceChildren();
    const outcome = await client.act("Build", { item });
    if (!outcome.ok) refusal.replaceChildren(add(refusal, "span", "", outcome.detail));
  };

  for (const [index, item] of STRUCTURES.entries()) {
    const key = String(index + 1);
    const button = add(buttons, "button", "", key);
    button.title = `Build a ${item}`;
    const icon = add(button, "img");
    icon.src = new URL(`icons/${item}.svg`, import.meta.url).href;
    icon.alt = button.title;
    button.addEventListener("click", () => {
      // With the focus, it would take Space for another click.
      button.blur();
      build(item);
    });
    viewer.onKey(key, (down) => down && build(item));
  }
}

/**
 * @param {import("./page.js").Viewer} viewer
 * @param {HTMLElement} standing
 */
function showStanding(viewer, standing) {
  const { client } = viewer;
  const line = add(standing, "div");
  const health = add(standing, "progress");
  health.max = FULL_HEALTH;
  health.title = health.ariaLabel = "Health";
  const sundial = componentsOf(client, "Sundial");

  viewer.onFrame(() => {
    const own = client.avatar === undefined ? undefined : client.entities.get(client.avatar);
    const { Health, Vigour, Renown } = own?.components ?? {};
    const part = sundial()?.Day.part ?? "";
    const text = `${part} · Vigour ${Vigour?.points ?? 0} · Renown ${Renown?.points ?? 0}`;
    if (line.textContent !== text) line.textContent = text;
    health.value = Health?.points ?? FULL_HEALTH;
    viewer.element.classList.toggle("failing", health.value <= FAILING_HEALTH);
  });
}
