// Hands a session's events to the game's callbacks.
import type { SessionEvent } from "../session/event.js";

export type Listener = (...values: never[]) => void;

/** These come in thousands, and a game builds or disposes of something for each. */
const HEAVY = new Set(["enter", "exit", "tile", "dropTile", "zone", "dropZone"]);

export function isHeavy(event: SessionEvent): boolean {
  return HEAVY.has(event[0]);
}

export class Listeners {
  private subscriptions: { kind: string; listener: Listener; isLive: boolean }[] = [];

  add(kind: SessionEvent[0], listener: Listener): () => void {
    const subscription = { kind, listener, isLive: true };
    // The list is replaced, never changed, because a callback may be running from it.
    this.subscriptions = [...this.subscriptions, subscription];
    return () => {
      subscription.isLive = false;
      this.subscriptions = this.subscriptions.filter(({ isLive }) => isLive);
    };
  }

  /**
   * Empties `events`, but stops before a heavy one when there is no time. What a callback causes
   * joins the end, so the order holds.
   */
  dispatch(events: SessionEvent[], hasTime: () => boolean): void {
    let done = 0;
    for (const [kind, ...values] of events) {
      if (HEAVY.has(kind) && !hasTime()) break;
      done++;
      for (const subscription of this.subscriptions) {
        if (subscription.kind !== kind || !subscription.isLive) continue;
        try {
          Reflect.apply(subscription.listener, undefined, values);
        } catch (error) {
          console.error(`a callback for Throng's "${kind}" event threw`, error);
        }
      }
    }
    events.splice(0, done);
  }
}
