// @ts-check
// What fills the screen: a briefing on joining, the wait to respawn, and the end of a round.
import { add, flash, setText } from "./page.js";

/** @type {Record<string, string>} */
const CAUSES = {
  rifle: "Shot",
  headshot: "Shot in the head",
  rocket: "Rocketed",
  grenade: "Blown up",
  barrel: "Blown up",
  buggy: "Run over",
};

/**
 * @param {import("./game.js").Viewer} viewer
 * @param {import("./game.js").Game} game
 */
export function showScreens(viewer, game) {
  const screen = add(viewer.element, "screen");
  const [title, detail] = [add(screen, "title"), add(screen, "detail")];
  let fall = { story: "", respawnAtMs: 0 };
  let briefedOn = "";

  viewer.client.onEvent("Fell", ({ killer, cause, respawn_s }) => {
    const story = killer ? `${CAUSES[cause]} by ${killer}` : CAUSES[cause];
    fall = { story, respawnAtMs: performance.now() + respawn_s * 1000 };
  });

  viewer.onFrame(() => {
    const { Life, Team } = game.me;
    const winner = game.match.Round?.winner;
    screen.hidden = !game.isOver && !(Life?.pose === "fallen" && fall.story);
    if (game.isOver) {
      screen.className = `screen over ${winner}`;
      setText(title, winner === "draw" ? "Draw" : winner === Team?.name ? "Victory" : "Defeat");
      const isPrivate = viewer.client.views.lobby?.within;
      setText(detail, `${isPrivate ? "Back to the open battle" : "The next round starts"} shortly`);
    } else if (!screen.hidden) {
      const waitS = Math.max(Math.ceil((fall.respawnAtMs - performance.now()) / 1000), 1);
      screen.className = "screen fallen";
      setText(title, fall.story);
      setText(detail, `Back in ${waitS}`);
    }

    // Each match chooses its teams afresh.
    const side = `${game.all("Match")[0]?.id} ${Team?.name}`;
    if (winner && Team?.name && Life?.pose !== "fallen" && side !== briefedOn) {
      briefedOn = side;
      fall.story = "";
      viewer.element.querySelector(".briefing")?.remove();
      const briefing = flash(viewer.element, `briefing ${Team.name}`);
      add(briefing, "title", `You are ${Team.name}`);
      add(briefing, "detail", "Stand in a point's ring to take it. Each point held scores.");
    }
  });
}
