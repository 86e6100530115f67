// Sends the world's actions from their keys. Repeats come from a timer, not from frames.
import type { Outcome } from "@throng/client";
import type { Connection } from "../connection.js";
import type { Cues } from "../effects/cues.js";
import { notify } from "../hud/notice.js";
import { messageOf } from "../text.js";
import type { Gaze } from "./gaze.js";
import type { Keys } from "./keys.js";
import { actionsOn, bestOffer, type Offer } from "./offers.js";
import type { Prompts } from "./prompts.js";
import type { Steering } from "./steering.js";
import { aimOf } from "./viewpoint.js";

/** How often a held key looks again for a target, or for the means to pay. */
const RETRY_MS = 50;
/** An action with no cooldown repeats at the rate that servers allow by default. */
const UNCOOLED_REPEAT_MS = 200;

type Listener = (action: string, outcome: Outcome) => void;

export class Actions {
  private readonly listeners = new Set<Listener>();
  private readonly repeats = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly connection: Connection,
    keys: Keys,
    private readonly gaze: Gaze,
    private readonly steering: Steering,
    private readonly cues: Cues,
    private readonly prompts: Prompts,
  ) {
    keys.listen((code, down) => {
      clearTimeout(this.repeats.get(code));
      this.repeats.delete(code);
      return down && this.attempt(code, false);
    });
  }

  /** Returns a function that stops the calls. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Returns whether the world has an action on this key. */
  private attempt(code: string, isRepeat: boolean): boolean {
    const { client } = this.connection;
    const actions = actionsOn(client, code);
    const isPlaying = client.status.state === "playing";
    const offer = isPlaying ? bestOffer(client, actions) : undefined;
    const rival = isPlaying ? this.prompts.rivalOf(client, code, offer) : undefined;
    if (rival && !isRepeat) {
      rival.use();
      return true;
    }
    let waitMs = RETRY_MS;
    if (offer && !rival && (offer.action.repeats || !isRepeat)) {
      const { name, cooldownS } = offer.action;
      const isReady = client.readyInS(name) === 0;
      if (isReady) void this.send(offer);
      const cooledMs = Math.min(Math.ceil(client.readyInS(name) * 1000), RETRY_MS);
      waitMs = isReady && cooldownS === 0 ? UNCOOLED_REPEAT_MS : cooledMs;
    }
    if (actions.some((action) => action.repeats)) {
      this.repeats.set(
        code,
        setTimeout(() => this.attempt(code, true), waitMs),
      );
    }
    return actions.length > 0;
  }

  private async send({ action, fields }: Offer): Promise<void> {
    const { client } = this.connection;
    try {
      if (action.aimed) this.steering.send();
      const answer = client.act(action.name, fields);
      this.cues.foresee(action, fields, aimOf(client, this.gaze));
      const outcome = await answer;
      if (!outcome.ok && /^(rules|unsaved)$/.test(outcome.reason)) notify(outcome.detail);
      for (const listener of this.listeners) listener(action.name, outcome);
    } catch (error) {
      notify(messageOf(error));
    }
  }
}
