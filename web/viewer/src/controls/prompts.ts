// The prompts within the avatar's reach: those of the world's actions, and those of its client module.
import type { Client, Entity, EntityId } from "@throng/client";
import { codeOf } from "./keys.js";
import { bestOffer, keyedActions, nearestTarget, type Offer } from "./offers.js";

export interface AddedPrompt {
  key: string;
  targets: readonly string[];
  rangeM: number;
  textOf(entity: Entity): string | undefined;
  use(entity: Entity): void;
}

export interface Prompted {
  key: string;
  text: string;
  target: EntityId;
  distanceM: number;
}

export class Prompts {
  private readonly added = new Set<AddedPrompt>();

  /** Returns a function that withdraws it. */
  add(prompt: AddedPrompt): () => void {
    this.added.add(prompt);
    return () => void this.added.delete(prompt);
  }

  /** The module's nearest prompt on a key, unless the target of `offer` is nearer still. */
  rivalOf(
    client: Client,
    code: string,
    offer: Offer | undefined,
  ): (Prompted & { use(): void }) | undefined {
    let rival;
    for (const prompt of this.added) {
      if (codeOf(prompt.key) !== code) continue;
      const nearest = nearestTarget(client, prompt, (entity) => Boolean(prompt.textOf(entity)));
      if (!nearest) continue;
      const { entity, distanceM } = nearest;
      // Of two at one target, the module's wins over the action, and its first over its second.
      if (distanceM > (offer?.distanceM ?? Infinity)) continue;
      if (rival && distanceM >= rival.distanceM) continue;
      const text = String(prompt.textOf(entity));
      rival = {
        key: prompt.key,
        text,
        target: entity.id,
        distanceM,
        use: () => prompt.use(entity),
      };
    }
    return rival;
  }

  /** At most one for each key, and the nearest first. */
  within(client: Client): Prompted[] {
    const actions = keyedActions(client).filter(({ prompt }) => prompt !== undefined);
    const keys = new Map([...actions, ...this.added].map(({ key }) => [codeOf(key), key]));
    const found = [...keys].flatMap(([code, key]) => {
      const offer = bestOffer(
        client,
        actions.filter((action) => codeOf(action.key) === code),
      );
      const rival = this.rivalOf(client, code, offer);
      if (rival || offer?.target === undefined) return rival ?? [];
      const { action, target, distanceM } = offer;
      return { key, text: action.prompt ?? "", target, distanceM };
    });
    return found.sort((a, b) => a.distanceM - b.distanceM);
  }
}
