// Answers questions about the journal: what is to be done, with whom and where.
import type { Client, Objective, Quest } from "@throng/client";
import { countOf, stacksFilling } from "../panels/items/stacks.js";

/** What shows over an NPC. It is `awaited` while the player lacks the items to bring to it. */
export type Sign = "offer" | "due" | "awaited";

export const GLYPHS: Record<Sign, string> = { offer: "!", due: "?", awaited: "?" };

export function activeQuests({ views }: Client): Quest[] {
  return views.journal?.quests.filter(({ stage }) => stage === "active") ?? [];
}

export function heldOf({ world, views: { bag } }: Client, role: string): number {
  return world?.catalogue && bag ? countOf(stacksFilling(world.catalogue, bag, role)) : 0;
}

/** By prefab. What can be done now goes before what cannot. */
export function signsOf(client: Client): Map<string, Sign> {
  const signs = new Map<string, Sign>(client.views.journal?.offers.map((it) => [it, "offer"]));
  for (const { speakers, items } of objectivesOf(client)) {
    const isDue = Object.entries(items).every(([role, count]) => heldOf(client, role) >= count);
    for (const prefab of speakers) {
      if (isDue || !signs.has(prefab)) signs.set(prefab, isDue ? "due" : "awaited");
    }
  }
  return signs;
}

/** The x and z of each place that an objective leads to, once. */
export function placesOf(client: Client): (readonly [number, number])[] {
  const places = objectivesOf(client).flatMap(({ marker }) => (marker ? [marker] : []));
  return [...new Map(places.map((place) => [String(place), place])).values()];
}

function objectivesOf(client: Client): Objective[] {
  return activeQuests(client).flatMap(({ objectives }) => objectives);
}
