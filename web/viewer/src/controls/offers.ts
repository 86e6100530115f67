// Works out which action a key would send now, and at what.
import type { Action, Client, Entity, EntityId, Fields } from "@throng/client";
import { parentOf, prefabOf } from "../world/entities.js";
import { codeOf } from "./keys.js";

export interface Offer {
  action: Action;
  fields: Fields;
  target?: EntityId;
  /** To the target, and Infinity without one. */
  distanceM: number;
}

/** The actions that a key can send: it has nothing to put in a field that is not an entity. */
export function keyedActions(client: Client): (Action & { key: string })[] {
  return [...(client.world?.actions.values() ?? [])].filter(
    (action): action is Action & { key: string } =>
      action.key !== undefined &&
      (action.aimed || action.fields.every((field) => field.type === "entity")),
  );
}

export function actionsOn(client: Client, code: string): Action[] {
  return keyedActions(client).filter((action) => codeOf(action.key) === code);
}

/** The action with the nearest target wins, and then one that needs none and is ready soonest. */
export function bestOffer(client: Client, actions: readonly Action[]): Offer | undefined {
  const waitS = ({ action }: Offer) => client.readyInS(action.name);
  // Infinity less Infinity is not a number, which counts as a tie.
  return actions
    .flatMap((action) => offerOf(client, action) ?? [])
    .sort((a, b) => a.distanceM - b.distanceM || waitS(a) - waitS(b) || 0)[0];
}

function offerOf(client: Client, action: Action): Offer | undefined {
  const names = action.fields.filter(({ type }) => type === "entity").map(({ name }) => name);
  const needsTarget = action.targets.length > 0 || (names.length > 0 && !action.aimed);
  if (!needsTarget) return { action, fields: {}, distanceM: Infinity };

  const nearest = nearestTarget(client, action);
  if (!nearest) return undefined;
  const target = nearest.entity.id;
  const fields = Object.fromEntries(names.map((name) => [name, target]));
  return { action, fields, target, distanceM: nearest.distanceM };
}

type Reach = Pick<Action, "targets" | "rangeM">;

/** `accepts` is asked only about those within range. */
export function nearestTarget(
  client: Client,
  reach: Reach,
  accepts: (entity: Entity) => boolean = () => true,
): { entity: Entity; distanceM: number } | undefined {
  const own = client.avatar === undefined ? undefined : client.pose(client.avatar);
  let [nearest, distanceM]: [Entity | undefined, number] = [undefined, reach.rangeM];
  for (const entity of client.entities.values()) {
    const pose = mayTarget(client, reach, entity) && client.pose(entity.id);
    if (!own || !pose) continue;
    const apartM = Math.hypot(pose.x - own.x, pose.y - own.y, pose.z - own.z);
    if (apartM <= distanceM && accepts(entity)) [nearest, distanceM] = [entity, apartM];
  }
  return nearest && { entity: nearest, distanceM };
}

function mayTarget(client: Client, { targets }: Reach, entity: Entity): boolean {
  if (entity.id === client.avatar) return false;
  if (targets.length > 0 && !targets.includes(entity.prefab)) return false;
  // What the avatar carries or drives would always be nearest, and a driven vehicle is taken.
  const parent = parentOf(entity);
  if (parent === undefined) return true;
  return parent !== client.avatar && prefabOf(client, entity)?.body !== "vehicle";
}
