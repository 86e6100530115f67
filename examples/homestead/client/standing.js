// @ts-check
// The Standing panel: reputation, what it opens, and what can be said to and of the neighbours.
import { button, gauge, icon, make, section } from "./page.js";
import { livePanel } from "./panels.js";
import { around, awayM, own } from "./sight.js";

/** As in scripts/standing/reputation.luau and chat.luau. */
export const FOUNDER = 20;
const [TRAVELLER, WARDEN, SHUNNED, DAILY_LIMIT] = [50, 150, -20, 60];
const PHRASES = ["Hello", "Goodbye", "Yes", "No", "Thank you", "Sorry", "Help", "Follow me"];

/** @type {[points: number, title: string, gives: string][]} */
const RANKS = [
  [FOUNDER, "Founder", "Start common projects"],
  [TRAVELLER, "Traveller", "Travel fast, every 5 min"],
  [WARDEN, "Warden", "Rebuke, and unpin any request"],
];
const NEIGHBOURS = { radiusM: 30, most: 8 };
const STAR = "m10 2.5 2.3 4.9 5.2.7-3.8 3.7.9 5.3-4.6-2.6-4.6 2.6.9-5.3L2.5 8.1l5.2-.7z";

/** @param {import("./sight.js").Client} client */
export function isWarden(client) {
  const role = client.views.account?.role;
  return own(client).Reputation?.points >= WARDEN || role === "moderator" || role === "admin";
}

/** @param {import("./page.js").Viewer} viewer */
export function offerStanding(viewer) {
  const { client } = viewer;
  const { panel, act } = livePanel(viewer, { title: "Standing", key: "V", icon: STAR }, () => {
    const { Reputation, Today } = own(client);
    const points = Reputation?.points ?? 0;
    return [
      summary(points, Today?.earned ?? 0),
      section(
        "What it opens",
        RANKS.map((each) => rank(points, ...each)),
      ),
      section("Travel", travel(points)),
      section(
        "Stuck?",
        button("Call the watch", async () => (await act("CallForHelp", {})) && panel.close()),
      ),
      section("Near you", neighbours()),
      section(
        "Say",
        points <= SHUNNED && make("p.short", "Until your name is mended you can say only these."),
        make("div.row.wrap", PHRASES.map(phrase)),
      ),
    ];
  });

  /** @param {number} points */
  function travel(points) {
    const { Claim, Vantage } = own(client);
    /** @type {(label: string, to: string, isKnown: unknown) => HTMLElement} */
    const way = (label, to, isKnown) =>
      button(label, async () => (await act("Travel", { to })) && panel.close(), {
        className: "grow",
        disabled: points < TRAVELLER || !isKnown,
      });
    return make(
      "div.row",
      way("The green", "green", true),
      way("Home", "home", Claim),
      way("Lookout", "lookout", Vantage),
    );
  }

  function neighbours() {
    const distanceM = (/** @type {{ id: bigint }} */ { id }) => awayM(client, client.pose(id));
    const all = around(client, NEIGHBOURS.radiusM, ({ prefab }) => prefab === "Survivor");
    const limitM = all.map(distanceM).sort((a, b) => a - b)[NEIGHBOURS.most - 1] ?? Infinity;
    const nearest = all.filter((other) => distanceM(other) <= limitM);
    return nearest.length > 0 ? nearest.map(neighbour) : make("p.hint", "Nobody is near.");
  }

  /** @param {import("./sight.js").Entity} other */
  function neighbour({ id, components }) {
    const name = components.Name?.text ?? "Someone";
    const { thanked = [], rebuked = [] } = own(client).Today ?? {};
    /** @type {(action: string, done: string, already: bigint[]) => HTMLElement} */
    const verdict = (action, done, already) =>
      button(action, () => act(action, { who: id }, `You have ${done} ${name}`), {
        className: action === "Rebuke" ? "danger" : "",
        disabled: already.includes(id),
      });
    return make(
      "div.row",
      make("span.name.grow", name),
      make("span.hint", `${Math.round(awayM(client, client.pose(id)))} m`),
      verdict("Thank", "thanked", thanked),
      isWarden(client) && verdict("Rebuke", "rebuked", rebuked),
    );
  }

  /** @param {string} text */
  function phrase(text) {
    return button(text, () => act("chat.say", { channel: "nearby", text, player: "" }));
  }
}

/**
 * @param {number} points
 * @param {number} earned
 */
function summary(points, earned) {
  const today = make("span.end.hint", `${earned} of ${DAILY_LIMIT} today`);
  return make(
    "div.row.lead",
    icon("reputation"),
    make(
      "div.grow",
      make("p.row", make("b", `${points} reputation`), today),
      gauge("Earned today", earned, DAILY_LIMIT),
      make("p.hint", "From common work, requests and thanks."),
    ),
  );
}

/**
 * @param {number} points
 * @param {number} takes
 * @param {string} title
 * @param {string} gives
 */
function rank(points, takes, title, gives) {
  return make(
    points >= takes ? "p.row.rank.reached" : "p.row.rank",
    make("span.points", points >= takes ? "✓" : String(takes)),
    make("b", title),
    make("span.hint.end", gives),
  );
}
