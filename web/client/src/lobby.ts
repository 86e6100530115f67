// The lobby's actions and its view, with types.
import type { Client, Outcome, WorldTypes } from "./api.js";
import type { Lobbies } from "./views.js";

/** `lobby.list` may come twice a second, which leaves room for a game's own calls. */
const WATCH_INTERVAL_MS = 1000;

/** A party's leader takes the party along. An answer comes before the journey: see the view. */
export interface LobbyControls {
  /** Has the view `lobby` sent afresh. */
  list(): Promise<Outcome>;
  /** Opens a new instance of a lobby, and goes there. */
  open(lobby: string): Promise<Outcome>;
  /** Waits for an instance with room, or for enough players to open one. */
  queue(lobby: string): Promise<Outcome>;
  /** Goes to one of the view's `instances`, by its id. */
  join(instance: number): Promise<Outcome>;
  /** Leaves the queue, or else the instance. */
  leave(): Promise<Outcome>;
  /** Keeps the view fresh, and calls `f` with each that comes. Returns a function that stops both. */
  watch(f?: (view: Lobbies | undefined) => void): () => void;
}

export function lobbyOf<T extends WorldTypes>(client: Client<T>): LobbyControls {
  const untyped = client as unknown as Client;
  return {
    list: () => untyped.act("lobby.list"),
    open: (lobby) => untyped.act("lobby.open", { lobby }),
    queue: (lobby) => untyped.act("lobby.queue", { lobby }),
    join: (instance) => untyped.act("lobby.join", { instance }),
    leave: () => untyped.act("lobby.leave"),
    watch: (f) => watch(untyped, f),
  };
}

function watch(client: Client, f?: (view: Lobbies | undefined) => void): () => void {
  // Requests that piled up while the world was paused would be refused for their rate.
  let isAsking = false;
  const ask = () => {
    if (client.status.state === "closed") return stop();
    if (isAsking || client.status.state !== "playing" || !client.views.lobby) return;
    isAsking = true;
    void client.act("lobby.list").then(() => (isAsking = false));
  };
  const timer = setInterval(ask, WATCH_INTERVAL_MS);
  const unlisten = f && client.onView("lobby", f);
  const stop = () => {
    clearInterval(timer);
    unlisten?.();
  };
  ask();
  return stop;
}
