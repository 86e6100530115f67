// @ts-check
// The panel of a notice board: requests for goods, and how the village is doing.
import { held, itemsOf, needText, pictureOf } from "./goods.js";
import { button, gauge, icon, make, section, set } from "./page.js";
import { livePanel, openAt } from "./panels.js";
import { isWarden } from "./standing.js";

/** @typedef {{ id: number, by: bigint | null, name: string, item: string, count: number, reward: number }} Request */

const BOARD = "M3 3.5h14v10H3zM5.5 13.5V17m9-3.5V17M6 7h8m-8 3h5";

/** @param {import("./page.js").Viewer} viewer */
export function offerBoard(viewer) {
  const { client } = viewer;
  let board = 0n;
  const { panel, act } = livePanel(viewer, { title: "Notice board", icon: BOARD }, view);
  openAt(viewer, panel, {
    action: "Read",
    text: () => "Read the notices",
    onOpen(id) {
      board = id;
      client.act("Read", { board });
    },
  });
  panel.element.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const [count, reward] = [Number(form.get("count")), Number(form.get("reward"))];
    act("Pin", { board, item: form.get("item"), count, reward }, "Your request is up");
  });

  function view() {
    const { Notices, Requests, News } = client.entities.get(board)?.components ?? {};
    if (!Notices || !Requests) return [];
    return [
      section(
        "Wanted",
        Requests.open.map(request),
        Requests.open.length === 0 && make("p.empty", "Nobody wants anything."),
      ),
      section("Ask for something", pinForm(client)),
      beacon(Notices),
      Notices.renowned.length > 0 && section("Most renowned", Notices.renowned.map(renowned)),
      News?.headline ? section("News", make("p", News.headline)) : undefined,
    ];
  }

  /** @param {Request} request */
  function request({ id, by, name, item, count, reward }) {
    const [isOwn, has] = [by === client.avatar, held(client, item)];
    const fulfil = () => act("Fulfil", { board, id }, "Handed over");
    return make(
      "div.row.request",
      pictureOf(client, item),
      make(
        "div.grow",
        make("b", `${needText(client, [[item, count]])} for ${coins(reward)}`),
        make("p", isOwn ? "Yours" : `${name || "The village"} · you have ${has}`),
      ),
      !isOwn && button("Fulfil", fulfil, { className: "primary", disabled: has < count }),
      (isOwn || isWarden(client)) &&
        button("Unpin", () => act("Unpin", { board, id }, "Taken down")),
    );
  }
}

/** @param {import("./sight.js").Client} client */
function pinForm(client) {
  const options = [...itemsOf(client)]
    .filter(([name, { stack }]) => stack > 1 && name !== "coin")
    .sort(([, a], [, b]) => a.label.localeCompare(b.label))
    .map(([value, { label }]) =>
      set(make("option", label), { value, defaultSelected: value === "log" }),
    );
  /** @type {(name: string, defaultValue: number, max: number) => HTMLElement} */
  const number = (name, defaultValue, max) =>
    set(make("input"), { type: "number", name, defaultValue, min: 1, max, required: true });
  return make(
    "form.pin",
    make("label.field", "Item", set(make("select", options), { name: "item" })),
    make("label.field", "Count", number("count", 5, 100)),
    make("label.field", "Coins", number("reward", 1, 1000)),
    make("button", "Pin"),
    make("p.hint", `The board holds the reward. You have ${coins(held(client, "coin"))}.`),
  );
}

/** @param {{ beacon_percent: number, built: number }} notices */
function beacon({ beacon_percent, built }) {
  const state = beacon_percent < 100 ? "Give wood, stone or cord at the tower" : "It is lit";
  return section(
    "The beacon",
    make(
      "div",
      make("p.row", state, make("span.end", `${beacon_percent}%`)),
      gauge("Beacon", beacon_percent, 100),
    ),
    make("p.hint", `Built in all the land: ${built.toLocaleString()}`),
  );
}

/** @param {{ name: string, score: number }} entry */
function renowned({ name, score }) {
  return make("p.row", make("span.name.grow", name), score.toLocaleString(), icon("reputation"));
}

/** @param {number} count */
function coins(count) {
  return count === 1 ? "1 coin" : `${count} coins`;
}
