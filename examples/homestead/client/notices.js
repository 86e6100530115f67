// @ts-check
// What is pinned to the notice board, shown to whoever stands by it.
import { add } from "./page.js";

const READING_M = 5;

/** @param {import("./page.js").Viewer} viewer */
export function showNotices(viewer) {
  const { client } = viewer;
  const sheet = add(viewer.element, "section", "notices");
  sheet.hidden = true;
  /** @type {bigint | undefined} */
  let board;

  const draw = (/** @type {{ id: bigint, prefab: string, components: any }} */ entity) => {
    if (entity.prefab !== "Board") return;
    board = entity.id;
    write(sheet, entity.components);
  };
  client.entities.forEach(draw);
  client.on("enter", draw);
  client.on("change", draw);

  viewer.onFrame(() => {
    const [here, there] = [client.avatar, board].map((id) => id && client.pose(id));
    sheet.hidden = !here || !there || Math.hypot(here.x - there.x, here.z - there.z) > READING_M;
  });
}

/**
 * @param {HTMLElement} sheet
 * @param {Record<string, any>} components
 */
function write(sheet, { Notices, News }) {
  sheet.replaceChildren();
  add(sheet, "h2", "", Notices.beacon_percent < 100 ? "Light the beacon" : "The beacon is lit");
  if (News?.headline) add(sheet, "p", "news", News.headline);
  add(sheet, "p", "", "Twist flax into cord, bind an axe, and bring the tower what you can spare.");
  add(sheet, "p", "", "The keeper, in the straw hat, has work for a party.");
  add(sheet, "p", "", "Wolves to the east. Do not walk there alone.");
  add(sheet, "progress").value = Notices.beacon_percent / 100;
  add(sheet, "p", "", `${Notices.beacon_percent}% raised · ${Notices.built} built in the land`);

  if (Notices.renowned.length > 0) add(sheet, "h2", "", "Most renowned");
  for (const { name, score } of Notices.renowned) {
    const row = add(sheet, "div", "row");
    add(row, "span", "", name);
    add(row, "span", "", score.toLocaleString());
  }
}
