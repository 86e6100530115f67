// Puts the dock, the panels and the banner on the page, and keeps them up to date.
import { type ComponentChild, render } from "preact";
import type { Chat } from "../chat/chat.js";
import type { Connection } from "../connection.js";
import { codeOf, type Keys } from "../controls/keys.js";
import { type Help, REPORT_KEY } from "../hud/help.js";
import { find } from "../hud/page.js";
import { Tracker } from "../quests/tracker.js";
import type { Staging } from "../scene/staging/staging.js";
import { APPEARANCE } from "../world/appearance.js";
import { Banner } from "./banner.js";
import { Desk, type PanelName } from "./desk.js";
import { Dock } from "./dock.js";
import { DeskContext } from "./hooks.js";
import { offered, type Panel, PANELS } from "./list.js";
import { followViews } from "./news.js";
import { Sheets } from "./sheets.js";

export function showPanels(
  connection: Connection,
  chat: Chat,
  keys: Keys,
  help: Help,
  staging: Staging,
): Desk {
  let isDue = false;
  const panels = new Map(Object.entries(PANELS) as [PanelName, Panel][]);
  const desk = new Desk(connection, chat, staging, panels, () => {
    if (!isDue) queueMicrotask(draw);
    isDue = true;
  });
  function draw(): void {
    isDue = false;
    const mount = (id: string, child: ComponentChild) =>
      render(
        <DeskContext.Provider value={desk}>{child}</DeskContext.Provider>,
        find(id, HTMLElement),
      );
    mount("dock", <Dock help={help} />);
    mount("sheets", <Sheets />);
    mount("tracker", <Tracker />);
    mount("gate", <Banner />);
  }

  help.onChange.push(desk.redraw);
  connection.eachClient((client) => {
    desk.closeAll();
    desk.discardDraft();
    followViews(desk, client);
    client.on("status", desk.redraw);
    client.on("reload", desk.redraw);
    client.onChange(APPEARANCE, ({ id }) => id === client.avatar && desk.redraw());
  });
  listenToKeys(desk, keys, help);
  return desk;
}

function listenToKeys(desk: Desk, keys: Keys, help: Help): void {
  keys.listen((code, down) => {
    const bound = offered(desk).find(([, { key }]) => codeOf(key) === code);
    if (!down || !bound || !help.isFree(bound[1].key)) return false;
    desk.toggle(bound[0]);
    return true;
  });
  keys.listen((code, down) => {
    if (!down || code !== REPORT_KEY || !help.isFree(REPORT_KEY)) return false;
    desk.toggle("moment");
    return true;
  });
  addEventListener("keydown", ({ key, target, isComposing, defaultPrevented }) => {
    const isChatting = target instanceof Element && target.closest("#chat");
    if (key === "Escape" && !isChatting && !isComposing && !defaultPrevented) desk.closeAll();
  });
  document.addEventListener("pointerlockchange", () => {
    if (document.pointerLockElement) desk.closeAll();
  });
}
