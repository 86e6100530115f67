// Opens, closes and announces things as the player's views change.
import type { Client } from "@throng/client";
import { notify } from "../hud/notice.js";
import { followDialogue } from "../quests/dialogue.js";
import { newsOf } from "../quests/news.js";
import { titleOf } from "./company/lobby.js";
import { INVITATIONS } from "./company/people.js";
import type { Desk } from "./desk.js";

/** Whoever asks to trade again within this time shows only on the dock. */
const PESTERING_MS = 30_000;

export function followViews(desk: Desk, client: Client): void {
  let last = client.views;
  const lateAskers = new Set<string>();
  client.on("view", () => {
    const [before, now] = [last, client.views];
    last = now;
    if (now.bag !== before.bag) desk.bagAtMs = performance.now();
    if (!now.container) desk.close("container");
    else if (now.container.entity !== before.container?.entity) desk.open("container");
    if (now.trade?.open && !before.trade?.open) desk.open("trade");
    if (now.trade && !now.trade.open && before.trade?.open) notify("The trade has ended");

    const asker = added(before.trade?.asked_by ?? [], now.trade?.asked_by, idOf);
    if (asker && !lateAskers.has(asker.id)) {
      notify(`${asker.name} asks to trade`);
      lateAskers.add(asker.id);
      setTimeout(() => lateAskers.delete(asker.id), PESTERING_MS);
    }
    const invitation = added(
      before.company?.invitations,
      now.company?.invitations,
      ({ kind, from }) => kind + from.id,
    );
    if (invitation) notify(`${invitation.from.name} ${INVITATIONS[invitation.kind].says}`);
    const letter = added(before.mail, now.mail, idOf);
    if (letter) notify(letter.from ? `Mail from ${letter.from.name}` : "You have mail");
    if (before.lobby && now.lobby && before.lobby.within?.id !== now.lobby.within?.id) {
      const { within } = now.lobby;
      notify(within ? `You are in ${titleOf(within)}` : "You are back in the open world");
      desk.close("lobby");
    }
    if (now.dialogue !== before.dialogue) followDialogue(desk);
    const news = before.journal && now.journal ? newsOf(before.journal, now.journal) : [];
    if (news.length > 0) notify(news.join("\n"));
    desk.redraw();
  });
}

/** Nothing in a view's first list is news. */
function added<T>(
  before: readonly T[] | undefined,
  now: readonly T[] | undefined,
  keyOf: (item: T) => unknown,
): T | undefined {
  if (!before || before === now) return undefined;
  const known = new Set(before.map(keyOf));
  return now?.find((item) => !known.has(keyOf(item)));
}

function idOf({ id }: { id: string | number }): unknown {
  return id;
}
