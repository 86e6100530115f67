// @ts-check
// Homestead's HUD. The bag, crafting, trade, quests and chat are the viewer's own panels.
import { showAdvice } from "./advice.js";
import { offerBlueprints } from "./blueprints.js";
import { offerBoard } from "./board.js";
import { showCompass } from "./compass.js";
import { followDay } from "./day.js";
import { offerHome } from "./home.js";
import { showKeyring } from "./keyring.js";
import { offerPassingKeys } from "./keys.js";
import { make } from "./page.js";
import { offerSite } from "./site.js";
import { offerStanding } from "./standing.js";
import { showVitals } from "./vitals.js";
import { welcome } from "./welcome.js";

/** @param {import("./page.js").Viewer} viewer */
export default async function (viewer) {
  await viewer.addStyle("style.css");
  viewer.element.classList.add("homestead");
  const side = viewer.element.appendChild(make("div.side"));

  followDay(viewer);
  showVitals(viewer, side);
  showCompass(viewer, side);
  showKeyring(viewer, side);
  showAdvice(viewer, side, offerBlueprints(viewer, side));
  offerStanding(viewer);
  offerHome(viewer);
  offerSite(viewer);
  offerBoard(viewer);
  offerPassingKeys(viewer);
  welcome(viewer);
}
