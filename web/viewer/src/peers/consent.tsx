// Asks before other players learn this one's address, and lets the answer be changed in the overlay.
import { type Peers, peersOf } from "@throng/client/peers";
import { render } from "preact";
import type { Connection } from "../connection.js";
import { find } from "../hud/page.js";
import { load, store } from "../identity/storage.js";
import "./consent.css";

const STORAGE_KEY = "throng.peers";
const REDRAW_MS = 500;

export function offerPeerMode(connection: Connection): void {
  const question = find("banners", HTMLElement).appendChild(document.createElement("div"));
  const row = document.createElement("div");
  find("sharing", HTMLElement).after(row);
  /** Holds the answers for this visit where storage is blocked. */
  const answers = new Map<string, boolean>();
  let timer: ReturnType<typeof setInterval> | undefined;

  connection.eachWorld((client) => {
    // An avatar's id stays with its account, so each who plays in this browser is asked.
    const [peers, key] = [peersOf(client), `${STORAGE_KEY}.${client.world?.name}.${client.avatar}`];
    const choose = (isAgreed: boolean) => {
      answers.set(key, isAgreed);
      store("localStorage", key, { isAgreed });
      follow();
    };
    const follow = () => {
      const kept = load<{ isAgreed: unknown }>("localStorage", key)?.isAgreed;
      // A no stands, whether it was given here or in another tab.
      const given = [answers.get(key), kept].filter((it) => typeof it === "boolean");
      const answer = given.length > 0 ? given.every(Boolean) : undefined;
      peers.isAgreed = answer === true;
      render(peers.isOffered && answer === undefined && <Question choose={choose} />, question);
      render(peers.isOffered && <Row peers={peers} choose={choose} />, row);
    };
    follow();
    clearInterval(timer);
    if (peers.isOffered) timer = setInterval(follow, REDRAW_MS);
  });
}

type Choose = (isAgreed: boolean) => void;

function Question({ choose }: { choose: Choose }) {
  return (
    <div class="widgets">
      <section id="peer-question" class="panel column" aria-label="Direct links">
        <h1>Link directly to players near you?</h1>
        <p>
          That makes this world cheaper to run. Nearby players who also agree will learn your IP
          address, which can show roughly where you are. You can play either way, and change your
          mind under the world's name.
        </p>
        <div class="row">
          <button onClick={() => choose(true)}>Link directly</button>
          <button onClick={() => choose(false)}>Keep my address private</button>
        </div>
      </section>
    </div>
  );
}

function Row({ peers, choose }: { peers: Peers; choose: Choose }) {
  const states = [...peers.states.values()];
  const live = states.filter((state) => state === "live").length;
  return (
    <p id="peering" title="Nearby players who also agree learn your IP address">
      <label for="peers">Direct links</label>
      <output id="peer-count" title={states.join(", ")}>
        {peers.isAgreed && `${live} of ${states.length}`}
      </output>
      <input
        id="peers"
        type="checkbox"
        checked={peers.isAgreed}
        onChange={(event) => choose(event.currentTarget.checked)}
      />
    </p>
  );
}
